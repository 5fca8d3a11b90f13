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
