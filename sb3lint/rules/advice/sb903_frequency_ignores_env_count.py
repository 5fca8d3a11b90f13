"""`eval_freq` or `save_freq` is not divided by the number of envs.

## What it finds

An `EvalCallback` or `CheckpointCallback` used with several envs, whose frequency is a plain number.
One that is computed is left alone.

## What happens

There is no error. These frequencies count calls of the VecEnv's `step`, not timesteps: with 8 envs,
`save_freq=10_000` saves every 80,000 timesteps, and a shorter run saves nothing.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1", n_envs=8)
callback = CheckpointCallback(save_freq=10_000, save_path="checkpoints")
PPO("MlpPolicy", env).learn(50_000, callback=callback)
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1", n_envs=8)
callback = CheckpointCallback(save_freq=10_000 // env.num_envs, save_path="checkpoints")
PPO("MlpPolicy", env).learn(50_000, callback=callback)
```

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
"""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis.events import Learn
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Arguments, Callback, VecEnv, integer
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for learn in analysis.events(Learn):
        count = learn.env.size if isinstance(learn.env, VecEnv) else None
        callbacks = [each for each in learn.callbacks if isinstance(each, Callback)]
        for callback in callbacks if count and count > 1 else ():
            given = callback.arguments or Arguments()
            for name in ("eval_freq", "save_freq"):
                period, value = integer(given.get(name)), given.get(name)
                is_literal = value and value.origin and isinstance(value.origin.node, cst.Integer)
                if period and count and period > 1 and is_literal:
                    yield Report(
                        given.keywords[name].site,
                        learn,
                        f"`{name}` counts steps of all {count} envs at once, so this fires every"
                        f" {period * count} timesteps. Write `max({period} // n_envs, 1)`",
                    )
