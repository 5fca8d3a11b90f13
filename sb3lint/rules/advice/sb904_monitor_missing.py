"""A model is trained on a VecEnv that has no `Monitor`.

## What it finds

A `DummyVecEnv` or `SubprocVecEnv` given to an algorithm with no `Monitor` inside it and no
`VecMonitor` around it. `make_vec_env` adds a `Monitor`, and so does an algorithm given a single
env.

## What happens

There is no error, but no episodes are recorded: `rollout/ep_rew_mean` and `rollout/ep_len_mean` are
missing from the log and from TensorBoard.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv

env = DummyVecEnv([lambda: gym.make("CartPole-v1")])
PPO("MlpPolicy", env, verbose=1).learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

env = VecMonitor(DummyVecEnv([lambda: gym.make("CartPole-v1")]))
PPO("MlpPolicy", env, verbose=1).learn(10_000)
```

## See also

- [SB3: Monitor](https://stable-baselines3.readthedocs.io/en/master/common/monitor.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import VecEnv
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for setup in analysis.events(Setup):
        vec = setup.env
        if not isinstance(vec, VecEnv) or not vec.envs or vec.layer("VecMonitor"):
            continue
        layers = [*vec.layers, *(layer for env in vec.envs for layer in env.layers)]
        records = any(layer.is_a("Monitor", "RecordEpisodeStatistics") for layer in layers)
        if not records and not any(layer.presumed for layer in layers):
            yield Report(
                vec.core.origin,
                setup,
                "These envs have no Monitor, so training logs no episode rewards or lengths. Wrap"
                " the VecEnv in `VecMonitor`",
            )
