"""`check_env` rejects a value that training would take.

## What it finds

In an env that is given to `check_env`, and only there, a first `reset` or `step` that returns:

- an observation whose type cannot be cast safely to the space's, such as `float64` or `int64` in a
  `float32` Box, or one with an extra axis or key, or with a constant outside the bounds;
- for SB3's `check_env` alone: a list or a tuple for a Box, a flag that is a number or a
  `np.bool_`, or a reward that is a NumPy number other than `float64`.

Comparing a NumPy number gives a `np.bool_`, and `np.zeros` and lists of floats give `float64`.
Where only some paths return such a value, the finding is unsure.

## What happens

```text
AssertionError: The `terminated` signal must be a boolean
```

## Example

```python
import gymnasium as gym
import numpy as np
from stable_baselines3.common.env_checker import check_env


class Probe(gym.Env):
    observation_space = gym.spaces.Box(-1, 1, (2,), np.float32)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.zeros(2), {}

    def step(self, action):
        return self.observation_space.sample(), 0.0, True, False, {}


check_env(Probe())
```

## Use instead

```python
import gymnasium as gym
import numpy as np
from stable_baselines3.common.env_checker import check_env


class Probe(gym.Env):
    observation_space = gym.spaces.Box(-1, 1, (2,), np.float32)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.zeros(2, np.float32), {}

    def step(self, action):
        return self.observation_space.sample(), 0.0, True, False, {}


check_env(Probe())
```

## Fix

Casts the value in the `return`. Unsafe, since other callers of the env get the cast value too.

## See also

- [SB3: the env checker](https://stable-baselines3.readthedocs.io/en/master/common/env_checker.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import libcst as cst

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Handover
from sb3lint.analysis.libraries.shapes import dtypes, layout_of
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.trials.branches import variants
from sb3lint.analysis.trials.envs import Return
from sb3lint.analysis.values import Entries, Value, boolean
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes import importing
from sb3lint.fixes.editor import Editor
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import observations, sb801_observation_shape, sizes
from sb3lint.rules.shapes.observations import Pairing
from sb3lint.rules.shapes.subjects import Subject, subjects
from sb3lint.rules.wording import place

_ROUNDING = 1e-6
_OTHERS = {1: ("reward", "float"), 2: ("`terminated`", "bool"), 3: ("`truncated`", "bool")}


class Fault(NamedTuple):
    given: str
    wanted: str
    cast_to: str | None = None


def check(analysis: Analysis) -> Iterator[Report]:
    for subject in subjects(analysis):
        if subject.checks:
            call = min(subject.checks, key=lambda each: each.symbol.package != "stable_baselines3")
            yield from _observations(subject, call)
            if call.symbol.package == "stable_baselines3":
                yield from _others(subject, call)


def _observations(subject: Subject, call: Handover) -> Iterator[Report]:
    is_strict = call.symbol.package == "stable_baselines3"
    for pairing, fault, doubts in observations.faults(subject, partial(_fault, subject, is_strict)):
        part = _part(pairing.returned, 0)
        at = subject.home(part, pairing.source, pairing.space.origin)
        cast_to = fault.cast_to if at is part and pairing.key is None else None
        yield Report(
            at,
            call,
            f"{pairing.opening()} {fault.given}, and {pairing.named(subject)} {fault.wanted}, so"
            f" `check_env` ({place(subject.analysis, call.site)}) fails",
            raises="AssertionError",
            evidence=pairing.evidence,
            fix=partial(_as_array, at.node, cast_to) if cast_to else None,
            doubts=doubts | doubt_if(pairing.is_partial, Doubt.UNRELATED_TESTS),
        )


def _fault(subject: Subject, is_strict: bool, pairing: Pairing) -> Fault | None:
    given, space, facts = pairing.layout, pairing.space, pairing.space.facts
    if not pairing.returned.is_first or sb801_observation_shape.misfit(subject.analysis, pairing):
        return None
    if isinstance(pairing.value, Entries) and space.children is not None:
        extra = [k for k in pairing.value.entries if isinstance(k, str) and k not in space.children]
        return Fault(f"a dict with the {sizes.keys(extra)}", "has no such key") if extra else None
    if facts.kind == "Discrete":
        is_wrong = given.rank == 0 and (dtypes.is_float(given.dtype) and given.form is not None)
        return Fault("a float", "holds an integer") if is_wrong else None
    if facts.kind not in ("Box", "MultiBinary", "MultiDiscrete") or space.layout is None:
        return None
    if observations.has_other_rank(space.layout, given):
        given, wanted = sizes.side_by_side(given, space.layout)
        return Fault(sizes.amount(given), f"has {sizes.extent(wanted)}")
    if given.form == "list" and is_strict:
        return Fault("a list or a tuple", "needs an array", facts.dtype)
    is_typed = given.form == "array" and (is_strict or facts.kind == "Box")
    if is_typed and given.dtype and facts.dtype and not dtypes.can_cast(given.dtype, facts.dtype):
        return Fault(f"{given.dtype} values", f"holds {facts.dtype}", facts.dtype)
    for number in sorted(given.constants):
        slack = _ROUNDING * max(abs(number), 1)
        if facts.low is not None and number < facts.low - slack:
            return Fault(f"the value {number:g}", f"starts at {facts.low:g}")
        if facts.high is not None and number > facts.high + slack:
            return Fault(f"the value {number:g}", f"ends at {facts.high:g}")
    return None


def _others(subject: Subject, call: Handover) -> Iterator[Report]:
    steps = [each for each in subject.trial.returns if each.method == "step" and each.is_first]
    for index, (name, wanted) in _OTHERS.items():
        forms = [
            (returned, value, _refused(value, wanted))
            for returned in steps
            for value, _ in variants(returned.parts[index], returned.guards)
        ]
        # The check takes one step, which may well take a path that passes, short of ending there.
        may_pass = any(
            not what and True not in map(boolean, (*returned.parts[2:4], *[value] * (index > 1)))
            for returned, value, what in forms
        )
        for returned, value, what in forms:
            if what is None:
                continue
            part, source = _part(returned, index), observations.source_of(value)
            at = subject.home(part, source, returned.site)
            yield Report(
                at,
                call,
                f"`step` returns {what} as its {name}, so `check_env`"
                f" ({place(subject.analysis, call.site)}) fails. Convert it with `{wanted}()`",
                raises="AssertionError",
                evidence=[(source, "it is computed here")],
                fix=partial(_convert, at.node, wanted) if at is part else None,
                doubts=doubt_if(may_pass, Doubt.UNRELATED_TESTS),
            )


def _refused(value: Value, wanted: str) -> str | None:
    given = layout_of(value)
    if given.dtype is None:
        return None
    if given.form == "scalar" and (wanted, given.dtype) != ("float", "float64"):
        return f"a NumPy {given.dtype}"
    return (
        "a number" if (given.form, wanted) == ("number", "bool") and given.dtype != "bool" else None
    )


def _part(returned: Return, index: int) -> Site | None:
    """Its expression, where the tuple is written out."""
    node = returned.site.node
    if not isinstance(node, cst.Tuple) or len(node.elements) != len(returned.parts):
        return None
    is_plain = all(isinstance(each, cst.Element) for each in node.elements)
    return returned.site.at(node.elements[index].value) if is_plain else None


def _as_array(node: cst.CSTNode, dtype: str, editor: Editor) -> Fix:
    numpy = importing.module_name(editor, node, "numpy")
    editor.wrap(
        node, f"{numpy}.asarray(", f", dtype={numpy}.{'bool_' if dtype == 'bool' else dtype})"
    )
    return editor.fix(f"Cast the observation to {dtype}", safe=False)


def _convert(node: cst.CSTNode, builtin: str, editor: Editor) -> Fix:
    editor.wrap(node, f"{builtin}(", ")")
    return editor.fix(f"Convert it with `{builtin}()`", safe=False)
