"""Operations that join, reshape or index arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sb3lint.analysis.domain.layouts import Form, Layout
from sb3lint.analysis.domain.sizes import Dim, is_at_least, product, some_length, total
from sb3lint.analysis.libraries.shapes import algebra, dtypes, making
from sb3lint.analysis.libraries.shapes.algebra import require
from sb3lint.analysis.libraries.shapes.deriving import Given, models
from sb3lint.analysis.python import containers, recipes
from sb3lint.analysis.values import Const, Items, Unknown, Value, integer, is_none, string

_SEQUENCE = ("arrays", "tensors", "tup")


def _form(given: Given) -> Form | None:
    if not given.is_method:
        return "tensor" if given.is_torch else "array"
    return "array" if given.subject.form == "scalar" else given.subject.form


def _typed(given: Given, layout: Layout) -> Layout:
    if given.is_torch:
        return layout.computed(None)
    wanted = given.value(None, "dtype")
    return layout if wanted is None else making.cast(layout, dtypes.named(wanted))


def _joined(given: Given, axis: int | None, widen: Callable[[Layout], Layout]) -> Layout:
    """With None for the axis, it is the one that `hstack` takes."""
    sequence = given.value(0, *_SEQUENCE)
    require(isinstance(sequence, Items) and sequence.form in ("list", "tuple", containers.DEQUE))
    assert isinstance(sequence, Items)
    parts = [widen(given.of(each)) for each in sequence.items]
    if axis is None:
        rank = next((each.rank for each in parts if each.rank is not None), None)
        axis = 0 if rank == 1 else 1 if rank else -1
    joined = algebra.concatenated(parts, axis, _form(given))
    if sequence.exact:
        return _typed(given, joined)
    # There are only samples, which stand for the rest if they are alike and of a fixed shape.
    one = parts[0]
    require(sequence.count is not None and len({each.dims for each in parts}) == 1)
    require(one.rank and len(parts) < containers.MAX_ITEMS)
    require(len(parts) > 1 or all(isinstance(each, int) for each in one.dims))
    at = algebra.axis_of(one, axis)
    dims = (*one.dims[:at], one.dims[at] * (sequence.count or 0), *one.dims[at + 1 :])
    return _typed(given, joined.shaped(*dims).computed(joined.dtype))


@models("numpy.", "concatenate")
@models("torch.", "cat concat concatenate")
def _concatenate(given: Given) -> Layout:
    require(not any(map(is_none, (*given.operands[1:], *given.keywords.values()))))
    return _joined(given, given.whole(1, "axis", "dim", default=0), lambda part: part)


@models("numpy.", "hstack")
def _hstack(given: Given) -> Layout:
    return _joined(given, None, lambda part: algebra.at_least(part, 1))


@models("numpy.", "vstack")
def _vstack(given: Given) -> Layout:
    return _joined(given, 0, lambda part: algebra.at_least(part, 2))


@models("numpy.", "column_stack")
def _column_stack(given: Given) -> Layout:
    return _joined(given, 1, lambda part: _with_last_axis(algebra.at_least(part, 1), 2))


@models("numpy.", "dstack")
def _dstack(given: Given) -> Layout:
    return _joined(given, 2, lambda part: _with_last_axis(algebra.at_least(part, 2), 3))


def _with_last_axis(part: Layout, rank: int) -> Layout:
    require(part.rank is not None)
    return part.shaped(*part.dims, 1) if len(part.dims) < rank else part


@models("numpy. torch.", "stack")
def _stack(given: Given) -> Layout:
    whole = given.of(given.value(0, *_SEQUENCE))
    require(whole.dims and len(given.operands) <= 2)
    one = whole.shaped(*whole.dims[1:], rest=whole.rest)
    stacked = algebra.with_axis(one, given.whole(1, "axis", "dim", default=0), whole.dims[0])
    return _typed(given, stacked._replace(form=_form(given)))


@models("numpy.", "append")
def _append(given: Given) -> Layout:
    parts = [given.of(given.value(0, "arr")), given.of(given.value(1, "values"))]
    if given.value(2, "axis") is None:
        return algebra.concatenated(list(map(algebra.flattened, parts)), 0, "array")
    return algebra.concatenated(parts, given.whole(2, "axis"), "array")


@models("numpy. .", "ravel")
@models("torch. .", "flatten")
def _flatten(given: Given) -> Layout:
    source = given.subject
    is_ordered = string(given.value(1, "order")) is not None
    if is_ordered or (len(given.operands) == 1 and not given.keywords):
        return algebra.flattened(source)._replace(form=_form(given))
    require(source.form == "tensor")
    ends = given.whole(1, "start_dim", default=0), given.whole(2, "end_dim", default=-1)
    return flattened_between(source, *ends)


def flattened_between(source: Layout, start: int, end: int) -> Layout:
    first = algebra.axis_of(source, start)
    if end == -1 and source.rest is not None:
        return source.shaped(*source.dims[:first], product(source.dims[first:]) * source.rest)
    last = algebra.axis_of(source, end) + 1
    require(first < last)
    merged = product(source.dims[first:last])
    return source.shaped(*source.dims[:first], merged, *source.dims[last:], rest=source.rest)


@models("numpy. torch. .", "reshape")
@models(".", "view")
def _reshape(given: Given) -> Layout:
    source = given.subject
    require(given.name == "reshape" or source.form == "tensor")
    shape = given.shape(1, "shape", "newshape", spread=given.is_method)
    if shape.rank is None:
        return source.shaped(rest=source.size)._replace(form=_form(given))
    return algebra.reshaped(source, shape.dims)._replace(form=_form(given))


@models("numpy.", "expand_dims")
@models("torch. .", "unsqueeze")
def _expand(given: Given) -> Layout:
    return algebra.with_axis(given.subject, given.whole(1, "axis", "dim"))._replace(
        form=_form(given)
    )


@models("numpy. torch. .", "squeeze")
def _squeeze(given: Given) -> Layout:
    source = given.subject
    if source.rank is None or not all(isinstance(each, int) for each in source.dims[1:]):
        return source.shaped(rest=source.size)._replace(form=None)
    if given.value(1, "axis", "dim") is None:
        require(all(isinstance(each, int) for each in source.dims))
        kept = [each for each in source.dims if each != 1]
    else:
        at = algebra.axis_of(source, given.whole(1, "axis", "dim"))
        is_kept = source.form == "tensor" and isinstance(source.dims[at], int)
        require(source.dims[at] == 1 or is_kept)
        kept = [each for index, each in enumerate(source.dims) if (index, each) != (at, 1)]
    return source.shaped(*kept)._replace(form=_form(given) if kept else None)


@models("numpy. torch. .", "transpose")
@models(".", "T")
def _transpose(given: Given) -> Layout:
    source = given.subject._replace(form=_form(given) if given.subject.dims else None)
    if given.value(1, "axes") is None:
        require(source.rank is not None and not given.keywords)
        return source.shaped(*reversed(source.dims))
    if source.form != "tensor" and not given.is_torch:
        require(not given.is_method or source.form == "array" or len(given.operands) != 3)
        return _permute(given)
    order = list(range(source.rank or 0))
    one, other = (algebra.axis_of(source, given.whole(index)) for index in (1, 2))
    require(order)
    order[one], order[other] = other, one
    return algebra.permuted(source, order)


@models("torch. .", "permute")
def _permute(given: Given) -> Layout:
    is_spread = len(given.operands) > 2
    order = given.wholes(1, "axes", "dims")
    order += [given.whole(index) for index in range(2, len(given.operands)) if is_spread]
    return algebra.permuted(given.subject, order)._replace(form=_form(given))


@models("numpy.", "flip fliplr flipud roll")
def _reordered(given: Given) -> Layout:
    require(given.subject.dims)
    return given.subject._replace(form="array")


@models("numpy.", "moveaxis")
@models("numpy. .", "swapaxes")
def _move_axis(given: Given) -> Layout:
    source = given.subject
    require(source.rank is not None)
    order = list(range(len(source.dims)))
    one, other = (algebra.axis_of(source, given.whole(index)) for index in (1, 2))
    if given.name == "moveaxis":
        order.insert(other, order.pop(one))
    else:
        order[one], order[other] = other, one
    return algebra.permuted(source, order)._replace(form=source.form and _form(given))


@models("numpy.", "atleast_1d atleast_2d")
def _at_least(given: Given) -> Layout:
    require(len(given.operands) == 1)
    rank = 1 if given.name == "atleast_1d" else 2
    return algebra.at_least(given.subject, rank)._replace(form="array")


@models("numpy.", "argsort sort")
def _sorted(given: Given) -> Layout:
    source = given.subject
    require(source.dims and not any(map(is_none, (*given.operands, *given.keywords.values()))))
    if given.name == "sort":
        return source._replace(form="array", pieces=())
    return (
        source.shaped(*source.dims, rest=source.rest)
        .computed("int64")
        ._replace(form=source.form and "array")
    )


def _along(given: Given, position: int, change: Callable[[Dim], Dim]) -> Layout:
    """With one length changed: that of the given axis, or else of the flattened array."""
    source = given.subject
    require(not given.is_method or source.form == "array")
    if given.value(position, "axis") is None:
        source = algebra.flattened(source)
    at = algebra.axis_of(source, given.whole(position, "axis", default=0))
    dims = (*source.dims[:at], change(source.dims[at]), *source.dims[at + 1 :])
    found = source.shaped(*dims, rest=source.rest).computed(source.dtype)
    return found._replace(form=source.form and "array")


@models("numpy. .", "repeat")
def _repeat(given: Given) -> Layout:
    times = given.value(1, "repeats")
    require(given.of(times).rank == 0)
    return _along(given, 2, lambda length: length * recipes.size_of(times))


@models("numpy. .", "cumsum")
def _running_sum(given: Given) -> Layout:
    # A table of pandas is not flattened.
    require(given.subject.form is not None or given.subject.rank == 1)
    return _along(given, 1, lambda length: length).computed(None)


@models("numpy.", "delete")
def _delete(given: Given) -> Layout:
    place = given.of(given.value(1, "obj"))
    require(place.rank == 0 and place.dtype != "bool")
    return _along(given, 2, lambda length: length - 1)


@models("numpy.", "insert")
def _insert(given: Given) -> Layout:
    place, values = given.of(given.value(1, "obj")), given.of(given.value(2, "values"))
    require(place.rank == 0 and values.rank in (0, 1) and given.value(3, "axis") is None)
    return _along(given, 3, lambda length: length + values.size)


@models("numpy.", "diff")
def _differences(given: Given) -> Layout:
    source = given.subject
    require(len(given.operands) == 1 and not given.keywords and source.rank)
    require(is_at_least(source.dims[-1], 1))
    found = source.shaped(*source.dims[:-1], source.dims[-1] - 1)
    return found.computed(source.dtype)._replace(form="array")


@models("numpy.", "tile")
def _tile(given: Given) -> Layout:
    source, times = given.subject, given.shape(1, "reps")
    require(source.rank is not None and times.rank is not None)
    rank = max(len(source.dims), len(times.dims))
    pairs = zip(
        algebra.at_least(source, rank).dims, algebra.at_least(times, rank).dims, strict=True
    )
    return source.shaped(*(one * other for one, other in pairs))._replace(form="array")


@models("numpy.", "pad")
def _pad(given: Given) -> Layout:
    source, widths = given.subject, given.value(1, "pad_width")
    require(source.rank == 1 and isinstance(widths, Items) and given.of(widths)[:2] == ((2,), None))
    assert isinstance(widths, Items)
    require(widths.exact)
    length = total([*source.dims, *map(recipes.size_of, widths.items)])
    return Layout((length,), None, source.dtype, "array")


@models("", recipes.ITEM)
def _indexed(given: Given) -> Layout:
    owner, key = given.operands
    source = given.subject
    if isinstance(owner, Unknown) and owner.member in ("iloc", "loc") and owner.whole:
        # A slice by labels takes in its end.
        require(owner.member == "iloc")
        source = given.of(owner.whole)
    if _is_column_list(key):
        return _columns(owner, source, key)
    parts = key.items if isinstance(key, Items) and key.form == "tuple" else (key,)
    is_table = source.form is None and getattr(owner, "member", None) != "iloc"
    require(not (isinstance(key, Items) and key.form == "tuple") or key.exact)
    try:
        found = _selected(given, source, parts)
    except algebra.NotKnown:
        require(source.form in ("array", "tensor"))
        return algebra.unshaped(source)
    # What is not known to be an array may be a dict or a table, which take numbers as labels.
    require(not is_table or _is_slice(parts[0]) or source.rank == 1 or source.dtype is not None)
    found = found.computed(source.dtype)._replace(fraction_of=source.fraction_of)
    if source.form == "array":
        is_view = any(isinstance(each, Const) and each.value is ... for each in parts)
        return found._replace(form="array") if is_view else algebra.as_result(found)
    return found._replace(form="tensor" if source.form == "tensor" else None)


def _is_slice(key: Value) -> bool:
    return isinstance(key, Items) and key.form == containers.SLICE


def _is_column_list(key: Value) -> bool:
    is_list = isinstance(key, Items) and key.form == "list" and key.count is not None
    return isinstance(key, Items) and is_list and bool(key.items) and all(map(string, key.items))


def _columns(owner: Value, source: Layout, key: Value) -> Layout:
    """Those of a table of pandas, or of one of its rows."""
    assert isinstance(key, Items) and key.count is not None
    recipe = owner.recipe if isinstance(owner, Unknown) else None
    if recipe and recipe.name == recipes.ITEM and _is_slice(recipe.operands[1]):
        return Layout((source.first, key.count))
    return Layout((), key.count * some_length(), length=key.count)


def _selected(given: Given, source: Layout, parts: Sequence[Value]) -> Layout:
    left: list[Dim] = list(source.dims or ([source.first] if source.rank is None else []))
    rest = source.rest if source.dims or source.rank == 0 else some_length()
    dims: list[Dim] = []
    taking = [p for p in parts if not (isinstance(p, Const) and p.value in (None, ...))]
    for part in parts:
        if is_none(part):
            require(len(taking) > 0 or source.dims or source.rank == 0)
            dims.append(1)
        elif isinstance(part, Const) and part.value is ...:
            require(source.rank is not None and len(taking) <= len(source.dims))
            skipped = len(source.dims) - len(taking)
            dims, left = dims + left[:skipped], left[skipped:]
        else:
            require(left or rest is not None)
            length, rest = (left.pop(0), rest) if left else (some_length(), some_length())
            if isinstance(part, Items) and _is_slice(part):
                dims.append(recipes.sliced(length, part.items))
                continue
            index = given.of(part)
            if index.rank == 1 and len(parts) == 1 and dtypes.is_whole(index.dtype):
                require(source.form in ("array", "tensor"))
                dims.append(some_length() if index.dtype == "bool" else index.dims[0])
                continue
            require(index.rank == 0 and index.dtype != "bool")
            at = integer(part)
            require(at is None or not isinstance(length, int) or -length <= at < length)
    return source.shaped(*dims, *left, rest=rest)
