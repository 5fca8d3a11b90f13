"""The done flags of several envs are tested as one boolean.

## What it finds

`if dones:`, `while not dones:` or any other truth test of the done array of a VecEnv with more than
one env. With one env the test works, so it is left alone, also when the count is unknown.

## What happens

```text
ValueError: The truth value of an array with more than one element is ambiguous.
```

Choose `dones[i]` to follow one env, or `dones.any()` for the first that finishes. The envs finish
at different steps, so `dones.all()` may never be true.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1", n_envs=2)
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0, 1])
if dones:
    print("an episode ended")
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1", n_envs=2)
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0, 1])
if dones.any():
    print("an episode ended")
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
