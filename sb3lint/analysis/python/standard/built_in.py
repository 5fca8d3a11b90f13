"""The built-in functions."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Arguments, Instance, Super
from sb3lint.analysis.domain.core import (
    NONE,
    Choice,
    Const,
    Count,
    Entries,
    Entry,
    Items,
    Mutable,
    Unknown,
    integer,
    number,
    options,
    string,
)
from sb3lint.analysis.domain.program import Class, External, Module, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import (
    attributes,
    conditions,
    containers,
    counting,
    havoc,
    inspection,
    recipes,
)
from sb3lint.analysis.python.standard.table import FUNCTIONS, Behaviour, first, models


@models("isinstance")
def _isinstance(m: Machine, arguments: Arguments, site: Site) -> Value:
    return inspection.is_instance(m, first(arguments), arguments.at(1) or Unknown(), site)


@models("issubclass")
def _issubclass(m: Machine, arguments: Arguments, site: Site) -> Value:
    if instance := inspection.typed(m, first(arguments)):
        return inspection.is_instance(m, instance, arguments.at(1) or Unknown(), site)
    return havoc.opaque_result(arguments, "is computed at run time", site)


@models("hasattr")
def _hasattr(m: Machine, arguments: Arguments, site: Site) -> Value:
    name = string(arguments.at(1))
    if name is None:
        return havoc.opaque_result(arguments, "is computed at run time", site)
    return inspection.has_attribute(m, first(arguments), name, site)


@models("getattr")
def _getattr(m: Machine, arguments: Arguments, site: Site) -> Value:
    owner, name, default = first(arguments), string(arguments.at(1)), arguments.at(2)
    if isinstance(owner, External | Module) and isinstance(names := arguments.at(1), Choice):
        return m.each_argument(names, arguments, lambda each: _getattr(m, each, site))
    if name is None:
        for each in options(owner):
            havoc.expose_members(m, each)
        return havoc.opaque_result(arguments, "is an attribute chosen at run time", site)
    if default is None or isinstance(owner, Unknown):
        return m.attribute(owner, name, site)
    present = conditions.test_of(m, inspection.has_attribute(m, owner, name, site), site)
    return present.choose(
        m, lambda found: m.attribute(m.store.live(owner), name, site) if found else default
    )


@models("vars")
def _vars(m: Machine, arguments: Arguments, site: Site) -> Value:
    havoc.open_up(m, first(arguments), site)
    return havoc.opaque_result(arguments, "is looked up at run time", site)


@models("next")
def _next(m: Machine, arguments: Arguments, site: Site) -> Value:
    """How far an iterator has got is not kept, so its items must all be alike."""
    source = first(arguments)
    is_known = isinstance(source, Items) and source.items and len(arguments.positional) == 1
    if isinstance(source, Items) and is_known and len(set(source.items)) == 1 and source.tracked:
        return source.items[0]
    return havoc.opaque_result(arguments, "is the next item of an iterator", site)


@models("setattr", "builtins.object.__setattr__")
def _setattr(m: Machine, arguments: Arguments, site: Site) -> Value:
    name = string(arguments.at(1))
    if name is None:
        return havoc.opaque_call(m, arguments, "", site)
    attributes.write(m, first(arguments), name, arguments.at(2) or Unknown(), site)
    return NONE


FUNCTIONS["builtins.len"] = lambda m, given, site: inspection.length(m, first(given), site)


@models("type")
def _type(m: Machine, arguments: Arguments, site: Site) -> Value:
    if len(arguments.positional) > 1:
        return havoc.opaque_call(m, arguments, "is a class made at run time", site)
    return inspection.type_of(m, first(arguments), site)


FUNCTIONS["builtins.callable"] = lambda m, given, _: inspection.is_callable(m, first(given))


FUNCTIONS["builtins.bool"] = lambda m, given, site: conditions.as_boolean(m, first(given), site)


@models("super")
def _super(m: Machine, arguments: Arguments, site: Site) -> Value:
    function = site.frame.function
    after = arguments.at(0) or (function.owner if function else None)
    receiver = arguments.at(1) or site.frame.receiver
    if isinstance(after, Class) and isinstance(receiver, Instance | Class):
        return Super(receiver, after)
    return Unknown("is a base class that is not known", site)


def _conversion(convert: type[int] | type[float]) -> Behaviour:
    def model(m: Machine, arguments: Arguments, site: Site) -> Value:
        def apply(value: Value) -> Value:
            if isinstance(value, Const):
                with suppress(TypeError, ValueError, OverflowError):
                    return Const(convert(value.value), site)
            m.use(value, "number", site)
            return m.libraries.as_number(value, site) or conditions.computed_from([value])

        return transform(first(arguments), apply)

    return model


FUNCTIONS["builtins.int"] = _conversion(int)


FUNCTIONS["builtins.float"] = _conversion(float)


def reduced(m: Machine, value: Value) -> Value:
    """`any(value)`, `all(value)`, `sum(value)` and the like."""

    def reduce(option: Value) -> Value:
        inside = option.items if isinstance(option, Items) else (option,)
        return m.libraries.reduced(inside) or conditions.computed_from(inside)

    return transform(m.content(value), reduce)


@models("any", "all", "sum")
def _reduce(m: Machine, arguments: Arguments, site: Site) -> Value:
    return reduced(m, first(arguments))


def _extreme(pick: Callable[[list[float]], float]) -> Behaviour:
    def model(m: Machine, arguments: Arguments, site: Site) -> Value:
        numbers = [n for n in map(number, arguments.values()) if n is not None]
        if len(numbers) == len(arguments.positional) > 1:
            return Const(pick(numbers), site)
        if len(arguments.positional) == 1:
            return reduced(m, first(arguments))
        return conditions.computed_from(arguments.values())

    return model


FUNCTIONS["builtins.max"] = _extreme(max)


FUNCTIONS["builtins.min"] = _extreme(min)


@models("range", "tqdm.trange", "tqdm.auto.trange", "tqdm.notebook.trange")
def _range(m: Machine, arguments: Arguments, site: Site) -> Value:
    bounds = [integer(entry.value) for entry in arguments.positional]
    start = 0 if len(bounds) == 1 else bounds[0] if bounds else None
    stride = bounds[2] if len(bounds) == 3 else 1
    length = None
    with suppress(TypeError, ValueError, OverflowError):
        length = len(range(*bounds))  # type: ignore[arg-type]
    if start is None or stride is None or stride < 0:
        found = Items("range", (Unknown("changes in a loop"),), length, site)
    else:
        found = Items("range", (Const(start, site), Count(start + stride))[:length], length, site)
    if length is None and len(bounds) in (1, 2) and not arguments.open:
        *lower, upper = (recipes.size_of(entry.value) for entry in arguments.positional)
        found.counting(upper - sum(lower))
    return found


@models("itertools.count")
def _count(m: Machine, arguments: Arguments, site: Site) -> Value:
    start = integer(arguments.first()) or 0
    return Items("endless", (Const(start, site), Count(start + 1)), None, site)


@models("enumerate")
def _enumerate(m: Machine, arguments: Arguments, site: Site) -> Value:
    inner = containers.elements(m, first(arguments), site)
    start = integer(arguments.at(1) or arguments.get("start") or Const(0))
    inner = counting.blurred(m, inner)
    samples = inner.items if inner.exact else ((inner.items or (Unknown(),)) * 2)[:2]

    def position(index: int) -> Value:
        if start is None:
            return Unknown()
        return Const(start + index) if inner.exact or index == 0 else Count(start + index)

    def pair(index: int, sample: Value) -> Items:
        vague = isinstance(sample, Const) and not inner.exact
        return Items("tuple", (position(index), Unknown() if vague else sample), 2)

    pairs = tuple(pair(index, sample) for index, sample in enumerate(samples))
    length = inner.length if inner.exact or inner.length != 2 else None
    return Items("enumerate", pairs, length).counting(inner.count)


@models("zip")
def _zip(m: Machine, arguments: Arguments, site: Site) -> Value:
    columns = [containers.elements(m, entry.value, site) for entry in arguments.positional]
    if not columns or arguments.open:
        return Unknown()
    exact = all(column.exact and column.form != "range" for column in columns)
    columns = columns if exact else [counting.blurred(m, each, always=True) for each in columns]
    rows = zip(
        *(c.items if exact or m.thorough else c.items[-1:] or (Unknown(),) for c in columns),
        strict=False,
    )
    items = tuple(Items("tuple", row, len(row)) for row in rows)
    counts = {column.count for column in columns}
    found = Items("iterator", items, len(items) if exact else None, site)
    return found.counting(counts.pop() if len(counts) == 1 else None)


@models("list")
def _list(m: Machine, arguments: Arguments, site: Site) -> Value:
    if not arguments.positional:
        return m.new_list([], 0, site)
    inner = containers.elements(m, first(arguments), site)
    if inner.form == "range":
        return m.new_list([Count(0)], None if inner.length == 1 else inner.length, site)
    return Mutable(Items("list", inner.items, inner.length, site).counting(inner.count))


@models("tuple")
def _tuple(m: Machine, arguments: Arguments, site: Site) -> Value:
    inner = containers.elements(m, first(arguments), site)
    exact = inner.exact and inner.form != "range"
    return (
        Items("tuple", inner.items, inner.length, site)
        if exact
        else conditions.computed_from(inner.items)
    )


@models("sorted", "reversed")
def _reordered(m: Machine, arguments: Arguments, site: Site) -> Value:
    inner = containers.elements(m, first(arguments), site)
    length = inner.length if inner.length == 1 else None
    return Mutable(Items("list", inner.items, length, site).counting(inner.count))


@models("dict", "collections.OrderedDict")
def _dict(m: Machine, arguments: Arguments, site: Site) -> Value:
    entries: dict[object, Entry] = {}
    more = [containers.merge_into(entries, m.content(e.value)) for e in arguments.positional]
    entries.update(arguments.keywords)
    return Mutable(Entries(entries, arguments.open or any(more), site))


@models("set")
def _set(m: Machine, arguments: Arguments, site: Site) -> Value:
    return Mutable(Items("set", (), None, site))


@models("collections.Counter", "collections.defaultdict")
def _self_filling_dict(m: Machine, arguments: Arguments, site: Site) -> Value:
    return Mutable(Entries({}, True, site))


@models("eval", "exec", "globals")
def _reflect(m: Machine, arguments: Arguments, site: Site) -> Value:
    havoc.expose_members(m, site.frame.module)
    return havoc.opaque_result(arguments, "is looked up at run time", site)
