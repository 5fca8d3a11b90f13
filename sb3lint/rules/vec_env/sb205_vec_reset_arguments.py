"""`seed` or `options` is passed to a VecEnv's `reset()`.

## What it finds

`vec_env.reset(seed=...)` or `vec_env.reset(options=...)`. A VecEnv's `reset()` takes no arguments:
`seed()` and `set_options()` store them for the next reset.

## What happens

```text
TypeError: DummyVecEnv.reset() got an unexpected keyword argument 'seed'
```

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset(seed=42)
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
vec_env.seed(42)
obs = vec_env.reset()
```

## Fix

Moves the arguments to `seed()` and `set_options()` calls just before the reset. Safe when the
receiver is a VecEnv on every path. `set_options()` needs SB3 2.2.1.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""
