"""A VecEnv is reset by hand when an episode ends.

## What it finds

`reset()` called in reaction to a VecEnv's done flags. A VecEnv has already reset the env that
finished, and the observation from `step()` is the first of the new episode.

Left alone: the first reset, one that opens each episode or answers another event, and one that
applies a pending `seed()`.

## What happens

Nothing is raised. With one env, every second episode is thrown away unplayed. With several,
`reset()` aborts the episodes of all the others, so long episodes never finish and never reach the
statistics.

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
vec_env = model.get_env()
obs = vec_env.reset()
for _ in range(100):
    action, _ = model.predict(obs, deterministic=True)
    obs, rewards, dones, infos = vec_env.step(action)
    if dones[0]:
        obs = vec_env.reset()
```

## Use instead

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
vec_env = model.get_env()
obs = vec_env.reset()
for _ in range(100):
    action, _ = model.predict(obs, deterministic=True)
    obs, rewards, dones, infos = vec_env.step(action)
```

## Fix

Removes the reset and keeps the bookkeeping around it. Unsafe: the extra reset drew random numbers,
so seeded trajectories change.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""
