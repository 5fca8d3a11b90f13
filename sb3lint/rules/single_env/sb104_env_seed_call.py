"""`seed()` is called on an env that no longer has it.

## What it finds

`env.seed(n)` on a Gymnasium or gym 0.26 env, which is seeded through `reset(seed=n)`. VecEnvs,
spaces and classes that define their own `seed()` are left alone.

## What happens

The message names the outermost wrapper:

```text
AttributeError: 'TimeLimit' object has no attribute 'seed'
```

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
env.seed(42)
obs, info = env.reset()
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset(seed=42)
```

## Fix

Passes the seed to `reset(seed=...)`. Unsafe, because a reset also starts a new episode.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
"""
