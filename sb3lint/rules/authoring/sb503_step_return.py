"""`step` returns the wrong number of values.

## What it finds

A `return` in the `step` of a Gymnasium env or wrapper that does not give five values: observation,
reward, `terminated`, `truncated` and info. On SB3 1.x the right number is four. A wrapper that
turns five values into four, or a class whose result follows a flag, is reported only when that form
reaches SB3.

## What happens

```text
ValueError: not enough values to unpack (expected 5, got 4)
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Scaled(gym.Wrapper):
    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward / 10, terminated or truncated, info


PPO("MlpPolicy", Scaled(gym.make("CartPole-v1"))).learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Scaled(gym.Wrapper):
    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward / 10, terminated, truncated, info


PPO("MlpPolicy", Scaled(gym.make("CartPole-v1"))).learn(10_000)
```

## Fix

Returns `terminated` and `truncated` in place of `done`. Always unsafe: only you know whether an
ending is a time limit, and callers that unpack four values must change too.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
"""
