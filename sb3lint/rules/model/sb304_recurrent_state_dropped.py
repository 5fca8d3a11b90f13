"""RecurrentPPO predicts step after step without its state.

## What it finds

A RecurrentPPO `predict` in a loop that is not given the state returned by the previous call,
or whose `episode_start` stays true.
Branches that only other algorithms reach are left alone.

## What happens

There is no error. The LSTM starts from zero memory on every call, so the agent acts on the current
observation alone and plays differently from how it trained.

## Example

```python
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
model = RecurrentPPO("MlpLstmPolicy", env)
obs = env.reset()
for _ in range(100):
    action, _ = model.predict(obs, deterministic=True)
    obs, rewards, dones, infos = env.step(action)
```

## Use instead

```python
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
model = RecurrentPPO("MlpLstmPolicy", env)
obs = env.reset()
state, dones = None, None
for _ in range(100):
    action, state = model.predict(obs, state=state, episode_start=dones, deterministic=True)
    obs, rewards, dones, infos = env.step(action)
```

## Fix

Keeps the returned state and passes it to the next call. An `episode_start` that stays true has no
fix. Always unsafe: the actions change.

## See also

- [RecurrentPPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_recurrent.html)
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Predict, Step
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Array, Observation, is_none
from sb3lint.fixes import recurrent
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    visits = defaultdict(list)
    for predict in analysis.events(Predict):
        if predict.model.is_a("RecurrentPPO") and predict.site.loop is not None:
            visits[predict.site.node, predict.model, predict.site.loop].append(predict)
    for predicts in visits.values():
        passes = {predict.site.context.passes[-1].number for predict in predicts}
        if _is_deliberate(analysis, predicts[0]):
            continue
        if len(passes) < 2 or not _is_a_sequence(predicts):
            continue
        last, fix = predicts[-1], None
        if all(map(_has_no_state, predicts)):
            problem = "without its state, so it has no memory. Pass the state that predict()"
            problem += " returned as `state=`"
            fix = partial(recurrent.carry_state, last)
        elif all(map(_always_restarts, predicts)):
            problem = "with `episode_start` always true, which wipes its memory. Set that to the"
            problem += " done flags after each step"
        else:
            continue
        yield Report(
            last.site,
            last,
            f"RecurrentPPO is called step after step {problem}",
            fix=fix,
            subject=last.model,
            basis=(syntax.callee(last.site.node), last.model),
        )


def _has_no_state(predict: Predict) -> bool:
    return predict.arguments.lacks("state") or is_none(predict.arguments.get("state"))


def _always_restarts(predict: Predict) -> bool:
    starts = predict.arguments.get("episode_start")
    return isinstance(starts, Array) and bool(starts.numbers) and all(starts.numbers or ())


def _is_a_sequence(predicts: Sequence[Predict]) -> bool:
    """As opposed to one input asked about again and again, or the first of many episodes."""
    inputs = [predict.prediction.observation for predict in predicts]
    only_starts = all(isinstance(each, Observation) and each.turn.is_reset for each in inputs)
    return not only_starts and len(set(inputs)) > 1


def _is_deliberate(analysis: Analysis, predict: Predict) -> bool:
    """`state=None` is spelt out, and the loop drives no env."""
    entry = predict.arguments.keywords.get("state")
    spelt_out = (
        entry
        and isinstance(entry.site.node, cst.Arg)
        and syntax.dotted(entry.site.node.value) == "None"
    )
    return bool(spelt_out) and not any(
        step.site.within(predict.site.loop) for step in analysis.events(Step)
    )
