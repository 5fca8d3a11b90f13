"""A function or class that makes an env is used as the env.

## What it finds

`reset()` or `step()` called on an env factory or an env class, or one of those passed as `env`. The
usual cause is a `make_env(rank)` helper, written for `SubprocVecEnv`, that returns an inner
function.

## What happens

```text
AttributeError: 'function' object has no attribute 'reset'
ValueError: The environment is of type <class 'function'>, not a Gymnasium environment.
```

## Example

```python
import gymnasium as gym


def make_env(env_id):
    return lambda: gym.make(env_id)


env = make_env("CartPole-v1")
obs, info = env.reset()
```

## Use instead

```python
import gymnasium as gym


def make_env(env_id):
    return lambda: gym.make(env_id)


env = make_env("CartPole-v1")()
obs, info = env.reset()
```

## Fix

Calls the factory. Unsafe: it may need arguments, and every call makes another env.

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""
