"""`.envs` is used on a VecEnv that has none.

## What it finds

`.envs` on a `SubprocVecEnv`, whose envs live in other processes, also through Vec wrappers,
`model.get_env()` and a callback's `training_env`. Also on a parameter annotated `VecEnv` that has
no known caller.

`DummyVecEnv`, which `make_vec_env()` uses by default, does have `.envs`. It is left alone, as are
guarded uses and classes with their own `envs`.

## What happens

```text
AttributeError: 'SubprocVecEnv' object has no attribute 'envs'
```

## Example

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

if __name__ == "__main__":
    vec_env = make_vec_env("CartPole-v1", n_envs=2, vec_env_cls=SubprocVecEnv)
    print(vec_env.envs[0].spec.id)
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

if __name__ == "__main__":
    vec_env = make_vec_env("CartPole-v1", n_envs=2, vec_env_cls=SubprocVecEnv)
    print(vec_env.get_attr("spec", indices=0)[0].id)
```

## Fix

Rewrites a read to `get_attr()`, a call to `env_method()` and `len(vec_env.envs)` to
`vec_env.num_envs`. These are safe. Values cross the process boundary as copies, so a call with
mutable arguments is unsafe, and there is no fix where the result would be mutated.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
