"""An action, or an action mask, is taken to have another size than the action space gives it.

## What it finds

- A `step` that unpacks its action into another number of names than the space holds, or takes an
  index past its end. A Discrete action is one number, and has no parts.
- With MaskablePPO, a mask with another number of entries than the space needs: `n` for
  `Discrete(n)`, the sum for a MultiDiscrete, and `2 * n` for `MultiBinary(n)`. Only the number
  counts, so a mask of 3 by 3 fits `Discrete(9)`.

## What happens

```text
ValueError: not enough values to unpack (expected 3, got 2)
```

## Example

```python
import gymnasium as gym
import numpy as np


class Car(gym.Env):
    observation_space = gym.spaces.Box(-1, 1, (2,), np.float32)
    action_space = gym.spaces.Box(-1, 1, (2,), np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.zeros(2, np.float32), {}

    def step(self, action):
        steer, gas, brake = action
        return np.float32([steer, gas - brake]), 0.0, True, False, {}
```

## Use instead

```python
import gymnasium as gym
import numpy as np


class Car(gym.Env):
    observation_space = gym.spaces.Box(-1, 1, (2,), np.float32)
    action_space = gym.spaces.Box(-1, 1, (3,), np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.zeros(2, np.float32), {}

    def step(self, action):
        steer, gas, brake = action
        return np.float32([steer, gas - brake]), 0.0, True, False, {}
```

## See also

- [MaskablePPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_mask.html)
"""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis.domain.sizes import differ, is_at_least
from sb3lint.analysis.events import Learn
from sb3lint.analysis.libraries.shapes import layout_of
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.trials.branches import variants
from sb3lint.analysis.trials.wrappers import Demand
from sb3lint.analysis.values import Space, VecEnv
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import observations, sizes
from sb3lint.rules.shapes.subjects import Subject, subjects
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    for subject in subjects(analysis):
        for demand in subject.trial.demands:
            yield from _demand(subject, demand)
        yield from _mask(subject)


def _named(subject: Subject, space: Space) -> str:
    return "`action_space`" + (
        f" ({place(subject.analysis, space.origin)})" if space.origin else ""
    )


def _demand(subject: Subject, demand: Demand) -> Iterator[Report]:
    layout, context = demand.space.layout, demand.site.context
    if layout is None or (not layout.dims and layout.rank != 0) or context.is_unproved:
        return
    error = "ValueError" if demand.is_unpacked else "IndexError"
    if layout.rank == 0:
        error, holds = "TypeError" if demand.is_unpacked else error, "a single number"
    elif differ(layout.first, demand.needed) and (
        demand.is_unpacked or is_at_least(demand.needed, layout.first)
    ):
        holds = sizes.length(layout.first)
    else:
        return
    takes = "unpacks its action into" if demand.is_unpacked else "indexes its action as if it had"
    if not demand.site.catches(error):
        yield Report(
            demand.site,
            subject.event,
            f"`step` {takes} {demand.needed} value{'s' * (demand.needed != 1)}, and"
            f" {_named(subject, demand.space)} holds {holds}",
            raises=error,
            evidence=[(demand.space.origin, "the space is declared here")],
            doubts=subject.doubts_under(demand.conditions),
        )


def _mask(subject: Subject) -> Iterator[Report]:
    mask, space = subject.trial.mask, subject.trial.spaces["action_space"]
    if mask is None or not isinstance(space, Space):
        return
    is_binary = space.facts.kind == "MultiBinary" and space.layout is not None
    needed = space.layout.size * 2 if is_binary and space.layout else space.choices
    handed = [getattr(event, "env", None) for event in subject.events]
    learning = (
        learn
        for learn in subject.analysis.events(Learn)
        if learn.model.is_a("MaskablePPO") and learn.arguments.truth("use_masking", True)
        if isinstance(learn.env, VecEnv) and any(each in handed for each in learn.env.envs)
    )
    if needed is None or (learn := next(learning, None)) is None:
        return
    for value, guards in variants(mask):
        if differ(size := layout_of(value).size, needed):
            source = observations.source_of(value)
            exits = [at for at, _ in source.frame.returns] if source else []
            returned = [at for at in exits if isinstance(at.node, cst.Return)][-1:]
            found, wanted = sizes.lengths(size, needed)
            yield Report(
                subject.home(source, *returned, space.origin, learn.site),
                learn,
                f"The action mask has {found} entries, and {_named(subject, space)}"
                f" needs {wanted}" + ", two for each switch" * is_binary,
                raises="RuntimeError",
                evidence=[
                    (space.origin, "the space is declared here"),
                    *((each, "the mask is returned here") for each in returned),
                ],
                doubts=subject.doubts_under(condition for condition, _ in guards),
            )
