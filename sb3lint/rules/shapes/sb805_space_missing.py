"""An env has no `observation_space` or `action_space` when SB3 reads it.

## What it finds

An env that reaches SB3 or `check_env` while one of its spaces is missing, or is something other
than a space, such as None, a list or an array. SB3 reads both before the first `reset`, so a space
that only `reset` assigns comes too late.

It is silent on properties and class attributes, and where a base class was not read.

## What happens

```text
AttributeError: 'Maze' object has no attribute 'action_space'
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Maze(gym.Env):
    def __init__(self):
        self.observation_space = gym.spaces.Discrete(9)
        self.actions = gym.spaces.Discrete(4)


model = PPO("MlpPolicy", Maze())
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Maze(gym.Env):
    def __init__(self):
        self.observation_space = gym.spaces.Discrete(9)
        self.action_space = gym.spaces.Discrete(4)


model = PPO("MlpPolicy", Maze())
```

## See also

- [SB3: custom environments](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Handover
from sb3lint.analysis.libraries.shapes import layout_of
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Const, Entries, Items, Value, is_none, options
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import observations
from sb3lint.rules.shapes.subjects import subjects
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    for subject in subjects(analysis):
        event, cls = subject.event, subject.env.core.cls
        if not isinstance(event, Handover) or subject.was_driven or cls is None:
            continue
        reader = f"{event.symbol.name} ({place(analysis, event.site)})"
        spaces = subject.trial.spaces
        if missing := [f"`{name}`" for name, space in spaces.items() if space is None]:
            yield Report(
                cls.origin,
                event,
                f"`{cls.name}` has no {' and no '.join(missing)} when {reader} reads its spaces."
                " Assign both in `__init__`",
                raises="AttributeError",
                doubts=subject.doubts,
            )
        for name, space in spaces.items():
            if space is not None and all(map(_is_no_space, options(space))):
                source = observations.source_of(options(space)[0])
                what = "None" if is_none(space) else "not a space"
                yield Report(
                    source if source and source.document is cls.origin.document else cls.origin,
                    event,
                    f"The `{name}` of `{cls.name}` is {what} when {reader} reads it. Use a class"
                    " of `gymnasium.spaces`",
                    raises="AssertionError",
                    doubts=subject.doubts,
                )


def _is_no_space(value: Value) -> bool:
    is_plain = isinstance(value, Const | Items | Entries) and not value.doubts
    return is_plain or layout_of(value).form is not None
