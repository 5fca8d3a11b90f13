"""`TimeLimit` is wrapped around `Monitor`, so truncated episodes go uncounted.

## What it finds

A `TimeLimit` outside a `Monitor`, also as the `wrapper_class` of `make_vec_env()`, which adds its
`Monitor` first. Another `Monitor` further out makes it harmless, as does a `VecMonitor`, or an env
that always ends by the limit.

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

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Call, Handover
from sb3lint.analysis.libraries.endings import endings
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, VecEnv, number
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    calls = analysis.events(Call)
    stacks = [event.env for event in analysis.events(Handover)]
    stacks += [call.result for call in calls if isinstance(call.result, Env)]
    vecs = [call.result for call in calls if isinstance(call.result, VecEnv)]
    monitored = [env for vec in vecs if vec.is_a("VecMonitor") for env in vec.envs]
    monitored += [layer for env in stacks for layer in env.layers if layer.is_a("Monitor")]
    for call in calls:
        limit = call.result
        if not (isinstance(limit, Env) and limit.is_a("TimeLimit") and limit.inner):
            continue
        monitor = limit.inner.layer("Monitor")
        if monitor is None or any(limit in env.layers for env in monitored):
            continue
        inner, outer = endings(monitor).horizon, number(limit.time_limit)
        if inner is None or outer is None or outer < inner:
            yield Report(
                limit.origin,
                call,
                f"This TimeLimit is outside the Monitor ({place(analysis, monitor.origin)}), which"
                " never sees the episodes that it cuts short. Put the Monitor outermost",
            )
