"""Partials, records, copies, threads and the like."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Arguments, Instance, Method, Partial
from sb3lint.analysis.domain.core import (
    NONE,
    Const,
    Entries,
    Entry,
    Items,
    Mutable,
    Unknown,
    pattern,
)
from sb3lint.analysis.domain.program import External, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import (
    havoc,
)
from sb3lint.analysis.python.standard.table import FUNCTIONS, first, models

_MAX_NESTING = 4
_RECORD = "collections.namedtuple.instance"


FUNCTIONS["typing.cast"] = lambda _, given, __: given.at(1) or Unknown()


@models("contextlib.closing", "tqdm.tqdm", "tqdm.auto.tqdm", "tqdm.notebook.tqdm")
def _same(m: Machine, arguments: Arguments, site: Site) -> Value:
    return arguments.at(0) or Unknown()


@models("functools.partial")
def _partial(m: Machine, arguments: Arguments, site: Site) -> Value:
    rest = Arguments(arguments.positional[1:], arguments.keywords, arguments.open)
    return Partial(first(arguments), rest, site)


@models("dataclasses.field")
def _field(m: Machine, arguments: Arguments, site: Site) -> Value:
    factory = arguments.get("default_factory")
    return Method(factory, "default_factory") if factory else arguments.get("default") or Unknown()


@models("dataclasses.asdict")
def _as_dict(m: Machine, arguments: Arguments, site: Site) -> Value:
    def convert(value: Value, depth: int) -> Value:
        cls = value.cls if isinstance(value, Instance) else None
        if not (isinstance(value, Instance) and cls and cls.is_record):
            return value if depth else Unknown("comes from a dataclass that is not known", site)
        if depth > _MAX_NESTING or cls.opaque:
            return Unknown("comes from a dataclass that is not known", site)
        entries = {
            name: Entry(convert(m.get(value, name) or Unknown(), depth + 1), at)
            for each in reversed(cls.mro)
            for name, at in each.fields.items()
            if each.is_record and not _is_pseudo_field(at)
        }
        return Mutable(Entries(entries, False, site))

    return convert(first(arguments), 0) if arguments.lacks("dict_factory") else Unknown()


def _is_pseudo_field(at: Site) -> bool:
    hint = at.node.annotation.annotation if isinstance(at.node, cst.AnnAssign) else None
    named = syntax.dotted(hint.value if isinstance(hint, cst.Subscript) else hint) or ""
    return named.endswith(("ClassVar", "InitVar", "KW_ONLY"))


@models("types.SimpleNamespace", "argparse.Namespace")
def _namespace(m: Machine, arguments: Arguments, site: Site) -> Value:
    namespace = Instance(site, None)
    namespace.slots.update((name, entry.value) for name, entry in arguments.keywords.items())
    return namespace


@models("collections.namedtuple")
def _named_tuple(m: Machine, arguments: Arguments, site: Site) -> Value:
    return Partial(External(_RECORD, None), Arguments(arguments.positional[1:2]), site)


@models(_RECORD)
def _record(m: Machine, arguments: Arguments, site: Site) -> Value:
    listed = m.content(first(arguments))
    text = " ".join(map(pattern, listed.items)) if isinstance(listed, Items) else pattern(listed)
    given = Arguments(arguments.positional[1:], arguments.keywords)
    return _namespace(m, given.named(text.replace(",", " ").split()), site)


@models("enum.auto")
def _auto(m: Machine, arguments: Arguments, site: Site) -> Value:
    return Const(site.node, site)


@models("threading.Thread", "multiprocessing.Process")
def _concurrently(m: Machine, arguments: Arguments, site: Site) -> Value:
    given = m.content(arguments.get("args") or Items("tuple", (), 0))
    if (target := arguments.get("target")) and isinstance(given, Items) and given.exact:
        passed = Arguments.of(site, *given.items)
        passed.open = not arguments.lacks("kwargs")
        with m.aside():
            m.call(target, passed, m.site(site.node))
    return havoc.opaque_call(m, arguments, "is a thread or a process", site, by="threading")


@models("copy.copy", "copy.deepcopy")
def _copy(m: Machine, arguments: Arguments, site: Site) -> Value:
    def duplicate(value: Value) -> Value:
        if isinstance(value, Items | Entries) and getattr(value, "form", "") != "tuple":
            return Mutable(value)
        return value.clone() if isinstance(value, Instance) else value

    return transform(m.content(first(arguments)), duplicate)


@models("exit", "quit", "sys.exit", "os._exit")
def _exit(m: Machine, arguments: Arguments, site: Site) -> Value:
    m.note_cut(len(site.context.passes))
    m.alive = False
    return NONE
