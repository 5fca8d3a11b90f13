"""Whether two spaces are known to differ, and how."""

from __future__ import annotations

import math
from typing import NamedTuple

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.sizes import Dim, differ, some_length
from sb3lint.analysis.libraries import wrapped_spaces
from sb3lint.analysis.libraries.shapes import dtypes
from sb3lint.analysis.values import Space, Value
from sb3lint.rules.shapes import sizes

_TOLERANCE = 2e-3
"""It covers the rounding of a bound to `float16`."""


class Difference(NamedTuple):
    """Each side in words."""

    model: str
    env: str


def _plain(model: Space, env: Space) -> Difference:
    return Difference(*sizes.spaces(model, env))


def _under(key: str, found: Difference) -> Difference:
    return Difference(f"{found.model} under {key!r}", found.env)


def _of_keys(model: Space, env: Space) -> Difference | None:
    ours, theirs = model.children, env.children
    if ours is None or theirs is None or ours.keys() == theirs.keys():
        return None
    return Difference(*(f"a Dict with the {sizes.keys(sorted(each))}" for each in (ours, theirs)))


def _shared_parts(model: Space, env: Space) -> list[tuple[str, Value, Value]]:
    ours, theirs = model.children or {}, env.children or {}
    return [(key, part, theirs[key]) for key, part in ours.items() if key in theirs]


def shapes_differ(one: Layout, other: Layout) -> bool:
    is_short = any(
        a.rank is not None and a.rank < len(b.dims) for a, b in ((one, other), (other, one))
    )
    return is_short or any(map(differ, one.dims, other.dims)) or differ(one.size, other.size)


def unequal(model: Value, env: Value, *, bounds: bool, dtype: bool) -> Difference | None:
    """As `load` and `set_env` compare them."""
    if not (
        isinstance(model, Space) and isinstance(env, Space) and model.facts.kind and env.facts.kind
    ):
        return None
    if model.facts.kind != env.facts.kind:
        return _plain(model, env)
    if found := _of_keys(model, env):
        return found
    for key, ours, theirs in _shared_parts(model, env):
        if found := unequal(ours, theirs, bounds=bounds, dtype=dtype):
            return _under(key, found)
    if model.layout and env.layout and shapes_differ(model.layout, env.layout):
        return _plain(model, env)
    if model.choices is not None and env.choices is not None and differ(model.choices, env.choices):
        if model.facts.kind == "Discrete":
            return _plain(model, env)
        return Difference(
            *(f"{n} choices in all" for n in sizes.lengths(model.choices, env.choices))
        )
    return _of_boxes(model, env, bounds, dtype) if model.facts.kind == "Box" else None


def _of_boxes(model: Space, env: Space, bounds: bool, dtype: bool) -> Difference | None:
    one, other = model.facts, env.facts
    if dtype and one.dtype and other.dtype and one.dtype != other.dtype:
        return Difference(f"a Box of {one.dtype}", f"a Box of {other.dtype}")
    for word, ours, theirs in (("from", one.low, other.low), ("up to", one.high, other.high)):
        if not bounds or ours is None or theirs is None:
            continue
        are_kept = _is_kept(one.dtype, ours) and _is_kept(other.dtype, theirs)
        if are_kept and not math.isclose(ours, theirs, rel_tol=_TOLERANCE, abs_tol=1e-6):
            return Difference(f"a Box {word} {ours:g}", f"a Box {word} {theirs:g}")
    return None


def _is_kept(dtype: str | None, bound: float) -> bool:
    """An integer type cuts a bound down, and a narrow float makes a large one infinite."""
    if dtypes.is_float(dtype):
        return math.isinf(bound) or abs(bound) < (6e4 if dtype == "float16" else 3e38)
    return dtype is not None and 0 <= bound <= (255 if dtype == "uint8" else 127) and bound % 1 == 0


def unreadable(model: Value, env: Value, batch: tuple[Dim, ...]) -> Difference | None:
    """As `predict` takes an observation from the env's space, with these axes before it."""
    if not (
        isinstance(model, Space) and isinstance(env, Space) and model.facts.kind and env.facts.kind
    ):
        return None
    if (model.facts.kind == "Dict") != (env.facts.kind == "Dict"):
        return _plain(model, env)
    if found := _of_keys(model, env):
        return found
    for key, ours, theirs in _shared_parts(model, env):
        if found := unreadable(ours, theirs, batch):
            return _under(key, found)
    given = env.layout and Layout((*batch, *env.layout.dims), env.layout.rest)
    return _plain(model, env) if given and refuses(model, given) else None


def refuses(model: Space, given: Layout) -> bool:
    """It is neither one observation nor a batch of them, even with its channels put first."""
    wanted = model.layout
    if wanted is None or given.rank is None:
        return False
    forms = [given]
    if wrapped_spaces.is_image(model) is not False and given.rank in (3, 4):
        forms.append(Layout((*given.dims[:-3], given.dims[-1], *given.dims[-3:-1])))
    batch = Layout((some_length(), *wanted.dims), wanted.rest)
    return all(shapes_differ(form, shape) for form in forms for shape in (wanted, batch))
