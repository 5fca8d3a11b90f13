"""Stable Baselines 2 code is left in a project that uses SB3.

## What it finds

Imports from `stable_baselines`, and SB2 keywords such as `cliprange`, `lam`, `noptepochs` and
`nminibatches` given to an SB3 algorithm. A project that really uses SB2 is left alone.

## What happens

```text
TypeError: PPO.__init__() got an unexpected keyword argument 'cliprange'
ModuleNotFoundError: No module named 'stable_baselines'
```

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1", cliprange=0.1)
```

## Use instead

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1", clip_range=0.1)
```

## Fix

Writes SB3's name, where there is one. Always unsafe: the two libraries differ in their defaults and
in the details of their algorithms.

## See also

- [SB3: migrating from SB2](https://stable-baselines3.readthedocs.io/en/master/guide/migration.html)
"""
