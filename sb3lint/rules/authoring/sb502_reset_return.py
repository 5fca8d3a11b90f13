"""`reset` returns the wrong thing for its kind of env.

## What it finds

A Gymnasium env or wrapper whose `reset` does not return `(obs, info)`, and a VecEnv wrapper whose
`reset` does: a VecEnv returns the observations alone. A wrapper that adapts to the old protocol, or
a class whose result follows a flag, is reported only when that form reaches SB3.

## What happens

SB3 unpacks the observation as if it were the pair:

```text
ValueError: too many values to unpack (expected 2)
```

An observation of length 2 unpacks without an error, and its first value replaces both.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Logged(gym.Wrapper):
    def reset(self, *, seed=None, options=None):
        obs, info = self.env.reset(seed=seed, options=options)
        print("starting from", obs)
        return obs


PPO("MlpPolicy", Logged(gym.make("CartPole-v1"))).learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Logged(gym.Wrapper):
    def reset(self, *, seed=None, options=None):
        obs, info = self.env.reset(seed=seed, options=options)
        print("starting from", obs)
        return obs, info


PPO("MlpPolicy", Logged(gym.make("CartPole-v1"))).learn(10_000)
```

## Fix

Adds the info to the returned value, or removes it in a VecEnv wrapper. Safe when every caller that
relies on the old form is changed with it; otherwise unsafe.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
