"""`predict(obs, True)` sets `state`, not `deterministic`.

## What it finds

A boolean as the second positional argument of `predict`, whose signature is
`predict(observation, state=None, episode_start=None, deterministic=False)`.

## What happens

Most policies ignore `state`, so there is no error, and the actions are still sampled. RecurrentPPO
raises:

```text
TypeError: 'bool' object is not subscriptable
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, True)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Fix

Writes `deterministic=` before the argument. Always unsafe: the actions change.

## See also

- [SB3: base class](https://stable-baselines3.readthedocs.io/en/master/modules/base.html)
"""
