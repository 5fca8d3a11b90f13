"""An episode's final state is read after the VecEnv has reset it.

## What it finds

The observation, or env state that `reset()` overwrites, read as the episode's result once a VecEnv
has reported done. State that `reset()` leaves alone is fine to read.

## What happens

Nothing is raised. The VecEnv resets a finished env inside `step()`, so the values belong to the
next episode: an empty history, the starting balance, the first observation.

The last observation is in `infos[i]["terminal_observation"]`. Return anything else that you need in
the `info` of the env's last step.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
final_observations = []
for _ in range(100):
    obs, rewards, dones, infos = vec_env.step([0])
    if dones[0]:
        final_observations.append(obs[0])
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
final_observations = []
for _ in range(100):
    obs, rewards, dones, infos = vec_env.step([0])
    if dones[0]:
        final_observations.append(infos[0]["terminal_observation"])
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
