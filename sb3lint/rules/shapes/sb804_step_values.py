"""`step` returns a reward, a flag or an info that SB3 cannot use.

## What it finds

Among the five values of `step`: an info that is no dict, a dict with entries in the place of
`terminated` or `truncated`, and a reward that is None or holds several numbers.

## What happens

SB3 writes into the info, and stores the reward as one number:

```text
TypeError: 'NoneType' object does not support item assignment
```

A dict with entries counts as true, so every episode ends after one step.

## Example

```python
import gymnasium as gym


class Lever(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return 1, 1.0, True, False, None
```

## Use instead

```python
import gymnasium as gym


class Lever(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return 1, 1.0, True, False, {}
```

## See also

- [Gymnasium: `Env.step`](https://gymnasium.farama.org/api/env/#gymnasium.Env.step)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.domain.sizes import differ
from sb3lint.analysis.libraries.shapes import layout_of
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.trials.branches import variants
from sb3lint.analysis.values import Const, Entries, Items, Value, is_none
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import observations, sizes
from sb3lint.rules.shapes.subjects import subjects


def check(analysis: Analysis) -> Iterator[Report]:
    for subject in subjects(analysis):
        steps = [each for each in subject.trial.returns if each.method == "step"]
        for returned in steps:
            for index, part in enumerate(returned.parts):
                for value, guards in variants(part, returned.guards):
                    if problem := _problem(analysis, index, value):
                        source = observations.source_of(value)
                        yield Report(
                            subject.home(returned.site, source),
                            subject.event,
                            f"`step` returns {problem}",
                            raises=None if index in (2, 3) else "TypeError",
                            evidence=[(source, "it is made here")],
                            doubts=subject.doubts_under(condition for condition, _ in guards),
                        )


def _problem(analysis: Analysis, index: int, value: Value) -> str | None:
    if index == 1:
        return _of_reward(analysis, value)
    if index in (2, 3) and isinstance(value, Entries) and value.entries and not value.open:
        flag = "terminated" if index == 2 else "truncated"
        return f"a dict as `{flag}`. It counts as true, so every episode ends at once"
    if index != 4 or value.doubts:
        return None
    is_other = isinstance(value, Const | Items) or layout_of(value).form is not None
    what = "None" if is_none(value) else "something other than a dict"
    return f"{what} as its info, which SB3 writes into. Return `{{}}`" if is_other else None


def _of_reward(analysis: Analysis, value: Value) -> str | None:
    if is_none(value) and not value.doubts:
        return "None as its reward"
    given = layout_of(value)
    # Older releases of SB3 go with a NumPy that takes an array of one for a number.
    is_refused = given.size == 1 and analysis.versions.sb3.version >= (2, 8)
    if given.dims and (is_refused or differ(given.size, 1)):
        noun = "a sequence" if given.form == "list" else "an array"
        return f"{noun} of {sizes.amount(given)} as its reward, and SB3 stores one number"
    return None
