"""A keyword is passed that SB3 does not accept there.

## What it finds

A keyword that the algorithm's constructor, `learn` or `predict` rejects, and a key of
`policy_kwargs`, `features_extractor_kwargs` or `replay_buffer_kwargs` that the policy, extractor or
buffer rejects. The message gives the nearest name, the place where the keyword belongs, or the
version that removed it.

## What happens

```text
TypeError: PPO.__init__() got an unexpected keyword argument 'net_arch'
```

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1", net_arch=[64, 64])
```

## Use instead

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1", policy_kwargs=dict(net_arch=[64, 64]))
```

## Fix

Renames a keyword that SB3 renamed, such as `mask` to `episode_start` in `predict`. Safe, because
its meaning is the same. There is no fix for the others.

## See also

- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
- [SB3: changelog](https://stable-baselines3.readthedocs.io/en/master/misc/changelog.html)
"""
