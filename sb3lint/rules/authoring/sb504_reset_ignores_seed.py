"""`reset` takes `seed` and never uses it.

## What it finds

A `reset` that ignores its `seed`, in an env that draws random numbers or in a wrapper, which must
pass it to the env inside. An env with no randomness is left alone.

## What happens

There is no error, and SB3's `check_env` passes. `reset(seed=0)` gives a different episode each
time, so runs cannot be repeated.

## Example

```python
import gymnasium as gym


class Coin(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.side = int(self.np_random.integers(2))
        return self.side, {}

    def step(self, action):
        return self.side, float(action == self.side), True, False, {}
```

## Use instead

```python
import gymnasium as gym


class Coin(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.side = int(self.np_random.integers(2))
        return self.side, {}

    def step(self, action):
        return self.side, float(action == self.side), True, False, {}
```

## Fix

Calls `super().reset(seed=seed)`, or passes `seed` to the wrapped env. Always unsafe: seeded runs
change. It seeds `self.np_random` only; draws from `random` or `np.random` must be moved to that
generator.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
"""
