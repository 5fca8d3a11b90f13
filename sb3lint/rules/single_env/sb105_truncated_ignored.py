"""An episode ends on `terminated` alone, so time limits are missed.

## What it finds

An episode loop, on an env that is known to truncate, that

- tests `terminated` and never `truncated`;
- unpacks `obs, reward, done, info, _`, which puts `truncated` in `info`; or
- tests `not done or truncated`, which means `(not done) or truncated`.

A later `break` that covers truncation is enough.

## What happens

The loop runs past the time limit and inflates the episode's return. On an env that never
terminates, such as Pendulum, it runs forever. Under a `Monitor` it raises:

```text
RuntimeError: Tried to step environment that needs reset
```

## Example

```python
import gymnasium as gym

env = gym.make("Pendulum-v1")
obs, info = env.reset()
done = False
while not done:
    obs, reward, done, _, info = env.step(env.action_space.sample())
```

## Use instead

```python
import gymnasium as gym

env = gym.make("Pendulum-v1")
obs, info = env.reset()
done = False
while not done:
    obs, reward, terminated, truncated, info = env.step(env.action_space.sample())
    done = terminated or truncated
```

## Fix

Makes the episode end on either flag. Unsafe: episodes get shorter, and code that bootstraps a value
from the flag needs `terminated` alone.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
"""
