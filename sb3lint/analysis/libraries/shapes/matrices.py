"""Products and diagonals of vectors and matrices, and the parts of complex numbers."""

from __future__ import annotations

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.sizes import differ
from sb3lint.analysis.libraries.shapes import algebra, dtypes
from sb3lint.analysis.libraries.shapes.algebra import require
from sb3lint.analysis.libraries.shapes.deriving import Given, models


def _operands(given: Given, count: int) -> list[Layout]:
    require(len(given.operands) == count and not given.keywords)
    found = [given.of(each) for each in given.operands]
    require(all(each.form != "tensor" for each in found))
    require(not given.is_method or found[0].form == "array")
    return found


def _result(shape: Layout, *operands: Layout) -> Layout:
    dtype = dtypes.common(each.dtype for each in operands)
    # What is not known to be an array may be a table of pandas, and give one.
    is_numpy = all(each.form is not None for each in operands)
    found = shape._replace(dtype=dtype if dtypes.is_float(dtype) else None, form="array")
    return algebra.as_result(found) if is_numpy else found._replace(form=None)


@models("", "MatrixMultiply")
@models("numpy.", "matmul")
@models("numpy. .", "dot")
def _product(given: Given) -> Layout:
    left, right = _operands(given, 2)
    require(left.rank in (1, 2) and right.rank in (1, 2))
    require(not differ(left.dims[-1], right.dims[0]))
    return _result(Layout((*left.dims[:-1], *right.dims[1:])), left, right)


@models("numpy.", "outer")
def _outer(given: Given) -> Layout:
    left, right = _operands(given, 2)
    return _result(Layout((left.size, right.size)), left, right)


@models("numpy.", "cross")
def _cross(given: Given) -> Layout:
    left, right = _operands(given, 2)
    require(left.rank == right.rank == 1 and 3 in (*left.dims, *right.dims))
    return _result(Layout((3,)), left, right)


@models("numpy.", "diag")
def _diagonal(given: Given) -> Layout:
    (source,) = _operands(given, 1)
    if source.rank == 1:
        return _result(Layout(source.dims * 2), source)
    require(source.rank == 2 and source.dims[0] == source.dims[1])
    return _result(Layout(source.dims[:1]), source)


@models("numpy.", "trace")
def _trace(given: Given) -> Layout:
    (source,) = _operands(given, 1)
    require(source.rank == 2)
    return _result(Layout(()), source)


@models("numpy.", "angle")
@models("numpy. .", "conj conjugate imag real")
def _part(given: Given) -> Layout:
    (source,) = _operands(given, 1)
    is_array = source.dims and source.form is not None
    return source.computed(None)._replace(form="array" if is_array else None)
