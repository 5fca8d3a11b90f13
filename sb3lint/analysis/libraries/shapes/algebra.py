"""What broadcasting, joining, reshaping and indexing do to shapes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from sb3lint.analysis.domain.layouts import Form, Layout, unknown_layout
from sb3lint.analysis.domain.sizes import (
    Dim,
    differ,
    is_named,
    product,
    quotient,
    some_length,
    total,
)
from sb3lint.analysis.libraries.shapes import dtypes

_MAX_PIECES = 12


class NotKnown(Exception):
    """Nothing can be said of the result, or the operation fails."""


def require(condition: object) -> None:
    if not condition:
        raise NotKnown


def axis_of(layout: Layout, axis: int, added: int = 0) -> int:
    """Counted from the front. It is among the known axes, or one of `added` new ones."""
    require(axis >= 0 or layout.rank is not None)
    count = len(layout.dims) + added
    require(-count <= axis < count)
    return axis % count


def any_of(layouts: Sequence[Layout]) -> Layout:
    """What all of them have in common."""
    first = layouts[0]

    def same(*fields: str) -> bool:
        return all(getattr(e, field) == getattr(first, field) for e in layouts for field in fields)

    shaped = first
    if not same("dims", "rest", "length", "last"):
        columns = zip(*(each.dims for each in layouts), strict=False)
        dims = tuple(c[0] if len(set(c)) == 1 else some_length() for c in columns)
        is_closed = all(each.rank == len(dims) for each in layouts)
        shaped = first.shaped(*dims, rest=None if is_closed else some_length())
    return shaped._replace(
        dtype=first.dtype if same("dtype") else None,
        form=first.form if same("form") else None,
        constants=frozenset.intersection(*(each.constants for each in layouts)),
        fraction_of=first.fraction_of if same("fraction_of") else None,
        pieces=first.pieces if same("pieces") else (),
    )


def blend(shaped: Layout, parts: Sequence[Layout], form: Form | None) -> Layout:
    """`shaped`, holding the values of all the parts."""
    return shaped._replace(
        dtype=dtypes.common(each.dtype for each in parts),
        form=form,
        constants=frozenset().union(*(each.constants for each in parts)),
        fraction_of=next(filter(None, (each.fraction_of for each in parts)), None),
    )


def clearest(layouts: Sequence[Layout]) -> Layout:
    """Of layouts that must be alike, the one that says most."""
    best = max(layouts, key=_clarity)
    for each in layouts:
        require(each.rank in (None, best.rank) and len(each.dims) <= len(best.dims))
        require(not any(map(differ, each.dims, best.dims)))
    return best


def _clarity(layout: Layout) -> tuple[bool, int, int]:
    fixed = sum(type(each) is int for each in layout.dims)
    return layout.rank is not None, len(layout.dims) + fixed, sum(map(is_named, layout.dims))


def broadcast(left: Layout, right: Layout) -> Layout:
    """Only the shape."""
    if right.rank == 0 or left[:2] == right[:2]:
        return left
    if left.rank == 0:
        return right
    if left.rank is None or right.rank is None:
        # Broadcasting only ever repeats an operand whole, or adds axes in front of it.
        known = max(left, right, key=lambda each: (len(each.dims), each.rank is not None))
        is_fixed = known.rank == 1 and isinstance(known.dims[0], int) and known.dims[0] > 1
        length = known.dims[0] if is_fixed else None
        return Layout((), known.size * some_length(), length=length)
    pairs = zip_longest(reversed(left.dims), reversed(right.dims), fillvalue=1)
    return Layout(tuple(reversed([_stretched(*pair) for pair in pairs])))


def _stretched(one: Dim, other: Dim) -> Dim:
    if one == other or 1 in (one, other):
        return other if one == 1 else one
    known = [each for each in (one, other) if isinstance(each, int)]
    require(len(known) < 2)
    return known[0] if known else some_length()


def with_rank(layout: Layout, rank: int) -> Layout:
    """Given that it must have this many axes."""
    if layout.rank is not None:
        require(layout.rank == rank)
        return layout
    require(len(layout.dims) <= rank)
    dims = layout.dims or ((layout.first,) if rank == 1 else ())
    missing = rank - len(dims)
    more = [layout.rest] if missing == 1 and layout.dims and layout.rest is not None else []
    return layout.shaped(*dims, *(more or (some_length() for _ in range(missing))))


def concatenated(parts: Sequence[Layout], axis: int, form: Form | None) -> Layout:
    require(parts)
    rank = next((each.rank for each in parts if each.rank is not None), None)
    if rank is None and axis > 0 and any(each.dims for each in parts):
        rows = clearest([Layout(each.dims[:1], some_length()) for each in parts])
        return blend(rows, parts, form)
    if rank is None:
        lengths = [each.dims[0] if each.dims else some_length() for each in parts]
        joined = Layout((total(lengths),), some_length(), pieces=_pieces(lengths))
        return blend(joined if axis == 0 else Layout((), total(e.size for e in parts)), parts, form)
    shaped = [with_rank(each, rank) for each in parts]
    at = axis_of(shaped[0], axis)
    lengths = [each.dims[at] for each in shaped]
    others = clearest([Layout(each.dims[:at] + each.dims[at + 1 :]) for each in shaped]).dims
    dims = (*others[:at], total(lengths), *others[at:])
    return blend(Layout(dims, pieces=_pieces(lengths) if rank == 1 else ()), parts, form)


def _pieces(lengths: Sequence[Dim]) -> tuple[Dim, ...]:
    return tuple(lengths) if 1 < len(lengths) <= _MAX_PIECES else ()


def flattened(layout: Layout) -> Layout:
    return layout if layout.rank == 1 else layout.shaped(layout.size)


def reshaped(layout: Layout, dims: Sequence[Dim]) -> Layout:
    require(dims.count(-1) <= 1)
    given = product(each for each in dims if each != -1)
    if -1 not in dims:
        require(not differ(given, layout.size))
        return layout.shaped(*dims)
    left = quotient(layout.size, given)
    require(left is not None or not (isinstance(given, int) and isinstance(layout.size, int)))
    free = some_length() if left is None else left
    return layout.shaped(*(free if each == -1 else each for each in dims))


def with_axis(layout: Layout, axis: int, length: Dim = 1) -> Layout:
    at = axis_of(layout, axis, added=1)
    return layout.shaped(*layout.dims[:at], length, *layout.dims[at:], rest=layout.rest)


def at_least(layout: Layout, rank: int) -> Layout:
    """With axes of length 1 in front, where it has too few."""
    if len(layout.dims) >= rank:
        return layout
    if layout.rank is None:
        return layout._replace(dims=(), rest=layout.size, length=None, pieces=())
    return layout.shaped(*[1] * (rank - layout.rank), *layout.dims)


def permuted(layout: Layout, order: Sequence[int]) -> Layout:
    layout = with_rank(layout, len(order))
    axes = [axis_of(layout, axis) for axis in order]
    require(len(set(axes)) == len(axes))
    return layout.shaped(*(layout.dims[axis] for axis in axes))


def reduced(layout: Layout, axes: Sequence[int], keep: bool) -> Layout:
    gone = {axis_of(layout, axis) for axis in axes}
    dims = (1 if i in gone else dim for i, dim in enumerate(layout.dims) if keep or i not in gone)
    return layout.shaped(*dims, rest=layout.rest)


def as_result(layout: Layout) -> Layout:
    """NumPy gives a scalar where there are no axes."""
    if layout.form == "tensor":
        return layout
    is_array = layout.form in ("array", "list", "scalar", "number") and bool(layout.dims)
    return layout._replace(form="scalar" if layout.rank == 0 else "array" if is_array else None)


def unshaped(layout: Layout) -> Layout:
    """Some of its values, in a shape that is not known."""
    return unknown_layout("tensor" if layout.form == "tensor" else None)._replace(
        dtype=layout.dtype
    )
