"""An env's or a wrapper's `reset` cannot take `seed`.

## What it finds

A `reset` in a Gymnasium env or wrapper that does not accept `seed`, or that does not accept
`options` where a caller or an outer wrapper passes it. Subclasses of old `gym.Env`, and projects on
SB3 1.x, keep the old protocol and are left alone.

## What happens

SB3 always calls `reset(seed=...)`, so the first reset raises:

```text
TypeError: Logged.reset() got an unexpected keyword argument 'seed'
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Logged(gym.Wrapper):
    def reset(self):
        print("new episode")
        return self.env.reset()


PPO("MlpPolicy", Logged(gym.make("CartPole-v1"))).learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Logged(gym.Wrapper):
    def reset(self, *, seed=None, options=None):
        print("new episode")
        return self.env.reset(seed=seed, options=options)


PPO("MlpPolicy", Logged(gym.make("CartPole-v1"))).learn(10_000)
```

## Fix

Adds the missing parameters and passes the seed on. Safe when the method does not already use those
names for something else.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""
