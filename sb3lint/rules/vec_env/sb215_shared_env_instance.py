"""Several workers of a `DummyVecEnv` share one env.

## What it finds

Factories that return the same, already made env for more than one in-process worker, as in
`make_vec_env(lambda: env, n_envs=4)`. One worker is fine, and so is `[factory] * n` when the
factory makes a new env. `SubprocVecEnv` copies the env into each process and is left alone.

## What happens

```text
ValueError: You tried to create multiple environments, but the function to create them returned
the same instance instead of creating different objects.
```

Before SB3 1.7 nothing is raised, and all the workers step the one env in turn.

## Example

```python
import gymnasium as gym
from stable_baselines3.common.env_util import make_vec_env

env = gym.make("CartPole-v1")
vec_env = make_vec_env(lambda: env, n_envs=4)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env(lambda: gym.make("CartPole-v1"), n_envs=4)
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [SB3: make_vec_env](https://stable-baselines3.readthedocs.io/en/master/common/env_util.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Vectorize
from sb3lint.analysis.run import Analysis
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Vectorize):
        if event.shared is not None and event.vec.is_a("DummyVecEnv"):
            yield Report(
                event.site,
                event,
                f"Several workers get the same env ({place(analysis, event.shared.origin)}), and"
                " would all step it. Make a new env inside the factory",
                raises="ValueError",
                subject=event.shared,
            )
