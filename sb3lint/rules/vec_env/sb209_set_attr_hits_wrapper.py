"""A write meant for the env lands on its wrapper.

## What it finds

`vec_env.set_attr("x", value)` or `vec_env.envs[i].x = value` where `x` belongs to the env but a
wrapper is around it. `make_vec_env()` always adds a `Monitor`, and `gym.make()` adds more. Envs
without wrappers are left alone.

## What happens

Nothing is raised. The outermost wrapper gets a new attribute, `get_attr("x")` reports the new
value, and the env goes on using the old one. A curriculum written this way never advances.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("Pendulum-v1", n_envs=2)
vec_env.set_attr("g", 3.0)
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("Pendulum-v1", n_envs=2)
vec_env.env_method("set_wrapper_attr", "g", 3.0)
```

## Fix

Sends the write to the env itself, with `env_method("set_wrapper_attr", ...)` or `.unwrapped`.
Unsafe, because the value now takes effect. `set_wrapper_attr` needs Gymnasium 1.0; before that,
give the env a setter method and call it with `env_method()`.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [Gymnasium: wrappers](https://gymnasium.farama.org/api/wrappers/)
"""
