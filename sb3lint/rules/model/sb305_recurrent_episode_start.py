"""LSTM state is carried from one episode into the next.

## What it finds

A RecurrentPPO `predict` that is given `state` but not `episode_start`, in a loop that crosses an
episode boundary. A single episode, and state that is cleared by hand, are left alone.

## What happens

There is no error. The memory is never cleared, so every episode but the first starts with what the
last one left behind, which never happened in training.

## Example

```python
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
model = RecurrentPPO("MlpLstmPolicy", env)
obs = env.reset()
state = None
for _ in range(1000):
    action, state = model.predict(obs, state=state, deterministic=True)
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
for _ in range(1000):
    action, state = model.predict(obs, state=state, episode_start=dones, deterministic=True)
    obs, rewards, dones, infos = env.step(action)
```

## Fix

Passes the previous step's done flags as `episode_start`. Always unsafe: the actions change.

## See also

- [RecurrentPPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_recurrent.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sb3lint.analysis.events import Predict
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import is_none
from sb3lint.fixes import recurrent
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for predict in analysis.events(Predict):
        given = predict.arguments
        if not (predict.model.is_a("RecurrentPPO") and predict.crosses_episodes):
            continue
        unmarked = given.lacks("episode_start") or is_none(given.get("episode_start"))
        touched = analysis.uses(predict.prediction.parts[1])
        if unmarked and not any(use.site.within(predict.site.loop) for use in touched):
            yield Report(
                predict.site,
                predict,
                "RecurrentPPO's state is carried into the next episode, as nothing says where one"
                " ends. Pass the last step's done flags as `episode_start=`",
                fix=partial(recurrent.mark_episodes, analysis, predict),
                subject=predict.model,
            )
