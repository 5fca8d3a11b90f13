"""A VecEnv's list of infos is used as one dict.

## What it finds

`infos["key"]` or `infos.get("key")` on the last value of a VecEnv's `step()`, which holds one dict
for each env, even when there is only one. Gymnasium's own vector envs do return a dict and are left
alone.

## What happens

```text
TypeError: list indices must be integers or slices, not str
AttributeError: 'list' object has no attribute 'get'
```

With `SubprocVecEnv`, the messages say `tuple`.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0])
print(infos.get("episode"))
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0])
print(infos[0].get("episode"))
```

## Fix

Inserts `[0]`. Safe when the VecEnv is known to hold one env. With more, only you can say which is
meant.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""
