"""A predicted action, which is an array, is used as a dict key.

## What it finds

For one observation and a Discrete action space, `predict` returns a NumPy array with no dimensions.
This rule reports it used as a dict key, or given to an env that uses it as one, as FrozenLake does.
Such an array works as a list index, which is left alone.

## What happens

```text
TypeError: unhashable type: 'numpy.ndarray'
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("FrozenLake-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
env.step(action)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("FrozenLake-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
env.step(int(action))
```

## Fix

Wraps the action in `int()`. Safe when it is known to be a single Discrete action.

## See also

- [SB3: base class](https://stable-baselines3.readthedocs.io/en/master/modules/base.html)
"""
