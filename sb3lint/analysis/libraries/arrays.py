"""NumPy and torch, as far as they make arrays, add batch axes or draw random numbers."""

from __future__ import annotations

from sb3lint.analysis.choices import transform
from sb3lint.analysis.language import havoc, operators
from sb3lint.analysis.libraries import goals, results
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import (
    Action,
    Arguments,
    Array,
    Batch,
    Bundle,
    Flags,
    Generator,
    Items,
    Observation,
    Unknown,
    Value,
    integer,
    number,
    options,
)

_CONVERSIONS = frozenset({"array", "asarray", "ascontiguousarray", "copy", "float32"})
_TENSORS = frozenset({"FloatTensor", "Tensor", "as_tensor", "from_numpy", "tensor"})
_RESHAPING = frozenset({"clip", "expand_dims", "ravel", "reshape", "squeeze", "transpose"})
_JOINING = frozenset({"concatenate", "vstack"})
_MAKING = frozenset(
    {"append", "empty", "eye", "full", "hstack", "nan_to_num", "ones", "stack", "zeros_like"}
)
_REDUCING = frozenset({"all", "any", "count_nonzero", "max", "sum"})
_RESHAPING_METHODS = frozenset({"astype", "flatten", "ravel", "reshape", "to_numpy"})
_GENERATORS = ("default_rng", "Generator", "Random", "RandomState")


def function(m: Machine, dotted: str, arguments: Arguments, site: Site) -> Value | None:
    module, _, name = dotted.rpartition(".")
    if module in ("random", "numpy.random"):
        return _random(m, name, site)
    if isinstance(batch := arguments.first(), Batch) and module.startswith("numpy"):
        return goals.applied(batch, name, arguments, 1)
    if module not in ("numpy", "torch"):
        return None
    first = m.frozen(arguments.first() or Unknown())
    if name in _CONVERSIONS | _TENSORS | _RESHAPING:
        m.use(first, "array", site)
        return transform(first, lambda value: _converted(name, value, arguments, site))
    if name in _REDUCING:
        return results.reduced(m, first, site)
    if name in ("logical_or", "logical_and"):
        operator = "BitOr" if name == "logical_or" else "BitAnd"
        return operators.binary(m, operator, first, arguments.at(1) or Unknown(), site)
    if name in ("full", "ones"):
        filled = Array()
        filled.shape = (
            tuple(map(integer, first.items)) if isinstance(first, Items) and first.exact else None
        )
        filled.numbers = (number(arguments.at(1)),) if name == "full" else (1,)
        return filled
    if name == "zeros":
        return _zeros(first, site)
    if name in _JOINING and isinstance(first, Items) and arguments.lacks("axis"):
        return _joined(first)
    for value in arguments.values():
        m.use(value, "other", site)
    result = havoc.opaque_result(arguments, "is computed at run time", site)
    return Array() if name in _MAKING | _JOINING and not result.about else result


def _random(m: Machine, name: str, site: Site) -> Value:
    if name in _GENERATORS:
        return Generator()
    if not name.endswith(("seed", "state")):
        m.draws.append(site)
    return Unknown("is random", site)


def _converted(name: str, value: Value, arguments: Arguments, site: Site) -> Value:
    if isinstance(value, Bundle):
        value = value.parts[0]
    if name == "expand_dims":
        axis = integer(arguments.at(1) or arguments.get("axis"))
        return with_batch_axis(value, site) if axis == 0 else Array()
    if name in _CONVERSIONS and isinstance(value, Observation | Action | Flags):
        return value
    if name in _CONVERSIONS and isinstance(value, Items) and value.exact and value.length == 1:
        inside = value.items[0]
        if all(isinstance(each, Observation | Action) for each in options(inside)):
            return transform(inside, lambda each: with_batch_axis(each, site))
    array = Array()
    if isinstance(value, Flags) or (isinstance(value, Items) and value.tracked):
        parts = value.items if isinstance(value, Items) else (value,)
        array.about = frozenset(each for each in parts if isinstance(each, Flags))
    if name in _CONVERSIONS and isinstance(value, Items):
        array.source, array.numbers = value, tuple(map(number, value.items))
    return array


def with_batch_axis(value: Value, site: Site) -> Value:
    if isinstance(value, Observation) and value.axes is not None:
        return Observation(value.turn, value.axes + 1, site)
    if isinstance(value, Action) and value.batched is False:
        return Action(site, True, value.space, value.by)
    return Array()


def _zeros(shape: Value, site: Site) -> Array:
    array = Array(origin=site)
    if isinstance(shape, Items) and shape.items and shape.length != 1:
        array.zeros = shape.items[0]
    return array


def _joined(parts: Items) -> Array:
    array = Array()
    if parts.exact and parts.length == 2:
        head, tail = parts.items
        batches = all(isinstance(each, Observation) and each.axes for each in options(head))
        if batches and isinstance(tail, Array) and tail.zeros is not None:
            array.zeros, array.padding, array.origin = Unknown(), head, tail.origin
    return array


def method(receiver: Observation | Action, name: str, site: Site) -> Value:
    if name in ("copy", "astype"):
        return receiver
    if isinstance(receiver, Action):
        return Action(site, False, receiver.space, receiver.by) if name == "item" else Unknown()
    return Array() if name in _RESHAPING_METHODS else Unknown()


def method_of_unknown(m: Machine, callee: Unknown, name: str, site: Site) -> Value | None:
    if isinstance(callee.whole, Generator):
        return _random(m, name, site)
    if name in _RESHAPING_METHODS or (name == "copy" and isinstance(callee.whole, Array)):
        array = Array()
        array.about = callee.about
        return array
    return None
