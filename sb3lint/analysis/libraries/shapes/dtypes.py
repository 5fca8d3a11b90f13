"""NumPy's types by name. Where NumPy 1 and NumPy 2 promote differently, the type is not known."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.values import External, Value, string

_BITS = {
    "bool": 1,
    **{f"{kind}{bits}": bits for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
    **{f"float{bits}": bits for bits in (16, 32, 64)},
}
_ALIASES = {
    "bool_": "bool",
    "double": "float64",
    "float": "float64",
    "float_": "float64",
    "int": "int64",
    "int_": "int64",
    "single": "float32",
}
NAMES = (*_BITS, *_ALIASES)


def named(value: Value | None) -> str | None:
    """The type that a `dtype` argument means."""
    is_class = isinstance(value, External) and value.name.startswith(("numpy.", "builtins."))
    name = (
        value.name.rpartition(".")[2] if isinstance(value, External) and is_class else string(value)
    )
    return canonical(name)


def canonical(name: str | None) -> str | None:
    return name if name in _BITS else _ALIASES.get(name or "")


def is_float(dtype: str | None) -> bool:
    return dtype is not None and dtype.startswith("float")


def is_whole(dtype: str | None) -> bool:
    return dtype is not None and not is_float(dtype)


def promoted(one: str | None, other: str | None) -> str | None:
    if "float64" in (one, other):
        return "float64"
    if one is None or other is None:
        return None
    if one == other or "bool" in (one, other):
        return other if one == "bool" else one
    low, high = sorted((one, other), key=lambda name: "uif".index(name[0]))
    if low[0] == high[0]:
        return max(low, high, key=_BITS.__getitem__)
    bits = max(_BITS[high], 2 * _BITS[low])
    return "float64" if bits > 64 else f"{high.rstrip('0123456789')}{bits}"


def common(dtypes: Iterable[str | None]) -> str | None:
    weakest: str | None = "bool"
    return reduce(promoted, dtypes, weakest)


def can_cast(source: str, target: str) -> bool:
    return promoted(source, target) == target


def of_operands(left: Layout, right: Layout) -> str | None:
    """Of a sum, a product or the like."""
    if "tensor" in (left.form, right.form):
        return None
    result = promoted(left.dtype, right.dtype)
    if left.form == right.form == "number":
        return "int64" if result == "bool" else result
    weak, strong = sorted((left, right), key=lambda each: (each.form != "number", each.rank != 0))
    if weak.rank != 0 or result == strong.dtype:
        return result
    if weak.form == "number" and strong.dims and is_float(strong.dtype):
        return strong.dtype
    is_new_kind = is_float(weak.dtype) and is_whole(strong.dtype)
    both_scalars = weak.form == strong.form == "scalar"
    return result if both_scalars or (is_new_kind and weak.dtype == "float64") else None


def as_float(dtype: str | None) -> str | None:
    """Of a function such as `sqrt`."""
    return promoted(dtype, "float16")
