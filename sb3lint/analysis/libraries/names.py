"""The RL libraries' dotted names, and which of them a release no longer has."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Named
from sb3lint.analysis.libraries import installed
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import External, Value
from sb3lint.knowledge import symbols
from sb3lint.knowledge.history import REMOVED_NAMES
from sb3lint.knowledge.schema import Removal
from sb3lint.knowledge.symbols import LIBRARIES
from sb3lint.project.versions import Versions


def removal(name: str, versions: Versions) -> tuple[str, Removal] | None:
    """The longest part of a dotted name that the project's libraries no longer have."""
    version = versions.gymnasium if name.startswith("gymnasium") else versions.sb3
    while name:
        if name in REMOVED_NAMES:
            gone = REMOVED_NAMES[name]
            return (name, gone) if version.version >= gone.since else None
        name = name.rpartition(".")[0]
    return None


def external(m: Machine, name: str, site: Site, origin: Site) -> Value:
    symbol = symbols.lookup(name) or installed.class_named(m, name)
    if name.partition(".")[0] in LIBRARIES:
        m.emit(Named(site, name))
        if gone := removal(name, m.versions):
            m.raises("AttributeError" if isinstance(site.node, cst.Attribute) else "ImportError")
            old, successor = gone[0], gone[1].successor
            if successor:
                symbol = symbols.lookup(successor + name[len(old) :]) or symbol
    return External(name, symbol, origin)


def starred(module: External, name: str) -> Value | None:
    dotted = f"{module.name}.{name}"
    symbol = symbols.lookup(dotted)
    return External(dotted, symbol, module.origin) if symbol or dotted in symbols.MODULES else None
