"""`predict()` keeps getting an old observation.

## What it finds

A loop that calls `predict(obs)` while the new observation from `step()` or `reset()` is stored
under another name and never copied to `obs`. An input that is fixed on purpose is left alone.

## What happens

Nothing is raised. The agent acts on the first observation for the whole episode, or opens each
episode with the last observation of the one before, and scores worse than it should.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
done = False
while not done:
    action, _ = model.predict(obs, deterministic=True)
    next_obs, reward, terminated, truncated, info = env.step(action)
    done = terminated or truncated
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
done = False
while not done:
    action, _ = model.predict(obs, deterministic=True)
    obs, reward, terminated, truncated, info = env.step(action)
    done = terminated or truncated
```

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
"""
