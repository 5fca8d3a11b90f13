"""An env's own attribute or method is used on the VecEnv around it.

## What it finds

`vec_env.x`, `vec_env.method()` or `vec_env.x = value` where the name belongs to the env inside. A
VecEnv forwards nothing to its envs, and `vec_env.unwrapped` is still a VecEnv. The VecEnv API and
the attributes of Vec wrappers are left alone.

## What happens

A read or a call raises:

```text
AttributeError: 'DummyVecEnv' object has no attribute 'set_wind'
```

An assignment is silent: it adds an attribute to the VecEnv, and the envs keep their old value.

## Example

```python
from gymnasium.envs.classic_control import CartPoleEnv
from stable_baselines3.common.vec_env import DummyVecEnv


class WindyPole(CartPoleEnv):
    def set_wind(self, wind):
        self.force_mag = 10.0 + wind


vec_env = DummyVecEnv([WindyPole])
vec_env.set_wind(2.0)
```

## Use instead

```python
from gymnasium.envs.classic_control import CartPoleEnv
from stable_baselines3.common.vec_env import DummyVecEnv


class WindyPole(CartPoleEnv):
    def set_wind(self, wind):
        self.force_mag = 10.0 + wind


vec_env = DummyVecEnv([WindyPole])
vec_env.env_method("set_wind", 2.0)
```

## Fix

Rewrites a read to `get_attr("x")[0]` and a call to `env_method("method", ...)[0]`. Safe when the
VecEnv is known to hold one env.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
