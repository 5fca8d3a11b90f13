"""An env's own attribute is read or written through a wrapper.

## What it finds

`env.x`, `env.method()` or `env.x = value` where `env` is a wrapper and the name belongs to the env
inside. `gym.make()` always adds wrappers. They forwarded reads until Gymnasium 1.0, and have never
forwarded writes. The `Env` API and a wrapper's own attributes are left alone.

## What happens

A read raises, naming the outermost wrapper:

```text
AttributeError: 'TimeLimit' object has no attribute 'gravity'
```

A write is silent: it adds an attribute to the wrapper, and the env keeps its old value.

## Example

```python
import gymnasium as gym
from gymnasium.envs.classic_control import CartPoleEnv
from stable_baselines3.common.monitor import Monitor


class WindyPole(CartPoleEnv):
    def set_wind(self, wind):
        self.force_mag = 10.0 + wind


env = Monitor(gym.wrappers.TimeLimit(WindyPole(), 500))
env.set_wind(2.0)
```

## Use instead

```python
import gymnasium as gym
from gymnasium.envs.classic_control import CartPoleEnv
from stable_baselines3.common.monitor import Monitor


class WindyPole(CartPoleEnv):
    def set_wind(self, wind):
        self.force_mag = 10.0 + wind


env = Monitor(gym.wrappers.TimeLimit(WindyPole(), 500))
env.unwrapped.set_wind(2.0)
```

## Fix

Inserts `.unwrapped`. Safe for reads and calls, which could only have raised. Redirecting a write
changes what the env does, so it is never a safe fix.

## See also

- [Gymnasium: wrappers](https://gymnasium.farama.org/api/wrappers/)
"""
