"""Reading and binding variables."""

from __future__ import annotations

import builtins

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.choices import transform
from sb3lint.analysis.language import imports
from sb3lint.analysis.libraries import episodes, presumed, results
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import (
    FALSE,
    NONE,
    TRUE,
    Bundle,
    Choice,
    Const,
    Entries,
    External,
    Imported,
    Instance,
    Items,
    Model,
    Module,
    Mutable,
    Result,
    Scope,
    Unknown,
    Value,
    options,
    tick,
)
from sb3lint.doubts import Doubt
from sb3lint.knowledge import symbols

KEYWORDS = {"None": NONE, "True": TRUE, "False": FALSE}
_BUILTINS = {
    name: External(f"builtins.{name}", None) for name in (*dir(builtins), "exit", "quit", "display")
}
_OTHER_TRAINERS = ("ray", "tianshou", "skrl", "torchrl", "tf_agents", "d3rlpy", "rl_games")
"""They have classes named `PPO` or `Monitor` of their own."""
_PASTED_MODULES = {"gym": "gymnasium", "gymnasium": "gymnasium", "np": "numpy"}


def read(m: Machine, name: str, site: Site) -> Value:
    scope: Scope | None = site.context.scope
    while scope is not None:
        value: Value | None = scope.slots.get(name)
        if value is not None:
            break
        scope = scope.parent
    else:
        return _unbound(m, name, site)
    if any(option.is_overflow for option in options(value)):
        m.hit_bound(site, f"`{name}` has too many possible values")
    if isinstance(value, Imported | Choice):
        value = transform(m.store.live(value), lambda option: imports.resolve(m, option))
    elif value.tracked:
        value = m.store.live(value)
    if isinstance(value, Const | Choice | Mutable) or value.tracked:
        value = _unless_changed_unseen(m, scope, name, value, site)
        if value.tracked:
            episodes.note_read(m, value, site)
    return value


def _unless_changed_unseen(m: Machine, scope: Scope, name: str, value: Value, site: Site) -> Value:
    """A variable that other functions can reach may not hold what this path left in it."""
    if scope.serial < m.detached and (
        len(scope.history.get(name, ())) > 1 or isinstance(value, Result | Bundle)
    ):
        results.note_shown(m, [value], site)
        return Unknown(f"`{name}` holds different things while the program runs", value.origin)
    if scope.serial < m.detached and isinstance(value, Model) and _is_dead_code(m, site):
        # Notebooks keep such functions for the algorithms that they have commented out.
        return presumed.model(value.origin)
    if m.masked and any(_age(option) < m.masked for option in options(value) if option.tracked):
        return Unknown("was made for the other setting of a switch", value.origin)
    if isinstance(value, Const) and (scope.parent is None or scope.captured):
        keyword = "global" if scope.parent is None else "nonlocal"
        if name in syntax.declared(site.document, keyword):
            return Unknown(f"`{name}` is changed by a function", value.origin)
    return value


def _is_dead_code(m: Machine, site: Site) -> bool:
    *_, entry = site.stack()
    node = entry.node
    return isinstance(node, cst.FunctionDef) and not syntax.is_named(m.main.source, node.name.value)


def _age(value: Value) -> int:
    made = value.turn if isinstance(value, Result) else value
    return getattr(made, "serial", 0) or (0 if isinstance(value, Items | Entries) else tick())


def _unbound(m: Machine, name: str, site: Site) -> Value:
    module = site.frame.module
    if name == "__name__":
        return m.module_name if module is m.main else Const(module.path.stem)
    if name == "__file__":
        return Const(module.path.as_posix())
    found = imports.from_stars(m, module, name, site) or _BUILTINS.get(name)
    if found is None:
        key = (module, name)
        if key not in m.memo:
            m.memo[key] = _pasted(m, module, name, site) or Unknown(f"nothing binds `{name}` here")
        found = m.memo[key]
    return found


def _pasted(m: Machine, module: Module, name: str, site: Site) -> Value | None:
    """A library name in a fragment that was pasted without its imports."""
    symbol = symbols.bare_name(name)
    if symbol is None and name not in _PASTED_MODULES:
        return None
    used = syntax.names(module.source, None)
    imported = {dotted.partition(".")[0] for _, dotted in used.imports}
    if module.stars or name in used.bound or not imported.isdisjoint(_OTHER_TRAINERS):
        return None
    if name != "np":
        m.doubts |= {Doubt.UNIMPORTED}
    if symbol is not None:
        return External(f"{symbol.module}.{symbol.name}", symbol)
    old_gym = name == "gym" and m.versions.sb3.version < (2,)
    return External("gym" if old_gym else _PASTED_MODULES[name], None)


def bind(m: Machine, name: str, value: Value, site: Site) -> None:
    scope = m.context.scope
    scope = scope.redirects.get(name, scope)
    m.store.set(scope, name, value)
    if value.tracked:
        for option in options(value):
            if isinstance(option, Instance):
                m.objects_bound += scope.captured
                scope.history.setdefault(name, set()).add(type(option))
        if name != "_":
            episodes.note_stored(value, site)


def declare(m: Machine, name: str, *, is_global: bool) -> None:
    """`global name` or `nonlocal name`."""
    scope = m.context.scope
    home = m.context.frame.module.scope if is_global else scope.parent
    while not is_global and home is not None and name not in home.slots:
        home = home.parent
    if home is not None:
        scope.redirects = {**scope.redirects, name: home}
