"""A VecEnv's `step()` result is unpacked into five names.

## What it finds

`obs, reward, terminated, truncated, info = vec_env.step(actions)`. An SB3 VecEnv returns four
values, `obs, rewards, dones, infos`, whichever Gymnasium is installed. Gymnasium's own vector envs
do return five and are left alone.

## What happens

```text
ValueError: not enough values to unpack (expected 5, got 4)
```

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, terminated, truncated, infos = vec_env.step([0])
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0])
```

## Fix

Unpacks four values. Flags that the code goes on to read are rebuilt from the done flags and each
info's `"TimeLimit.truncated"`. Safe when the receiver is a VecEnv on every path.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""
