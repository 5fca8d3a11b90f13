"""Imports: into the project, lazily, or of names outside it."""

from __future__ import annotations

import math
from pathlib import Path

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Imported
from sb3lint.analysis.domain.core import Const, Unknown, on_platform
from sb3lint.analysis.domain.program import External, Module, Site, Value
from sb3lint.analysis.machine import Machine

_NEVER_IN_PROJECT = frozenset({"os", "sys", "time", "typing"})
_CONSTANTS = {"math.inf": Const(math.inf), "math.pi": Const(math.pi)}
_PLATFORM_NAMES = ("__version__", "version", "VERSION", "current_process", "parent_process")


def external(m: Machine, name: str, site: Site, origin: Site | None = None) -> Value:
    """The value of a dotted name outside the project."""
    if name in _CONSTANTS:
        return _CONSTANTS[name]
    if name.endswith(_PLATFORM_NAMES) and name.rpartition(".")[2] in _PLATFORM_NAMES:
        return on_platform(site)
    if m.aliases and (top := name.partition(".")[0]) in m.aliases:
        name = m.aliases[top] + name[len(top) :]
    origin = origin or site
    return m.libraries.external(name, site, origin) or External(name, None, origin)


def module_at(m: Machine, path: Path) -> Module:
    if path not in m.modules:
        m.modules[path] = Module(path, None)
    return m.modules[path]


def find(m: Machine, name: str, importer: Module, level: int = 0) -> Module | None:
    top = name.partition(".")[0]
    if not level and (top in m.libraries.packages or top in _NEVER_IN_PROJECT):
        return None
    extra = tuple(dict.fromkeys((*importer.search_path, *m.main.search_path)))
    path = m.project.find_module(name, importer.path, level, extra)
    return None if path is None else module_at(m, path)


def _submodule(m: Machine, package: Module, name: str) -> Module | None:
    if package.path.suffix == ".py" and package.path.name != "__init__.py":
        return None
    anchor = package.path if package.path.suffix == ".py" else package.path / "__init__.py"
    path = m.project.find_module(name, anchor, 1)
    return None if path is None else module_at(m, path)


def member(m: Machine, module: Module, name: str, site: Site) -> Value:
    """`module.name`."""
    key = ("importing", module, name)
    if key in m.memo:
        return _submodule(m, module, name) or Unknown(f"`{name}` is imported in a circle", site)
    m.memo[key] = True
    m.load(module)
    own = module.scope.slots.get(name)
    if own is None:
        found = _submodule(m, module, name) or from_stars(m, module, name, site)
    else:
        found = transform(m.store.live(own), lambda option: resolve(m, option))
        if isinstance(found, Const) and name in syntax.declared(module.source, "global"):
            found = Unknown(f"`{name}` is changed by a function", site)
    del m.memo[key]
    return found or Unknown(
        f"`{name}` comes from {module.path.name}, which gives no env or model", site
    )


def resolve(m: Machine, value: Value) -> Value:
    if isinstance(value, Imported):
        assert value.origin is not None
        return member(m, value.module, value.name, value.origin)
    return value


def from_stars(m: Machine, module: Module, name: str, site: Site) -> Value | None:
    """What `name` means through the module's star imports, the last one first."""
    key = ("starring", module, name)
    if not module.stars or key in m.memo or name.startswith("_"):
        return None
    m.memo[key] = True
    found = next(filter(None, (_from_star(m, s, name, site) for s in reversed(module.stars))), None)
    del m.memo[key]
    return found


def _from_star(m: Machine, source: Value, name: str, site: Site) -> Value | None:
    if isinstance(source, External):
        return m.libraries.starred(source, name)
    if not isinstance(source, Module):
        return None
    m.load(source)
    if name in source.scope.slots:
        return member(m, source, name, site)
    return from_stars(m, source, name, site)


def import_statement(m: Machine, node: cst.Import) -> list[tuple[str, Value, Site]]:
    """The names that it binds."""
    bindings = []
    importer = m.context.frame.module
    for alias in node.names:
        site = m.site(alias)
        name = syntax.dotted(alias.name) or ""
        top = name.partition(".")[0]
        whole: Value = find(m, name, importer) or external(m, name, site)
        if alias.asname:
            bindings.append((syntax.dotted(alias.asname.name) or "", whole, site))
        elif isinstance(whole, Module):
            bindings.append((top, find(m, top, importer) or Unknown(), site))
        else:
            bindings.append((top, External(top, None, site), site))
    return bindings


def from_statement(m: Machine, node: cst.ImportFrom) -> list[tuple[str, Value, Site]]:
    """The names that it binds."""
    importer = m.context.frame.module
    source_name = syntax.dotted(node.module) or ""
    source = find(m, source_name, importer, len(node.relative))
    if isinstance(node.names, cst.ImportStar):
        importer.stars.append(source or external(m, source_name, m.site(node)))
        return []
    bindings = []
    for alias in node.names:
        site = m.site(alias)
        name = syntax.dotted(alias.name) or ""
        value: Value
        if source is not None:
            value = Imported(source, name, site)
        elif node.relative:
            value = Unknown(f"`{name}` is imported from a module that was not found", site)
        else:
            value = external(m, f"{source_name}.{name}", site)
        bindings.append(
            (syntax.dotted(alias.asname.name if alias.asname else None) or name, value, site)
        )
    return bindings
