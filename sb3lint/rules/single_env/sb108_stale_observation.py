"""`predict()` keeps getting an old observation.

## What it finds

A loop that calls `predict(obs)` while the new observation from `step()` or `reset()` is stored
under another name and never copied to `obs`. An input that is fixed on purpose is left alone.

Also a loop whose `predict()` reads a name that only `step()` sets, while `reset()`'s result goes to
another. That one raises `NameError`, or in a notebook starts from an earlier run's observation.
## What happens

Nothing is raised. The agent acts on the first observation for the whole episode, or opens each
episode with the last observation of the one before, and scores worse than it should.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
done = False
while not done:
    action, _ = model.predict(obs, deterministic=True)
    next_obs, reward, terminated, truncated, info = env.step(action)
    done = terminated or truncated
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
done = False
while not done:
    action, _ = model.predict(obs, deterministic=True)
    obs, reward, terminated, truncated, info = env.step(action)
    done = terminated or truncated
```

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
"""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Predict, Reset, Step, UnsetObservation
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Action, Observation, Turn, options
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place, quote


def check(analysis: Analysis) -> Iterator[Report]:
    for unset in analysis.events(UnsetObservation):
        stored, read = (quote(at, at.node, "a variable") for at in (unset.from_reset, unset.site))
        yield Report(
            unset.from_reset,
            unset,
            f"The first observation goes to {stored}, but predict() ({place(analysis, unset.site)})"
            f" reads {read}, which only step() sets. Use one name for both",
            raises="NameError",
        )
    acted_on = {
        action.by: step.env
        for step in analysis.events(Step)
        for action in options(step.arguments.first())
        if isinstance(action, Action)
    }
    for predict in analysis.events(Predict):
        if predict.site.loop is None or acted_on.get(predict.prediction) is not predict.env:
            continue
        for turn in predict.newer:
            if turn.stored_as and turn.env is predict.env and _is_missed(analysis, predict, turn):
                name = quote(turn.stored_as, turn.stored_as.node, "another variable")
                yield Report(
                    turn.stored_as,
                    predict,
                    f"The new observation goes to {name}, but predict()"
                    f" ({place(analysis, predict.site)}) keeps getting an older one. Assign it to"
                    " the variable that predict() reads",
                    subject=turn.env,
                )


def _is_missed(analysis: Analysis, predict: Predict, turn: Turn) -> bool:
    if turn.is_reset:
        resets = analysis.at(turn.site.node, Reset)
        is_second = turn.on_vec_env and any(reset.on_done for reset in resets)
        return not is_second and not any(reset.turn.observation_read for reset in resets)
    old, loop = predict.prediction.observation, turn.site.loop
    if not isinstance(old, Observation) or loop is None or old.turn.site.within(loop):
        return False
    written_into = any(u.purpose == "other" and u.site.within(loop) for u in analysis.uses(old))
    if written_into or not predict.site.within(loop):
        return False
    if not any(step.turn.observation_read for step in analysis.at(turn.site.node, Step)):
        return True
    variable = old.turn.stored_as
    if variable is None or variable.frame is not loop.frame or predict.site.frame is not loop.frame:
        return False
    entry = predict.arguments.keywords.get("observation")
    given = entry.site.node.value if entry and isinstance(entry.site.node, cst.Arg) else None
    rebound = syntax.names(variable.document, loop.node).bound
    return isinstance(given, cst.Name) and given.value not in rebound
