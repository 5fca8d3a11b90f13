"""An episode loop never acts on the done flags.

## What it finds

A loop that keeps stepping a single env that is known to end within it, or whose own `done` flag is
never updated from `step()`. Also fixed-length clips cut from an Atari VecEnv with `reset()`, which
does not restart the game while lives remain.

A plain step loop on a VecEnv is fine: a VecEnv resets itself.

## What happens

What an env does after its last step is undefined, so rewards and observations from then on mean
nothing. Some envs warn, and `Monitor` raises:

```text
WARN: You are calling 'step()' even though this environment has already returned terminated = True.
RuntimeError: Tried to step environment that needs reset
```

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
for _ in range(1000):
    obs, reward, terminated, truncated, info = env.step(env.action_space.sample())
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
for _ in range(1000):
    obs, reward, terminated, truncated, info = env.step(env.action_space.sample())
    if terminated or truncated:
        obs, info = env.reset()
```

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: Monitor](https://stable-baselines3.readthedocs.io/en/master/common/monitor.html)
"""
