"""Env factories capture a loop variable that has moved on when they run.

## What it finds

A lambda or inner function that is made in a loop, reads the loop's variable, and is called by a
VecEnv after the loop has gone on. A factory that is called within its own iteration is left alone.

## What happens

Nothing is raised. Python looks the variable up when the factory is called, so every worker gets the
last seed, level or data file.

## Example

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([lambda: gym.make("Pendulum-v1", g=g) for g in (2.0, 9.8)])
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([lambda g=g: gym.make("Pendulum-v1", g=g) for g in (2.0, 9.8)])
```

## Fix

Binds the variable as a default argument: `lambda i=i: ...`. Unsafe, because the workers now get
different envs and results change.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [Python: programming FAQ, on lambdas in a loop](https://docs.python.org/3/faq/programming.html)
"""
