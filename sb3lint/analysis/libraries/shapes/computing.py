"""Arithmetic, comparisons and reductions, and values that branches and loops leave."""

from __future__ import annotations

from functools import reduce

from sb3lint.analysis.domain.core import EITHER
from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.libraries.shapes import algebra, dtypes
from sb3lint.analysis.libraries.shapes.algebra import require
from sb3lint.analysis.libraries.shapes.deriving import Given, models
from sb3lint.analysis.python import recipes
from sb3lint.analysis.values import Items

_OPERATORS = "Add Subtract Multiply Divide FloorDivide Modulo Power BitAnd BitOr"
_NUMPY = ("array", "scalar", "tensor")
_LARGEST_BYTE = 255


def _elementwise(*operands: Layout, dtype: str | None) -> Layout:
    shape = reduce(algebra.broadcast, operands).computed(dtype)
    if any(each.form == "tensor" for each in operands):
        return shape._replace(form="tensor", dtype=None)
    if any(each.form is None and each.rank != 0 for each in operands):
        return shape._replace(form=None)
    return algebra.as_result(shape._replace(form="array"))


@models("", _OPERATORS)
def _operator(given: Given) -> Layout:
    left, right = map(given.of, given.operands)
    name = given.name.removeprefix(recipes.IN_PLACE)
    if name in ("Add", "Multiply") and left.form not in _NUMPY and right.form not in _NUMPY:
        # Lists are joined by one and repeated by the other, but not with a fraction.
        is_number = [e.rank == 0 and (name == "Add" or e.dtype == "float64") for e in (left, right)]
        require(any(is_number) or left.rank == right.rank == 0)
    require(
        not (name == "Multiply" and "list" in (left.form, right.form)) or left.rank == right.rank
    )
    dtype = dtypes.of_operands(left, right)
    is_plain = all(dtypes.is_whole(each.dtype) for each in (left, right))
    if name == "Divide" and (is_plain or left.form == right.form == "number"):
        dtype = "float64"
    elif name.startswith("Bit") and left.dtype == right.dtype == "bool":
        dtype = "bool"
    elif name in ("Power", "Divide", "FloorDivide", "Modulo") and not dtypes.is_float(dtype):
        dtype = dtype if name == "FloorDivide" and dtype != "bool" else None
    result = _elementwise(left, right, dtype=dtype)
    if result.rank == 0 and result.form != "tensor" and "scalar" not in (left.form, right.form):
        forms = {left.form, right.form}
        result = result._replace(form="number" if forms == {"number"} else None)
    if name == "Multiply" and 0 in (left.rank, right.rank) and dtypes.is_float(dtype):
        products = frozenset(one * other for one in left.constants for other in right.constants)
        result = result._replace(constants=products)
    is_scaled = name == "Divide" and right.rank == 0 and right.constants == {_LARGEST_BYTE}
    return result._replace(fraction_of="bytes") if is_scaled and not left.constants else result


@models(recipes.IN_PLACE, _OPERATORS)
def _in_place(given: Given) -> Layout:
    left = given.subject
    if left.form in ("array", "tensor"):
        return left.computed(left.dtype)
    result = _operator(given)
    return result if left.rank == 0 else result.computed(None)


@models("", "Minus Plus BitInvert")
def _negated(given: Given) -> Layout:
    source = given.subject
    negates = given.name == "Minus" and not (source.dtype or "u").startswith("u")
    constants = frozenset(-each for each in source.constants if negates)
    return source.computed(source.dtype if source.dtype != "bool" else None)._replace(
        constants=constants
    )


@models("", recipes.COMPARISON)
def _comparison(given: Given) -> Layout:
    left, right = map(given.of, given.operands)
    if left.form == right.form == "number":
        return Layout((), None, "bool", "number")
    is_numpy = left.form in _NUMPY or right.form in _NUMPY
    require(is_numpy or left.rank == right.rank == 0)
    result = _elementwise(left, right, dtype="bool")
    return result if is_numpy else result._replace(form=None)


@models("numpy.", "arccos arcsin arctan cos deg2rad degrees exp log log10 log1p rad2deg radians")
@models("numpy.", "cosh expm1 log2 sin sinh sqrt tan tanh")
def _real_function(given: Given) -> Layout:
    require(len(given.operands) == 1)
    return _elementwise(
        given.subject, dtype=given.dtype(None, dtypes.as_float(given.subject.dtype))
    )


@models("numpy.", "abs absolute around ceil floor nan_to_num rint round sign square")
def _rounding(given: Given) -> Layout:
    # A further operand is the array to write into.
    most = 2 if given.name in ("around", "round") else 1
    require("dtype" not in given.keywords and len(given.operands) <= most)
    source = given.subject
    return _elementwise(source, dtype=source.dtype if dtypes.is_float(source.dtype) else None)


@models("builtins.", "abs")
def _absolute(given: Given) -> Layout:
    source = given.subject
    return source.computed(source.dtype if source.dtype != "bool" else None)


@models("builtins.", "round")
def _round(given: Given) -> Layout:
    return Layout(())


@models("builtins.", "max min")
def _extreme(given: Given) -> Layout:
    require(len(given.operands) > 1 and not given.keywords)
    found = [given.of(each) for each in given.operands]
    require(any(each.rank == 0 for each in found) and not any(each.dims for each in found))
    result = algebra.any_of(found)
    return result.shaped().computed(result.dtype)


@models("numpy.", "isfinite isinf isnan logical_not")
def _test(given: Given) -> Layout:
    require(len(given.operands) == 1 and not given.keywords)
    return _elementwise(given.subject, dtype="bool")


@models("numpy.", "arctan2 divide hypot maximum minimum multiply subtract add")
def _of_two(given: Given) -> Layout:
    require(len(given.operands) == 2 and not given.keywords)
    left, right = map(given.of, given.operands)
    dtype = dtypes.of_operands(left, right)
    return _elementwise(left, right, dtype=dtype if dtypes.is_float(dtype) else None)


@models("numpy. .", "clip")
def _clipped(given: Given) -> Layout:
    source = given.subject
    limits = (given.value(1, "a_min", "min"), given.value(2, "a_max", "max"))
    bounds = [given.of(each) for each in limits if each is not None]
    dtype = source.dtype if dtypes.is_float(source.dtype) else None
    keeps_type = all(dtypes.of_operands(source, each) == dtype for each in bounds)
    result = _elementwise(source, *bounds, dtype=dtype if keeps_type else None)
    return result._replace(fraction_of=source.fraction_of)


@models("numpy.", "where")
def _where(given: Given) -> Layout:
    require(len(given.operands) == 3)
    result = _elementwise(*map(given.of, given.operands), dtype=None)
    return result._replace(form="array")


@models("torch.nn.functional.", "dropout elu gelu leaky_relu normalize silu softplus")
@models("torch. torch.nn.functional. .", "log_softmax relu sigmoid softmax tanh")
@models("torch. .", "abs clamp exp")
def _activation(given: Given) -> Layout:
    others = (*given.operands[1:], *given.keywords.values())
    require(given.subject.form == "tensor")
    require(given.name != "clamp" or all(given.of(each).rank == 0 for each in others))
    return given.subject


@models("numpy. .", "all any argmax argmin max mean min prod std sum var")
@models("numpy.", "amax amin count_nonzero median")
@models("torch.", "mean sum")
def _reduction(given: Given) -> Layout:
    source = given.subject
    # A table of pandas keeps an axis, and the extremes of a tensor come with their places.
    require(not given.is_method or source.form in _NUMPY)
    require(source.form != "tensor" or given.name in ("mean", "sum"))
    require(len(given.operands) <= 2)
    dtype = None
    if given.name in ("all", "any"):
        dtype = "bool"
    elif given.name.startswith("arg"):
        dtype = "int64"
    elif dtypes.is_float(source.dtype) and given.name != "count_nonzero":
        dtype = given.dtype(None, source.dtype)
    result = _reduced(given, source, 1).computed(dtype)
    return result._replace(form=None) if given.name == "count_nonzero" else result


@models("numpy.linalg.", "norm")
def _norm(given: Given) -> Layout:
    require(len(given.operands) <= 3)
    source = given.subject
    require(given.value(1, "ord") is None or given.of(given.value(1, "ord")).rank == 0)
    dtype = "float64" if dtypes.is_whole(source.dtype) else source.dtype
    return _reduced(given, source, 2).computed(dtype)


def _reduced(given: Given, source: Layout, position: int) -> Layout:
    keep = given.flag("keepdims", "keepdim")
    if given.value(position, "axis", "dim") is None:
        require(not keep)
        return algebra.as_result(source.shaped())
    return algebra.as_result(algebra.reduced(source, given.wholes(position, "axis", "dim"), keep))


@models("", EITHER)
def _either(given: Given) -> Layout:
    return algebra.any_of([given.of(each) for each in given.operands])


@models("", recipes.REPEATED)
def _repeated(given: Given) -> Layout:
    *ends, passes = given.operands
    require(not any(isinstance(each, Items) for each in ends))
    found = [given.of(each) for each in ends]
    joined = algebra.any_of(found)
    joined = joined.computed(joined.dtype)
    if joined.rank == 1:
        length = recipes.grown(*(each.dims[0] for each in found), recipes.size_of(passes))
        return joined if length is None else joined.shaped(length)
    return joined
