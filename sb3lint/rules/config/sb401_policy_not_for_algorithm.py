"""The algorithm cannot take this policy.

## What it finds

A policy name that the algorithm does not know, a policy class of another algorithm, or a policy
instance in place of a class. LSTM policies need `RecurrentPPO` from sb3-contrib, which takes no
others.

## What happens

An unknown name raises at construction:

```text
ValueError: Policy MlpLstmPolicy unknown
```

A wrong class or an instance fails there or in `learn`, with an error about its arguments.

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpLstmPolicy", "CartPole-v1")
```

## Use instead

```python
from sb3_contrib import RecurrentPPO

model = RecurrentPPO("MlpLstmPolicy", "CartPole-v1")
```

## See also

- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
- [RecurrentPPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_recurrent.html)
"""
