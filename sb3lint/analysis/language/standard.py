"""The built-in and standard-library functions that carry values along."""

from __future__ import annotations

import copy
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sb3lint.analysis.choices import transform
from sb3lint.analysis.language import (
    attributes,
    conditions,
    containers,
    escapes,
    imports,
    inspection,
    operators,
)
from sb3lint.analysis.libraries import results
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import (
    HOLE,
    NONE,
    Arguments,
    Class,
    Const,
    Count,
    Entries,
    Entry,
    Env,
    External,
    Instance,
    Items,
    Method,
    Mutable,
    Partial,
    Super,
    Text,
    Unknown,
    Value,
    VecEnv,
    integer,
    number,
    pattern,
    string,
    tick,
)

Model = Callable[[Machine, Arguments, Site], Value]

FUNCTIONS: dict[str, Model] = {}
HARMLESS = ("builtins.", "logging.", "math.", "matplotlib.", "os.", "pprint.", "time.", "warnings.")
"""Functions that neither keep nor drive what they are given."""
LOGGING_METHODS = frozenset({"debug", "error", "info", "record", "warning"})

_RECORD = "collections.namedtuple.instance"
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")


def _models(*names: str) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        FUNCTIONS.update((name if "." in name else f"builtins.{name}", model) for name in names)
        return model

    return register


def _first(arguments: Arguments) -> Value:
    return arguments.first() or Unknown()


@_models("isinstance")
def _isinstance(m: Machine, arguments: Arguments, site: Site) -> Value:
    return inspection.is_instance(m, _first(arguments), arguments.at(1) or Unknown(), site)


@_models("hasattr")
def _hasattr(m: Machine, arguments: Arguments, site: Site) -> Value:
    name = string(arguments.at(1))
    if name is None:
        return escapes.opaque_result(arguments, "is computed at run time", site)
    return inspection.has_attribute(m, _first(arguments), name, site)


@_models("getattr")
def _getattr(m: Machine, arguments: Arguments, site: Site) -> Value:
    owner, name, default = _first(arguments), string(arguments.at(1)), arguments.at(2)
    if name is None:
        return escapes.opaque_result(arguments, "is an attribute chosen at run time", site)
    if default is None or isinstance(owner, Unknown):
        return m.attribute(owner, name, site)
    present = conditions.test_of(m, inspection.has_attribute(m, owner, name, site), site)
    return present.choose(
        m, lambda found: m.attribute(m.store.live(owner), name, site) if found else default
    )


@_models("setattr")
def _setattr(m: Machine, arguments: Arguments, site: Site) -> Value:
    name = string(arguments.at(1))
    if name is None:
        return escapes.opaque_call(m, arguments, "", site)
    attributes.write(m, _first(arguments), name, arguments.at(2) or Unknown(), site)
    return NONE


FUNCTIONS["builtins.len"] = lambda m, given, site: inspection.length(m, _first(given), site)
FUNCTIONS["builtins.type"] = lambda m, given, site: inspection.type_of(m, _first(given), site)
FUNCTIONS["builtins.callable"] = lambda m, given, _: inspection.is_callable(m, _first(given))
FUNCTIONS["builtins.bool"] = lambda m, given, site: conditions.as_boolean(m, _first(given), site)
FUNCTIONS["typing.cast"] = lambda _, given, __: given.at(1) or Unknown()


@_models("super")
def _super(m: Machine, arguments: Arguments, site: Site) -> Value:
    function = site.frame.function
    after = arguments.at(0) or (function.owner if function else None)
    receiver = arguments.at(1) or site.frame.receiver
    if isinstance(after, Class) and isinstance(receiver, Instance | Class):
        return Super(receiver, after)
    return Unknown("is a base class that is not known", site)


def _conversion(convert: type[int] | type[float]) -> Model:
    def model(m: Machine, arguments: Arguments, site: Site) -> Value:
        def apply(value: Value) -> Value:
            if isinstance(value, Const):
                with suppress(TypeError, ValueError, OverflowError):
                    return Const(convert(value.value), site)
            return results.as_number(m, value, site)

        return transform(_first(arguments), apply)

    return model


FUNCTIONS["builtins.int"] = _conversion(int)
FUNCTIONS["builtins.float"] = _conversion(float)


@_models("any", "all", "sum")
def _reduce(m: Machine, arguments: Arguments, site: Site) -> Value:
    return results.reduced(m, _first(arguments), site)


def _extreme(pick: Callable[[list[float]], float]) -> Model:
    def model(m: Machine, arguments: Arguments, site: Site) -> Value:
        numbers = [n for n in map(number, arguments.values()) if n is not None]
        if len(numbers) == len(arguments.positional) > 1:
            return Const(pick(numbers), site)
        if len(arguments.positional) == 1:
            return results.reduced(m, _first(arguments), site)
        return conditions.computed_from(arguments.values())

    return model


FUNCTIONS["builtins.max"] = _extreme(max)
FUNCTIONS["builtins.min"] = _extreme(min)


@_models("range", "tqdm.trange", "tqdm.auto.trange", "tqdm.notebook.trange")
def _range(m: Machine, arguments: Arguments, site: Site) -> Value:
    bounds = [integer(entry.value) for entry in arguments.positional]
    start = 0 if len(bounds) == 1 else bounds[0] if bounds else None
    stride = bounds[2] if len(bounds) == 3 else 1
    length = None
    with suppress(TypeError, ValueError, OverflowError):
        length = len(range(*bounds))  # type: ignore[arg-type]
    if start is None or stride is None or stride < 0:
        return Items("range", (Unknown("changes in a loop"),), length, site)
    return Items("range", (Const(start, site), Count(start + stride))[:length], length, site)


@_models("itertools.count")
def _count(m: Machine, arguments: Arguments, site: Site) -> Value:
    start = integer(arguments.first()) or 0
    return Items("endless", (Const(start, site), Count(start + 1)), None, site)


@_models("enumerate")
def _enumerate(m: Machine, arguments: Arguments, site: Site) -> Value:
    inner = containers.elements(m, _first(arguments), site)
    start = integer(arguments.at(1) or arguments.get("start") or Const(0))
    samples = inner.items if inner.exact else ((inner.items or (Unknown(),)) * 2)[:2]

    def position(index: int) -> Value:
        if start is None:
            return Unknown()
        return Const(start + index) if inner.exact or index == 0 else Count(start + index)

    def pair(index: int, sample: Value) -> Items:
        vague = isinstance(sample, Const) and not inner.exact
        return Items("tuple", (position(index), Unknown() if vague else sample), 2)

    pairs = tuple(pair(index, sample) for index, sample in enumerate(samples))
    return Items("enumerate", pairs, inner.length if inner.exact or inner.length != 2 else None)


@_models("zip")
def _zip(m: Machine, arguments: Arguments, site: Site) -> Value:
    columns = [containers.elements(m, entry.value, site) for entry in arguments.positional]
    if not columns or arguments.open:
        return Unknown()
    exact = all(column.exact and column.form != "range" for column in columns)
    rows = zip(*(c.items if exact else c.items[-1:] or (Unknown(),) for c in columns), strict=False)
    items = tuple(Items("tuple", row, len(row)) for row in rows)
    return Items("iterator", items, len(items) if exact else None, site)


@_models("list")
def _list(m: Machine, arguments: Arguments, site: Site) -> Value:
    if not arguments.positional:
        return m.new_list([], 0, site)
    inner = containers.elements(m, _first(arguments), site)
    if inner.form == "range":
        return m.new_list([Count(0)], None if inner.length == 1 else inner.length, site)
    return m.new_list(inner.items, inner.length, site)


@_models("tuple")
def _tuple(m: Machine, arguments: Arguments, site: Site) -> Value:
    inner = containers.elements(m, _first(arguments), site)
    exact = inner.exact and inner.form != "range"
    return (
        Items("tuple", inner.items, inner.length, site)
        if exact
        else conditions.computed_from(inner.items)
    )


@_models("sorted", "reversed")
def _reordered(m: Machine, arguments: Arguments, site: Site) -> Value:
    inner = containers.elements(m, _first(arguments), site)
    return m.new_list(inner.items, inner.length if inner.length == 1 else None, site)


@_models("dict", "collections.OrderedDict")
def _dict(m: Machine, arguments: Arguments, site: Site) -> Value:
    entries: dict[object, Entry] = {}
    more = [containers.merge_into(entries, m.content(e.value)) for e in arguments.positional]
    entries.update(arguments.keywords)
    return Mutable(Entries(entries, arguments.open or any(more), site))


@_models("contextlib.closing", "tqdm.tqdm", "tqdm.auto.tqdm", "tqdm.notebook.tqdm")
def _same(m: Machine, arguments: Arguments, site: Site) -> Value:
    return arguments.at(0) or Unknown()


@_models("functools.partial")
def _partial(m: Machine, arguments: Arguments, site: Site) -> Value:
    rest = Arguments(arguments.positional[1:], arguments.keywords, arguments.open)
    return Partial(_first(arguments), rest, site)


@_models("dataclasses.field")
def _field(m: Machine, arguments: Arguments, site: Site) -> Value:
    factory = arguments.get("default_factory")
    return Method(factory, "default_factory") if factory else arguments.get("default") or Unknown()


@_models("types.SimpleNamespace", "argparse.Namespace")
def _namespace(m: Machine, arguments: Arguments, site: Site) -> Value:
    namespace = Instance(site, None)
    namespace.slots.update((name, entry.value) for name, entry in arguments.keywords.items())
    return namespace


@_models("collections.namedtuple")
def _named_tuple(m: Machine, arguments: Arguments, site: Site) -> Value:
    return Partial(External(_RECORD, None), Arguments(arguments.positional[1:2]), site)


@_models(_RECORD)
def _record(m: Machine, arguments: Arguments, site: Site) -> Value:
    listed = m.content(_first(arguments))
    text = " ".join(map(pattern, listed.items)) if isinstance(listed, Items) else pattern(listed)
    given = Arguments(arguments.positional[1:], arguments.keywords)
    return _namespace(m, given.named(text.replace(",", " ").split()), site)


@_models("enum.auto")
def _auto(m: Machine, arguments: Arguments, site: Site) -> Value:
    return Const(site.node, site)


@_models("threading.Thread", "multiprocessing.Process")
def _concurrently(m: Machine, arguments: Arguments, site: Site) -> Value:
    given = m.content(arguments.get("args") or Items("tuple", (), 0))
    if (target := arguments.get("target")) and isinstance(given, Items) and given.exact:
        passed = Arguments.of(site, *given.items)
        passed.open = not arguments.lacks("kwargs")
        with m.aside():
            m.call(target, passed, m.site(site.node))
    return escapes.opaque_call(m, arguments, "is a thread or a process", site)


@_models("copy.copy", "copy.deepcopy")
def _copy(m: Machine, arguments: Arguments, site: Site) -> Value:
    def duplicate(value: Value) -> Value:
        if isinstance(value, Items | Entries) and getattr(value, "form", "") != "tuple":
            return Mutable(value)
        return _clone(value) if isinstance(value, Instance) else value

    return transform(m.content(_first(arguments)), duplicate)


def _clone(instance: Instance) -> Instance:
    twin = copy.copy(instance)
    twin.serial = tick()
    twin.slots = {k: v for k, v in instance.slots.items() if k not in ("#episode", "#latest")}
    if isinstance(twin, Env | VecEnv) and twin.inner is not None:
        twin.inner = _clone(twin.inner)  # type: ignore[assignment]
    if isinstance(twin, VecEnv):
        twin.members = tuple(_clone(v) if isinstance(v, Env) else v for v in twin.members)
    return twin


@_models("exit", "quit", "sys.exit", "os._exit")
def _exit(m: Machine, arguments: Arguments, site: Site) -> Value:
    m.note_cut(len(site.context.passes))
    m.alive = False
    return NONE


@_models("os.path.join", "pathlib.Path", "pathlib.PurePath")
def _join(m: Machine, arguments: Arguments, site: Site) -> Value:
    parts = [pattern(entry.value) for entry in arguments.positional]
    return operators.text("/".join([*parts, HOLE] if arguments.open else parts) or ".", site)


@_models("str", "os.fspath", "os.path.abspath", "os.path.realpath", "os.path.normpath")
def _str(m: Machine, arguments: Arguments, site: Site) -> Value:
    value = _first(arguments)
    if isinstance(value, Const | Text):
        return operators.text(pattern(value), site)
    return (
        value.part("str")
        if isinstance(value, Unknown)
        else escapes.opaque_result(arguments, "", site)
    )


@_models("os.path.dirname")
def _dirname(m: Machine, arguments: Arguments, site: Site) -> Value:
    path = string(arguments.first())
    return Text(HOLE) if path is None else Const(posixpath.dirname(posixpath.normpath(path)), site)


@_models("sys.path.append", "sys.path.insert", "site.addsitedir")
def _extend_path(m: Machine, arguments: Arguments, site: Site) -> Value:
    module = site.frame.module
    if arguments.positional and (added := string(arguments.positional[-1].value)):
        # A relative entry depends on the working directory: the script's folder, or the root.
        bases = (module.path.parent, m.project.root)
        found = (Path(posixpath.normpath((base / added).as_posix())) for base in bases)
        module.search_path += tuple(dict.fromkeys(found))
    return NONE


@_models("importlib.import_module")
def _import_module(m: Machine, arguments: Arguments, site: Site) -> Value:
    name = string(arguments.first())
    if not name or name.startswith("."):
        return Unknown("is a module chosen at run time", site)
    return imports.find(m, name, site.frame.module) or imports.external(m, name, site)


def text_method(receiver: Const | Text, name: str, arguments: Arguments, site: Site) -> Value:
    """A method of a string, or of a path."""
    own = pattern(receiver)
    given = [string(entry.value) for entry in arguments.positional]
    if name in ("resolve", "absolute", "expanduser", "as_posix"):
        return receiver
    if name == "joinpath":
        return operators.text("/".join([own, *map(pattern, arguments.values())]), site)
    if name == "format":
        return operators.text(_PLACEHOLDER.sub(HOLE, own), site)
    pure = name in ("lower", "upper", "strip", "startswith", "endswith", "replace")
    if pure and isinstance(receiver, Const) and None not in given:
        with suppress(TypeError):
            return Const(getattr(own, name)(*given), site)
    return conditions.computed_from([receiver])
