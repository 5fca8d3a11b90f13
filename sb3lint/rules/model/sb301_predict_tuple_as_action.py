"""The pair returned by `predict` is used as the action.

## What it finds

An SB3 model's `predict` returns `(action, state)`. This rule reports the whole pair reaching
`step`, or used as a number, an index or an array. Other libraries' `predict` is left alone.

## What happens

The env receives a tuple. The error depends on the env; CartPole raises:

```text
AssertionError: (array(1), None) (<class 'tuple'>) invalid
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action = model.predict(obs, deterministic=True)
env.step(action)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
env.step(action)
```

## Fix

Takes the action out of the pair, by unpacking it or with `[0]`. Safe when nothing else uses the
value as a pair.

## See also

- [SB3: base class](https://stable-baselines3.readthedocs.io/en/master/modules/base.html)
"""
