"""Reading and binding variables."""

from __future__ import annotations

import builtins

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Imported, Instance
from sb3lint.analysis.domain.core import (
    FALSE,
    NONE,
    TRUE,
    Bundle,
    Choice,
    Const,
    Entries,
    Items,
    Mutable,
    Unknown,
    options,
)
from sb3lint.analysis.domain.program import Class, External, Function, Module, Scope, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import imports

_KEYWORDS = {"None": NONE, "True": TRUE, "False": FALSE}
_AS_THEY_ARE = frozenset({Class, External, Function, Instance, Module, Unknown})
_BUILTINS = {
    name: External(f"builtins.{name}", None) for name in (*dir(builtins), "exit", "quit", "display")
}


def read(m: Machine, name: str, node: cst.CSTNode) -> Value:
    scope = m.context.scope.holder(name)
    if scope is None:
        return _KEYWORDS.get(name) or _unbound(m, name, node)
    value: Value = scope.slots[name]
    if value.is_overflow:
        m.hit_bound(m.site(node), f"`{name}` has too many possible values")
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, (Imported, Choice)):
        value = transform(m.store.live(value), lambda option: imports.resolve(m, option))
    elif value.tracked:
        value = m.store.live(value)
    if value.tracked or isinstance(value, (Const, Choice, Mutable)):
        value = _unless_changed_unseen(m, scope, name, value, node)
        if value.tracked:
            m.libraries.on_read(value, m.site(node))
    return value


def _unless_changed_unseen(
    m: Machine, scope: Scope, name: str, value: Value, node: cst.CSTNode
) -> Value:
    """A variable that other functions can reach may not hold what this path left in it."""
    if scope.serial < m.detached and (
        len(scope.history.get(name, ())) > 1 or value.is_transient or isinstance(value, Bundle)
    ):
        m.show([value], m.site(node))
        return Unknown(f"`{name}` holds different things while the program runs", value.origin)
    if scope.serial < m.detached and (other := m.libraries.outer_variable(value, m.site(node))):
        return other
    if m.masked and any(_age(option) < m.masked for option in options(value) if option.tracked):
        m.masked_reads += 1
        return Unknown("was made for the other setting of a switch", value.origin)
    if isinstance(value, Const) and (scope.parent is None or scope.captured):
        keyword = "global" if scope.parent is None else "nonlocal"
        if name in syntax.declared(m.context.frame.module.source, keyword):
            return Unknown(f"`{name}` is changed by a function", value.origin)
    return value


def _age(value: Value) -> int:
    return 0 if isinstance(value, Items | Entries) else value.age


def _unbound(m: Machine, name: str, node: cst.CSTNode) -> Value:
    site = m.site(node)
    module = site.frame.module
    if name == "__name__":
        return m.module_name if module is m.main else Const(module.path.stem)
    if name == "__file__":
        return Const(module.path.as_posix())
    found = imports.from_stars(m, module, name, site) or _BUILTINS.get(name)
    if found is None:
        key = (module, name)
        if key not in m.memo:
            m.memo[key] = m.libraries.unbound(name, site) or Unknown(f"nothing binds `{name}` here")
        found = m.memo[key]
    return found


def bind(m: Machine, name: str, value: Value, site: Site) -> None:
    scope = m.context.scope
    scope = scope.redirects.get(name, scope)
    if scope is m.main.scope and type(value) is Const and m.configuration.is_applied:
        value = m.libraries.switch(name, value, site) or value
    m.store.set(scope, name, value)
    if value.tracked:
        for option in options(value):
            if isinstance(option, Instance):
                m.objects_bound += scope.captured
                scope.history.setdefault(name, set()).add(type(option))
        if name != "_":
            m.libraries.on_store(value, site)


def declare(m: Machine, name: str, *, is_global: bool) -> None:
    """`global name` or `nonlocal name`."""
    scope = m.context.scope
    home = m.context.frame.module.scope if is_global else scope.parent
    if home is not None and not is_global:
        home = home.holder(name)
    if home is not None:
        scope.redirects = {**scope.redirects, name: home}
