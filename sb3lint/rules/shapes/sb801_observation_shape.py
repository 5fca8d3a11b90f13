"""An observation does not fit `observation_space`.

## What it finds

A `reset` or `step` whose observation SB3 cannot store under the env's space, or repeats to fill it:
another length or rank, a missing key, an array for a Dict, None, or the space itself. What counts
is what comes out of the outermost wrapper, so this also finds an `ObservationWrapper` that changes
the shape and not the space.

Lengths are compared as formulas: `self.n + 2` differs from `self.n + 3`, whatever `self.n` is. It
is silent where they may be equal, and on forms that SB3 stores rightly, such as a list or a
`(1, 3)` array under a `(3,)` Box. `sb3lint --reveal FILE:LINE` shows the shapes on a line.

## What happens

```text
ValueError: could not broadcast input array from shape (7,) into shape (6,)
```

A single number is repeated into every place, and None is stored as NaN. An extra key, or a missing
axis of length 1, trains until an episode is truncated, and then crashes an on-policy algorithm.
The last observation of an episode is read only then, or by a replay buffer. These findings are
unsure unless such a run is seen.

## Example

```python
import gymnasium as gym
import numpy as np


class Arm(gym.Env):
    def __init__(self):
        self.observation_space = gym.spaces.Box(-1, 1, (6,), np.float32)
        self.action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.turn = np.zeros(3, np.float32), np.zeros(4, np.float32)
        return np.concatenate([self.place, self.turn]), {}
```

## Use instead

```python
import gymnasium as gym
import numpy as np


class Arm(gym.Env):
    def __init__(self):
        self.observation_space = gym.spaces.Box(-1, 1, (7,), np.float32)
        self.action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.turn = np.zeros(3, np.float32), np.zeros(4, np.float32)
        return np.concatenate([self.place, self.turn]), {}
```

## See also

- [SB3: custom environments](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.sizes import differ
from sb3lint.analysis.events import Learn
from sb3lint.analysis.libraries import endings
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Entries, Space, VecEnv, boolean, is_none
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import observations, sizes
from sb3lint.rules.shapes.observations import Pairing
from sb3lint.rules.shapes.subjects import Subject, subjects

_ARRAY_SPACES = ("Box", "MultiBinary", "MultiDiscrete")


class Fault(NamedTuple):
    given: str
    wanted: str
    is_of_kind: bool = False
    """The `return` hands on the wrong thing, rather than a thing that was made wrongly."""
    at_truncation: bool = False


def check(analysis: Analysis) -> Iterator[Report]:
    for subject in subjects(analysis):
        for pairing, fault, doubts in observations.faults(subject, partial(misfit, analysis)):
            places = (pairing.source, pairing.returned.site)[:: -1 if fault.is_of_kind else 1]
            ending = ". It crashes when an episode is truncated" * fault.at_truncation
            is_harmless = not _does_harm(subject, pairing, fault)
            # A None on some path is most often a guard against a state that never comes.
            doubts |= doubt_if(pairing.is_partial and is_none(pairing.value), Doubt.UNRELATED_TESTS)
            yield Report(
                subject.home(*places, pairing.space.origin),
                subject.event,
                f"{pairing.opening()} {fault.given}, and {pairing.named(subject)} {fault.wanted}"
                + ending,
                raises="ValueError",
                evidence=pairing.evidence,
                is_right_in=partial(observations.is_seen_to_fit, pairing),
                doubts=doubts | doubt_if(is_harmless, Doubt.NO_HARM_SHOWN),
            )


def misfit(analysis: Analysis, pairing: Pairing) -> Fault | None:
    value, space, given = pairing.value, pairing.space, pairing.layout
    kind, is_step = space.facts.kind, pairing.returned.method == "step"
    if kind not in (*_ARRAY_SPACES, "Dict", "Discrete"):
        return None
    is_kind = f"is a {kind}"
    if is_none(value):
        return Fault("None", is_kind, is_of_kind=True)
    if isinstance(value, Space):
        return Fault("a space, not a value in it", is_kind, is_of_kind=True)
    if kind == "Dict":
        return _misfit_of_dict(pairing)
    if isinstance(value, Entries):
        return Fault("a dict", is_kind, is_of_kind=True)
    if kind == "Discrete":
        # Older releases of SB3 go with a NumPy that takes an array of one for a number.
        is_refused = given.size == 1 and analysis.versions.sb3.version >= (2, 8)
        is_wrong = bool(given.dims) and (is_refused or differ(given.size, 1))
        return (
            Fault(f"an array of {sizes.amount(given)}", "holds one integer") if is_wrong else None
        )
    if space.layout is None:
        return None
    if observations.cannot_hold(space.layout, given):
        return Fault(*_both_sides(given, space.layout))
    lacks_an_axis = (
        observations.has_other_rank(space.layout, given) and given.size == space.layout.size
    )
    if lacks_an_axis and is_step and len(given.dims) < len(space.layout.dims):
        return Fault(sizes.amount(given), f"has {sizes.extent(space.layout)}", False, True)
    return None


def _both_sides(given: Layout, wanted: Layout) -> tuple[str, str]:
    given, wanted = sizes.side_by_side(given, wanted)
    if len(wanted.dims) <= 1 and len(given.dims) <= 1:
        return sizes.amount(given), f"holds {sizes.count(wanted)}"
    has_rows = given.rank is None and bool(given.dims)
    return (sizes.extent if has_rows else sizes.amount)(given), f"has {sizes.extent(wanted)}"


def _misfit_of_dict(pairing: Pairing) -> Fault | None:
    value, children = pairing.value, pairing.space.children
    if not isinstance(value, Entries):
        is_array = pairing.layout.form in ("array", "list")
        return Fault("an array", "is a Dict", is_of_kind=True) if is_array else None
    if children is None:
        return None
    if not value.open and (missing := [key for key in children if key not in value.entries]):
        return Fault(
            f"a dict without the {sizes.keys(missing)}", "has " + ("it", "them")[len(missing) > 1]
        )
    extra = [key for key in value.entries if isinstance(key, str) and key not in children]
    if extra and pairing.returned.method == "step":
        return Fault(f"a dict with the {sizes.keys(extra)}", "has no such key", at_truncation=True)
    return None


def _does_harm(subject: Subject, pairing: Pairing, fault: Fault) -> bool:
    """The last observation of an episode is read by a replay buffer, and after a truncation."""
    if not (fault.at_truncation or pairing.may_be_last):
        return True
    if subject.checks and pairing.returned.is_first and not pairing.is_partial:
        return True
    handed = [getattr(event, "env", None) for event in subject.events]
    learners = [
        (learn.model.facts, env)
        for learn in subject.analysis.events(Learn)
        if learn.model.facts and isinstance(learn.env, VecEnv)
        for env in learn.env.envs
        if env in handed
    ]
    if fault.at_truncation:
        return any(facts.on_policy and endings.endings(env).truncates for facts, env in learners)
    is_cut = [boolean(flag) for flag in pairing.returned.parts[2:4]] == [False, True]
    return any(is_cut or not facts.on_policy for facts, _ in learners)
