"""SB3 cannot use this observation space.

## What it finds

A Tuple observation space, a Dict with a Dict or Tuple inside it, a multidimensional MultiDiscrete,
or a discrete space whose `start` is not 0, in an env that is given to an algorithm.

Also a space that a wrapper refuses. `VecNormalize` and `VecFrameStack` need a Box, or a Dict of
them, and `TimeFeatureWrapper` a Box of one dimension.

## What happens

The first two fail at construction:

```text
NotImplementedError: Tuple(Discrete(32), Discrete(11), Discrete(2)) observation space is not
supported
NotImplementedError: Nested observation spaces are not supported (Tuple/Dict space inside Tuple/Dict
space).
```

A non-zero `start` fails in `learn`, once an observation falls outside 0 to n - 1:

```text
RuntimeError: Class values must be smaller than num_classes.
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO("MlpPolicy", gym.make("Blackjack-v1"))
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO("MlpPolicy", gym.wrappers.FlattenObservation(gym.make("Blackjack-v1")))
```

## See also

- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
- [SB3: algorithms](https://stable-baselines3.readthedocs.io/en/master/guide/algos.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Space, options
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings, wrapper_needs


def check(analysis: Analysis) -> Iterator[Report]:
    yield from wrapper_needs.reports(analysis)
    for setup in analysis.events(Setup):
        if setup.model.facts is None or not settings.is_stock(setup.model):
            continue
        # An env that builds one of several spaces is told which by its own settings.
        spaces = options(setup.observation_space)
        problems = [_problem(each) if isinstance(each, Space) else None for each in spaces]
        if all(problems):
            message = f"SB3 cannot observe {problems[0]}"
            at = spaces[0].origin or setup.site
            yield Report(at, setup, message, "NotImplementedError", rests_on=[setup.env])


def _problem(space: Space) -> str | None:
    if space.facts.kind == "Tuple":
        return "a Tuple space. Use a Dict, or wrap the env in `FlattenObservation`"
    if space.facts.kind == "MultiDiscrete" and len(space.facts.shape or ()) > 1:
        return "a MultiDiscrete space of several dimensions. Flatten it"
    children = {k: v for k, v in (space.children or {}).items() if isinstance(v, Space)}
    for key, child in children.items():
        if child.facts.kind in ("Dict", "Tuple"):
            return f'a nested space: "{key}" is a {child.facts.kind}. Keep the Dict one level deep'
    if start := next(
        (each.facts.start for each in (space, *children.values()) if each.facts.start), 0
    ):
        return f"a discrete space that starts at {start}. Count from 0"
    return None
