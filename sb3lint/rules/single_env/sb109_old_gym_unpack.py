"""A four-value env is driven as if it had the Gymnasium API.

## What it finds

Five names for `step()`, or `obs, info` for `reset()`, on an env that keeps the old protocol: one
from gym before 0.26, which SB3 1.x requires, or a class of yours that returns four values. Nothing
is reported when the gym version is unknown.

## What happens

```text
ValueError: not enough values to unpack (expected 5, got 4)
ValueError: too many values to unpack (expected 2)
```

An observation of length two is split between `obs` and `info` without any error.

## Example

```python
import gymnasium as gym


class OldApi(gym.Wrapper):
    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward, terminated or truncated, info


env = OldApi(gym.make("CartPole-v1"))
env.reset()
obs, reward, terminated, truncated, info = env.step(0)
```

## Use instead

```python
import gymnasium as gym


class OldApi(gym.Wrapper):
    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward, terminated or truncated, info


env = OldApi(gym.make("CartPole-v1"))
env.reset()
obs, reward, done, info = env.step(0)
```

## Fix

Unpacks what the env really returns. Unsafe, because the better cure may be to upgrade the env and
keep this line.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
"""
