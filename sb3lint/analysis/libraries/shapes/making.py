"""Operations that make an array or a number, or change its type."""

from __future__ import annotations

from sb3lint.analysis.domain.layouts import Form, Layout, unknown_layout
from sb3lint.analysis.domain.sizes import some_length
from sb3lint.analysis.libraries.shapes import algebra, dtypes
from sb3lint.analysis.libraries.shapes.algebra import require
from sb3lint.analysis.libraries.shapes.deriving import Given, models
from sb3lint.analysis.python import recipes
from sb3lint.analysis.values import External, Items, integer

GENERATOR = "numpy.random.Generator."
"""Before a method of one, whose receiver is left out."""

_FILLINGS = {"zeros": frozenset({0.0}), "ones": frozenset({1.0})}
_SIZE_POSITIONS = {
    **dict.fromkeys(("random", "random_sample", "standard_normal"), 0),
    **dict.fromkeys(("uniform", "normal", "randint", "integers"), 2),
}


def cast(layout: Layout, dtype: str | None, form: Form | None = "array") -> Layout:
    keeps_values = dtypes.is_float(dtype) or (dtype is not None and dtype == layout.dtype)
    return (layout if keeps_values else layout.computed(dtype))._replace(dtype=dtype, form=form)


@models("numpy.", "array asarray asanyarray ascontiguousarray copy")
def _array(given: Given) -> Layout:
    source = given.subject
    if given.name == "ascontiguousarray" or "ndmin" in given.keywords:
        source = algebra.at_least(source, given.whole(None, "ndmin", default=1))
    if given.name == "copy" or given.value(1, "dtype") is None:
        return source._replace(form="array")
    return cast(source, given.dtype(1, None))


@models(".", "astype")
def _astype(given: Given) -> Layout:
    source = given.subject
    form = source.form if source.form in ("array", "scalar") else None
    return cast(source, given.dtype(1, None), form)


@models("numpy.", " ".join(dtypes.NAMES))
def _scalar_type(given: Given) -> Layout:
    return algebra.as_result(cast(given.subject, dtypes.canonical(given.name)))


@models(".", "copy clone contiguous cpu cuda detach to")
def _same(given: Given) -> Layout:
    return given.subject


@models(".", "to_numpy numpy")
def _as_array(given: Given) -> Layout:
    return given.subject.computed(None)._replace(form="array")


@models("torch.", "as_tensor from_numpy tensor")
def _tensor(given: Given) -> Layout:
    return given.subject.computed(None)._replace(form="tensor")


@models("torch.", "FloatTensor LongTensor Tensor")
def _typed_tensor(given: Given) -> Layout:
    """Given numbers, it takes them for lengths."""
    require(len(given.operands) == 1 and given.subject.dims and given.subject.form != "list")
    return _tensor(given)


@models(".", "bool double float half int long")
def _tensor_type(given: Given) -> Layout:
    require(given.subject.form == "tensor")
    return given.subject


@models("numpy. torch.", "empty ones zeros")
def _filled(given: Given) -> Layout:
    shape = given.shape(0, "shape", "size", spread=given.is_torch)
    if given.is_torch:
        return shape._replace(form="tensor")
    constants = _FILLINGS.get(given.name, frozenset())
    return shape._replace(dtype=given.dtype(1, "float64"), form="array", constants=constants)


@models("numpy.", "full")
def _full(given: Given) -> Layout:
    filling = given.of(given.value(1, "fill_value"))
    filled = algebra.blend(given.shape(0, "shape"), [filling], "array")
    return cast(filled, given.dtype(2, filling.dtype))


@models("numpy. torch.", "empty_like full_like ones_like zeros_like")
def _like(given: Given) -> Layout:
    require("shape" not in given.keywords)
    source = given.subject
    dtype = given.dtype(2 if given.name == "full_like" else 1, source.dtype)
    return source.computed(dtype)._replace(form="tensor" if given.is_torch else "array")


@models("numpy.", "eye identity")
def _eye(given: Given) -> Layout:
    require(len(given.operands) == 1 and given.keywords.keys() <= {"dtype"})
    side = recipes.size_of(given.operands[0])
    return Layout((side, side), None, given.dtype(None, "float64"), "array")


@models("numpy.", "arange")
def _arange(given: Given) -> Layout:
    bounds = [each for each in map(integer, given.operands) if each is not None]
    is_known = 0 < len(bounds) == len(given.operands) <= 3 and 0 not in bounds[2:]
    if not is_known or not given.keywords.keys() <= {"dtype"}:
        return Layout((some_length(),), form="array")
    return Layout((len(range(*bounds)),), None, given.dtype(None, "int64"), "array")


@models("numpy.", "linspace")
def _linspace(given: Given) -> Layout:
    require(given.keywords.keys() <= {"num", "endpoint", "dtype"})
    ends = algebra.broadcast(given.of(given.value(0)), given.of(given.value(1)))
    count = given.value(2, "num")
    length = 50 if count is None else recipes.size_of(count)
    return Layout((length, *ends.dims), ends.rest, given.dtype(None, None), "array")


@models(f"numpy.random. {GENERATOR}", "normal random standard_normal uniform")
@models("numpy.random.", "randint random_sample")
@models(GENERATOR, "integers")
def _drawn(given: Given) -> Layout:
    position, is_whole = _SIZE_POSITIONS[given.name], given.name in ("randint", "integers")
    require(len(given.operands) <= position + 1)
    dtype = given.dtype(None, "int64" if is_whole else "float64")
    if given.value(position, "size") is not None:
        shape = given.shape(position, "size")._replace(form="array")
    else:
        shape = Layout(())
        named = (given.value(None, name) for name in ("low", "high", "loc", "scale"))
        for bound in (*given.operands[:position], *filter(None, named)):
            shape = algebra.broadcast(shape, given.of(bound))
        # Whether one number is Python's or NumPy's differs from method to method.
        shape = shape._replace(form="array" if shape.dims else None)
    return shape.computed(dtype)._replace(fraction_of=None if is_whole else "chance")


@models(f"numpy.random. {GENERATOR}", "choice")
def _chosen(given: Given) -> Layout:
    source = given.subject
    require(source.rank in (0, 1) and "axis" not in given.keywords)
    if given.value(1, "size") is not None:
        return given.shape(1, "size")._replace(form="array")
    # One of several objects may have any shape.
    require(source.rank == 0 or source.dtype is not None)
    return Layout(())


@models("numpy.random.", "rand randn")
def _drawn_by_lengths(given: Given) -> Layout:
    dims = tuple(map(recipes.size_of, given.operands))
    return Layout(dims, None, "float64", "array" if dims else "number", fraction_of="chance")


@models("torch.", "rand randn")
def _drawn_tensor(given: Given) -> Layout:
    return given.shape(0, "size", spread=True)._replace(form="tensor")


@models("random.", "gauss random uniform")
def _drawn_number(given: Given) -> Layout:
    bounds = [given.of(each) for each in (*given.operands, *given.keywords.values())]
    require(all(each.rank == 0 for each in bounds))
    if all(each.form == "number" for each in bounds):
        return Layout((), None, "float64", "number", fraction_of="chance")
    return Layout((), fraction_of="chance")


@models("random.", "randint randrange")
@models("math.", "ceil floor")
@models("builtins.", "int len")
def _whole_number(given: Given) -> Layout:
    return Layout((), None, "int64", "number")


@models("math.", "acos asin atan atan2 cos degrees dist exp hypot log radians sin sqrt tan tanh")
def _real_number(given: Given) -> Layout:
    return Layout((), None, "float64", "number")


@models("builtins.", "float")
def _float(given: Given) -> Layout:
    return cast(given.subject.shaped(), "float64", "number")


@models(".", "item")
def _item(given: Given) -> Layout:
    return Layout((), form="number")


@models(".", "tolist")
def _as_python(given: Given) -> Layout:
    source = given.subject
    dtype = "float64" if dtypes.is_float(source.dtype) else None
    return source.computed(dtype)._replace(form="number" if source.rank == 0 else None)


@models("builtins.", "tuple")
def _tuple(given: Given) -> Layout:
    require(given.subject.dims)
    return given.subject._replace(form="list")


@models("cv2.", "resize")
def _resized(given: Given) -> Layout:
    image, size = given.of(given.value(0, "src")), given.value(1, "dsize")
    require(isinstance(size, Items) and size.exact and size.length == 2)
    width, height = given.shape(1, "dsize").dims
    require(width != 0)
    if image.rank == 2 or (image.rank == 3 and isinstance(image.dims[2], int)):
        channels = tuple(each for each in image.dims[2:] if each != 1)
        return Layout((height, width, *channels), None, image.dtype, "array")
    return Layout((height, width), some_length(), image.dtype, "array")


@models("cv2.", "cvtColor")
def _recoloured(given: Given) -> Layout:
    image, code = given.of(given.value(0, "src")), given.value(1, "code")
    name = code.name.removeprefix("cv2.COLOR_") if isinstance(code, External) else ""
    source, _, target = name.partition("2")
    if source not in ("BGR", "BGRA", "RGB", "RGBA") or target not in ("BGR", "GRAY", "RGB"):
        return unknown_layout("array")
    height, width = (*image.dims, some_length(), some_length())[:2]
    return Layout((height, width, *[3] * (target != "GRAY")), None, image.dtype, "array")
