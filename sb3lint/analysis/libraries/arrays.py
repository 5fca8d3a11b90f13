"""Which calls of NumPy and torch make arrays, add batch axes or draw random numbers."""

from __future__ import annotations

import math

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.events import Draw
from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.libraries import goals
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import havoc, operators
from sb3lint.analysis.python.standard import built_in
from sb3lint.analysis.values import (
    NONE,
    Action,
    Arguments,
    Array,
    Batch,
    Bundle,
    Const,
    External,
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
_OF_ONE_ARRAY = _CONVERSIONS | _TENSORS | _RESHAPING
_JOINING = frozenset({"concatenate", "vstack"})
_MAKING = frozenset(
    {"append", "empty", "eye", "full", "hstack", "nan_to_num", "ones", "stack", "zeros_like"}
    | {"arange", "full_like", "identity", "linspace", "ones_like", "tile"}
)
_REDUCING = frozenset({"all", "any", "count_nonzero", "max", "sum"})
_RESHAPING_METHODS = frozenset({"astype", "flatten", "ravel", "reshape", "to_numpy"})
_GENERATORS = ("default_rng", "Generator", "Random", "RandomState")


_CONSTANTS = {
    "numpy.inf": Const(math.inf),
    "numpy.Inf": Const(math.inf),
    "numpy.pi": Const(math.pi),
    "numpy.newaxis": NONE,
}


class Arrays(Library):
    packages = frozenset({"numpy", "torch"})

    def __init__(self, m: Machine) -> None:
        self._m = m

    def external(self, name: str, site: Site, origin: Site) -> Value | None:
        return _CONSTANTS.get(name)

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        if isinstance(callee, External):
            return function(self._m, callee.name, arguments, site)
        if isinstance(callee, Unknown) and isinstance(callee.member, str):
            return method_of_unknown(self._m, callee, callee.member, site)
        return None

    def unary(self, operator: str, value: Value, site: Site) -> Value | None:
        if not isinstance(value, Array):
            return None
        negated = Array()
        if value.numbers and operator == "Minus":
            negated.numbers = tuple(each and -each for each in value.numbers)
        return negated

    def on_store_item(self, owner: Value, key: Value, value: Value, site: Site) -> None:
        store_in_array(owner, key, value)


def function(m: Machine, dotted: str, arguments: Arguments, site: Site) -> Value | None:
    module, _, name = dotted.rpartition(".")
    if module in ("random", "numpy.random"):
        return _random(m, module, name, site)
    if isinstance(batch := arguments.first(), Batch) and module.startswith("numpy"):
        return goals.applied(batch, name, arguments, 1)
    if module not in ("numpy", "torch"):
        return None
    first = m.frozen(arguments.first() or Unknown())
    if name in _OF_ONE_ARRAY:
        m.use(first, "array", site)
        return transform(first, lambda value: _converted(name, value, arguments, site))
    if name in _REDUCING:
        return built_in.reduced(m, first)
    if name in ("logical_or", "logical_and"):
        operator = "BitOr" if name == "logical_or" else "BitAnd"
        return operators.binary(m, operator, first, arguments.at(1) or Unknown(), site)
    if name in ("full", "ones"):
        filled = Array()
        filled.numbers = (number(arguments.at(1)),) if name == "full" else (1,)
        return filled
    if name == "zeros":
        return _zeros(first, site)
    if name in _JOINING and isinstance(first, Items) and arguments.lacks("axis"):
        return _joined(first)
    for value in arguments.values():
        m.use(value, "other", site)
    result = havoc.opaque_result(arguments, "is computed at run time", site)
    return Array() if (name in _MAKING or name in _JOINING) and not result.about else result


def _random(m: Machine, module: str | None, name: str, site: Site) -> Value:
    if name in _GENERATORS:
        return Generator()
    if not name.endswith(("seed", "state")):
        m.draws.append(Draw(site, module))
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
        array.numbers = tuple(map(number, value.items))
    return array


def with_batch_axis(value: Value, site: Site) -> Value:
    if isinstance(value, Observation) and value.axes is not None:
        return Observation(value.turn, value.axes + 1, site)
    if isinstance(value, Action) and value.batched is False:
        return Action(site, True, value.space, value.by)
    return Array()


def _zeros(shape: Value, site: Site) -> Array:
    array = Array(origin=site)
    array.numbers = (0,)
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
        return _random(m, None, name, site)
    if name in _RESHAPING_METHODS or (name == "copy" and isinstance(callee.whole, Array)):
        array = Array()
        array.about = callee.about
        return array
    return None


def store_in_array(array: Value, key: Value, value: Value) -> None:
    """`array[key] = value`."""
    if isinstance(array, Array):
        array.numbers = None
    if isinstance(array, Array) and array.zeros is not None:
        first = key.items[0] if isinstance(key, Items) and key.form == "tuple" else key
        if integer(first) == 0 and any(isinstance(v, Observation) for v in options(value)):
            array.padding = value
        else:
            array.zeros = array.padding = None
