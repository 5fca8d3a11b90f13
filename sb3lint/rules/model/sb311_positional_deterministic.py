"""`predict(obs, True)` sets `state`, not `deterministic`.

## What it finds

A boolean as the second positional argument of `predict`, whose signature is
`predict(observation, state=None, episode_start=None, deterministic=False)`.

## What happens

Most policies ignore `state`, so there is no error, and the actions are still sampled. RecurrentPPO
raises:

```text
TypeError: 'bool' object is not subscriptable
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, True)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Fix

Writes `deterministic=` before the argument. Always unsafe: the actions change.

## See also

- [SB3: base class](https://stable-baselines3.readthedocs.io/en/master/modules/base.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis.events import Predict
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Const, options
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, require
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for predict in analysis.events(Predict):
        state = predict.arguments.keywords.get("state")
        if state is None or not isinstance(argument := state.site.node, cst.Arg):
            continue
        values = options(state.value)
        is_flag = all(isinstance(v, Const) and isinstance(v.value, bool) for v in values)
        if is_flag and argument.keyword is None and not argument.star:
            yield Report(
                state.site,
                predict,
                "The second argument of predict() is `state`, so this flag has no effect. Write"
                " `deterministic=`",
                fix=partial(_fix, predict, argument),
                subject=predict.model,
            )


def _fix(predict: Predict, argument: cst.Arg, editor: Editor) -> Fix:
    require(predict.arguments.lacks("deterministic") and predict.arguments.lacks("episode_start"))
    editor.before(argument, "deterministic=")
    return editor.fix("Name the argument", safe=False)
