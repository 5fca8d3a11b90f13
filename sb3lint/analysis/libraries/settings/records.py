"""Namespaces and OmegaConf's configs: dicts whose entries are attributes too."""

from __future__ import annotations

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Arguments, Method
from sb3lint.analysis.domain.core import (
    FALSE,
    Const,
    Entries,
    Mutable,
    Record,
    Unknown,
    options,
    string,
    truth_value,
)
from sb3lint.analysis.domain.program import External, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import containers

_MAX_DEPTH = 6
_METHODS = frozenset({"copy", "get", "items", "keys", "pop", "setdefault", "update", "values"})


def attribute(m: Machine, record: Record, name: str, site: Site) -> Value:
    if name == "__dict__":
        return record
    # A namespace stands for its own `vars()` too.
    content = m.content(record)
    is_entry = not record.is_mapping and isinstance(content, Entries) and name in content.entries
    if name in _METHODS and not is_entry:
        return Method(record, name)
    return containers.item(m, record, Const(name), site)


def built_in(m: Machine, name: str, record: Record, given: Arguments, site: Site) -> Value | None:
    """A function of Python's own, with a record as its first argument."""
    key = given.at(1)
    if name == "builtins.vars":
        return record
    if name == "builtins.getattr" and key is not None:
        rest = Arguments(given.positional[1:])
        return transform(key, lambda one: _get(m, record, rest.replacing(key, one), site))
    if name == "builtins.setattr" and key is not None:
        containers.store_item(m, record, key, given.at(2) or Unknown(), site)
        return Const(None)
    if name == "builtins.hasattr":
        return transform(m.content(record), lambda content: _has(content, string(key)))
    if name == "builtins.isinstance":
        is_dict = isinstance(key, External) and key.name == "builtins.dict"
        return FALSE if is_dict and record.is_mapping else Unknown()
    if name in ("copy.copy", "copy.deepcopy"):
        return copied(m, record, is_deep=name == "copy.deepcopy")
    return None


def _get(m: Machine, record: Record, given: Arguments, site: Site) -> Value:
    return containers.method(m, record, "get", given, site)


def _has(content: Value, name: str | None) -> Value:
    if isinstance(content, Entries) and name and (name in content.entries or not content.open):
        return truth_value(name in content.entries)
    return Unknown()


def copied(m: Machine, record: Record, *, is_deep: bool) -> Value:
    return rebuilt(m, record, record.is_mapping) if is_deep else _like(m, record)


def _like(m: Machine, record: Record) -> Value:
    def duplicate(content: Value) -> Value:
        return Record(content, record.is_mapping) if isinstance(content, Entries) else content

    return transform(m.content(record), duplicate)


def rebuilt(m: Machine, value: Value, is_mapping: bool | None, depth: int = 0) -> Value:
    """A deep copy whose dicts are records, or with None plain dicts."""

    def rebuild(content: Value) -> Value:
        if not isinstance(content, Entries):
            return content
        entries = {
            key: entry._replace(value=rebuilt(m, entry.value, inner, depth + 1))
            for key, entry in content.entries.items()
        }
        twin = Entries(entries, content.open, content.origin)
        return Mutable(twin) if is_mapping is None else Record(twin, is_mapping)

    inner = is_mapping or None
    has_dicts = any(isinstance(each, Entries) for each in options(m.content(value)))
    if depth > _MAX_DEPTH:
        return Unknown("is nested too deeply")
    return transform(m.content(value), rebuild) if has_dicts else value


def merged(m: Machine, base: Value, other: Value, depth: int = 0) -> Value:
    """As `OmegaConf.merge` gives it."""
    old, new = m.content(base), m.content(other)
    if not isinstance(new, Entries):
        return other if depth else Unknown("is merged with something that is not known")
    if not isinstance(old, Entries) or new.open or depth > _MAX_DEPTH:
        return other if isinstance(old, Const) else Unknown("is merged with something unknown")
    entries = dict(old.entries)
    for key, entry in new.entries.items():
        before = entries.get(key)
        value = merged(m, before.value, entry.value, depth + 1) if before else entry.value
        entries[key] = entry._replace(value=value)
    return Record(Entries(entries, old.open, old.origin), is_mapping=True)
