"""A VecEnv's `reset()` result is unpacked as `obs, info`.

## What it finds

`obs, info = vec_env.reset()`. A VecEnv returns the batch of observations alone, and keeps the infos
in `vec_env.reset_infos`. Unpacking two envs' observations on purpose is left alone.

## What happens

With one env, and with three or more:

```text
ValueError: not enough values to unpack (expected 2, got 1)
ValueError: too many values to unpack (expected 2)
```

With exactly two, nothing is raised: `obs` is the first env's observation and `info` the second's.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs, info = vec_env.reset()
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
```

## Fix

Assigns the whole result to the observation, and takes the infos from `reset_infos` if they are
used. Safe when the receiver is a VecEnv on every path.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""
