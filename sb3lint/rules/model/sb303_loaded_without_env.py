"""A model loaded without an env is asked for one.

## What it finds

`learn`, or a use of `get_env()`, after `load` without `env=`; and a model that uses
`HerReplayBuffer` loaded without one. `predict` needs no env, and a later `set_env` supplies it.

## What happens

A saved model does not contain its env, so `get_env()` returns None and `learn` raises:

```text
    assert self.env is not None
AssertionError
```

With HER, `load` itself raises:

```text
AssertionError: You must pass an environment when using `HerReplayBuffer`
```

## Example

```python
from stable_baselines3 import PPO

model = PPO.load("agent.zip")
model.learn(10_000, reset_num_timesteps=False)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"))
model.learn(10_000, reset_num_timesteps=False)
```

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: HER](https://stable-baselines3.readthedocs.io/en/master/modules/her.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis import saved
from sb3lint.analysis.events import Access, Event, Given, Learn, Load
from sb3lint.analysis.libraries import goals
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Arguments, NoEnv, Value
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    needs = [(learn, learn.env, "learn()") for learn in analysis.events(Learn)]
    uses: list[tuple[Event, Value | None, str]] = [*needs]
    uses += [(each, each.owner, "the use of get_env()") for each in analysis.events(Access)]
    uses += [
        (each, each.value, each.symbol.name)
        for each in analysis.events(Given)
        if each.symbol.role != "algorithm"
    ]
    for event, env, user in uses:
        if isinstance(env, NoEnv):
            yield Report(
                env.model.origin,
                event,
                f"This model is loaded without an env, so {user} ({place(analysis, event.site)})"
                " fails. Pass `env=` to load(), or call `set_env()`",
                raises="AssertionError" if isinstance(event, Learn) else "AttributeError",
            )
    for load in analysis.events(Load):
        given = load.model.arguments or Arguments(open=True)
        facts = load.model.facts
        if facts and not facts.on_policy and given.lacks("env") and given.lacks("custom_objects"):
            runs = saved.training_runs(analysis, load.model, "HerReplayBuffer")
            if runs and all(goals.uses_her(run.model.arguments) for run in runs):
                yield Report(
                    load.site,
                    load,
                    "This model uses HerReplayBuffer, which cannot be loaded without an env. Pass"
                    " `env=` to load()",
                    raises="AssertionError",
                    evidence=[(runs[0].model.origin, "the model is set up here")],
                )
