"""A VecEnv is given something other than functions that return an env.

## What it finds

An env instance passed to `make_vec_env()`, `DummyVecEnv` or `SubprocVecEnv`, which call what they
are given. Also a factory that returns an env class or another factory instead of an env.

## What happens

```text
TypeError: 'TimeLimit' object is not callable
ValueError: The environment is of type <class 'type'>, not a Gymnasium environment.
```

## Example

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([gym.make("CartPole-v1")])
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([lambda: gym.make("CartPole-v1")])
```

## Fix

Puts `lambda:` before an instance, or calls what the factory returned. Unsafe: the env is made at
another time, and each worker needs an instance of its own (SB215).

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [SB3: make_vec_env](https://stable-baselines3.readthedocs.io/en/master/common/env_util.html)
"""
