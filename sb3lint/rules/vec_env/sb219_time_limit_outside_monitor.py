"""`TimeLimit` is wrapped around `Monitor`, so truncated episodes go uncounted.

## What it finds

A `TimeLimit` outside a `Monitor`, also as the `wrapper_class` of `make_vec_env()`, which adds its
`Monitor` first. Another `Monitor` further out makes it harmless.

## What happens

Nothing is raised. The `Monitor` never sees the limit end an episode, so that episode is missing
from `rollout/ep_rew_mean` and the monitor file. `evaluate_policy()` counts only the episodes that
the `Monitor` reports, and may never return.

## Example

```python
import gymnasium as gym
from gymnasium.wrappers import TimeLimit
from stable_baselines3.common.monitor import Monitor

env = TimeLimit(Monitor(gym.make("Pendulum-v1")), max_episode_steps=50)
```

## Use instead

```python
import gymnasium as gym
from gymnasium.wrappers import TimeLimit
from stable_baselines3.common.monitor import Monitor

env = Monitor(TimeLimit(gym.make("Pendulum-v1"), max_episode_steps=50))
```

## See also

- [SB3: Monitor](https://stable-baselines3.readthedocs.io/en/master/common/monitor.html)
- [Gymnasium: wrappers](https://gymnasium.farama.org/api/wrappers/)
"""
