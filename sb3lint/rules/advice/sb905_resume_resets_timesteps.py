"""Resumed training restarts the step counter.

## What it finds

`learn` on a model that was loaded or has already learned, without `reset_num_timesteps=False`.

## What happens

There is no error. The counter goes back to 0, so new checkpoints overwrite the earlier ones,
TensorBoard starts a new curve, and schedules such as DQN's exploration start again.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"))
model.learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"))
model.learn(10_000, reset_num_timesteps=False)
```

## See also

- [SB3: TensorBoard](https://stable-baselines3.readthedocs.io/en/master/guide/tensorboard.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Learn
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import boolean
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for learn in analysis.events(Learn):
        given = learn.arguments
        restarts = given.lacks("reset_num_timesteps") or boolean(given.get("reset_num_timesteps"))
        if restarts and (learn.model.loaded or learn.has_learned):
            yield Report(
                learn.site,
                learn,
                "This model has trained before, and learn() restarts its step counter, logs and"
                " schedules. Pass `reset_num_timesteps=False`",
                subject=learn.model,
            )
