"""Reading and writing attributes."""

from __future__ import annotations

import posixpath

import libcst as cst

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Arguments, Instance, Method, Super
from sb3lint.analysis.domain.core import (
    HOLE,
    Choice,
    Const,
    Items,
    Mutable,
    Record,
    Text,
    Unknown,
    is_text,
    options,
    string,
)
from sb3lint.analysis.domain.program import Class, External, Module, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, containers, havoc, imports, recipes

_MAX_PARENTS = 8


def _is_from_a_local(site: Site) -> bool:
    """Then another call may bring an env to the place where this one has a module."""
    root = site.node
    while type(root) is cst.Attribute:
        root = root.value
    is_local = type(root) is cst.Name and root.value in site.context.scope.slots
    return is_local and site.frame.function is not None


def read(m: Machine, owner: Value, name: str, site: Site) -> Value:
    if not isinstance(owner, (External, Module)) or _is_from_a_local(site):
        m.see(site, owner)
    if name in ("__dict__", "__setattr__"):
        havoc.open_up(m, owner, site)
    if type(owner) is Choice:
        return _read_each(m, owner, name, site)
    return _read(m, owner, name, site)


def _read_each(m: Machine, owner: Choice, name: str, site: Site) -> Value:
    # An error that a handler catches ends the path of that alternative alone.
    over = m.each if owner.tracked and site.context.handlers else transform
    is_mixed = owner.tracked and len({each.kind for each in options(owner)}) > 1

    def read_from(option: Value) -> Value:
        found = _read(m, option, name, site)
        if is_mixed and isinstance(option, Instance) and type(found) is Unknown:
            # Code that takes several kinds of env tells them apart by such attributes.
            found.about |= {option}
        return found

    return over(owner, read_from)


def _read(m: Machine, owner: Value, name: str, site: Site) -> Value:
    if (known := m.libraries.attribute(owner, name, site)) is not None:
        return known
    if isinstance(owner, Instance):
        return classes.attribute(m, owner, name, site)
    if is_text(owner):
        return _of_text(owner, name, site)
    if isinstance(owner, Unknown):
        return m.get(owner, name) or owner.part(name)
    if isinstance(owner, External):
        if owner.symbol is not None:
            return Method(owner, name) if name != "__name__" else Const(owner.symbol.name)
        return imports.external(m, f"{owner.name}.{name}", site, owner.origin)
    if isinstance(owner, Module):
        return imports.member(m, owner, name, site)
    if isinstance(owner, Mutable):
        return Method(owner, name)
    if isinstance(owner, Super):
        return classes.inherited(m, owner, name, site)
    return classes.class_member(m, owner, name) if isinstance(owner, Class) else Unknown()


def _of_text(owner: Value, name: str, site: Site) -> Value:
    """Paths are kept as their strings."""
    path = string(owner)
    if name == "parent":
        return Text(HOLE) if path is None else Const(posixpath.dirname(path), site)
    if name == "parents" and path is not None:
        parents = [path := posixpath.dirname(path) for _ in range(_MAX_PARENTS)]
        return Items("tuple", tuple(Const(each, site) for each in parents), _MAX_PARENTS)
    return Method(owner, name) if name not in ("name", "stem", "suffix") else Text(HOLE)


def write(m: Machine, owner: Value, name: str, value: Value, site: Site) -> None:
    if not isinstance(owner, (External, Module)) or _is_from_a_local(site):
        m.see(site, owner)

    def write_to(target: Value) -> Value:
        _write(m, target, name, m.store.live(value), site)
        return value

    m.each(owner, write_to)


def _write(m: Machine, owner: Value, name: str, value: Value, site: Site) -> None:
    if name == "__class__":
        havoc.havoc(m, [owner], site)
    elif isinstance(owner, Instance):
        found = owner.cls.method(name) if owner.cls else None
        if found is not None and found.setter is not None:
            m.call(Method(owner, name, found.setter), Arguments.of(site, value), site)
        else:
            m.libraries.on_write(owner, name, value, site)
            m.store.set(owner, name, value)
            if owner.cls and not owner.tracked and owner.cls.find("__setattr__"):
                havoc.havoc(m, [value], site)
    elif isinstance(owner, Record):
        containers.store_item(m, owner, Const(name), value, site)
    elif isinstance(owner, External):
        m.patched.add(name)
    elif isinstance(owner, Module | Class):
        if isinstance(owner, Module):
            m.load(owner)
        m.store.set(owner.scope, name, value)
    elif isinstance(owner, Unknown) and any(isinstance(v, Instance) for v in options(value)):
        m.store.set(owner, name, value)
    elif isinstance(owner, Unknown):
        havoc.forget_aliases(m, owner)
        # Unseen code shares the object, so a plain value in it may change at any time.
        m.store.set(owner, name, Unknown(owner.why, owner.origin))
        havoc.havoc(m, [value], site, may_change=False)
        if name == "shape":
            recipes.note_change(m, owner, resizes=True)
    elif not owner.tracked:
        m.libraries.on_store_item(owner, Const(name), value, site)
