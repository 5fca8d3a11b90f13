"""`VecNormalize` is wrapped around another `VecNormalize`.

## What it finds

`VecNormalize(...)` or `VecNormalize.load(...)` given an env that is already normalized. `load` adds
a wrapper; it does not fill in an existing one. A layer with `norm_obs=False` is left alone.

## What happens

There is no error. Observations are scaled twice, so the saved statistics are applied to values that
they were not measured on.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
env = VecNormalize.load("statistics.pkl", env)
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

env = make_vec_env("Pendulum-v1")
env = VecNormalize.load("statistics.pkl", env)
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
