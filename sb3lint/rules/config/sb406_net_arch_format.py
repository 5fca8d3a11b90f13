"""`net_arch` has a form that the algorithm rejects or misreads.

## What it finds

A `net_arch` other than these:

| Algorithms | Forms |
|---|---|
| PPO, A2C and the other on-policy ones | `[64, 64]`, `dict(pi=[64], vf=[64])` |
| SAC, TD3, DDPG, TQC, CrossQ | `[64, 64]`, `dict(pi=[64], qf=[64])` |
| DQN, QRDQN | `[64, 64]` |

Shared layers, as in `[64, dict(pi=[32], vf=[32])]`, were removed in SB3 1.8. A lone dict in a list
still works on-policy, and is left alone.

## What happens

Most fail at construction. Shared layers raise:

```text
TypeError: empty(): argument 'size' (position 1) must be tuple of ints, but found element of type
dict at pos 0
```

With `qf` in place of `vf`, an on-policy algorithm raises nothing, and its critic has no hidden
layers.

## Example

```python
from stable_baselines3 import PPO

policy_kwargs = dict(net_arch=[64, dict(pi=[32], vf=[32])])
model = PPO("MlpPolicy", "CartPole-v1", policy_kwargs=policy_kwargs)
```

## Use instead

```python
from stable_baselines3 import PPO

policy_kwargs = dict(net_arch=dict(pi=[64, 32], vf=[64, 32]))
model = PPO("MlpPolicy", "CartPole-v1", policy_kwargs=policy_kwargs)
```

## Fix

Rewrites `net_arch` in the nearest form that the algorithm takes. Always unsafe: the network may not
be the one that was meant, and layers are no longer shared.

## See also

- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
"""
