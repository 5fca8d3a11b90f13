"""`eval_freq` or `save_freq` is not divided by the number of envs.

## What it finds

An `EvalCallback` or `CheckpointCallback` used with several envs, whose frequency does not take
their number into account.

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
