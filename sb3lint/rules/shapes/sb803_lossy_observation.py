"""Fractions are stored in a space of whole numbers.

## What it finds

An observation that holds fractions, under a Box of an integer type: a frame divided by 255, real
numbers drawn at random, or a constant such as 0.5. Whole numbers held as floats are fine.

## What happens

Nothing is raised. The VecEnv's buffer has the space's type, so each value is cut down to a whole
number. A frame that was scaled to lie between 0 and 1 becomes black.

## Example

```python
import gymnasium as gym
import numpy as np


class Camera(gym.Env):
    observation_space = gym.spaces.Box(0, 255, (64, 64, 3), np.uint8)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        frame = self.np_random.integers(0, 256, (64, 64, 3), dtype=np.uint8)
        return frame / 255, {}
```

## Use instead

SB3 scales images itself.

```python
import gymnasium as gym
import numpy as np


class Camera(gym.Env):
    observation_space = gym.spaces.Box(0, 255, (64, 64, 3), np.uint8)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        frame = self.np_random.integers(0, 256, (64, 64, 3), dtype=np.uint8)
        return frame, {}
```

## See also

- [SB3: custom environments](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from sb3lint.analysis.libraries.shapes import dtypes
from sb3lint.analysis.run import Analysis
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import observations
from sb3lint.rules.shapes.observations import Pairing
from sb3lint.rules.shapes.subjects import subjects


def check(analysis: Analysis) -> Iterator[Report]:
    for subject in subjects(analysis):
        for pairing, fractions, doubts in observations.faults(subject, _fractions):
            yield Report(
                subject.home(pairing.source, pairing.returned.site, pairing.space.origin),
                subject.event,
                f"{pairing.opening()} {fractions}, and {pairing.named(subject)} holds"
                f" {pairing.space.facts.dtype}, so the fractions are cut off",
                evidence=pairing.evidence,
                doubts=doubts,
            )


def _fractions(pairing: Pairing) -> str | None:
    facts, given = pairing.space.facts, pairing.layout
    if facts.kind != "Box" or not dtypes.is_whole(facts.dtype):
        return None
    # Under a space that ends at 1, the bytes may be a mask of 0 and 255.
    if given.fraction_of == "bytes" and facts.high is not None and facts.high > 1:
        return "values that are divided by 255"
    if given.fraction_of == "chance":
        return "random real numbers"
    broken = sorted(each for each in given.constants if math.isfinite(each) and each % 1)
    return f"the value {broken[0]:g}" if broken else None
