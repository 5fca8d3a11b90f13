"""SB706 for modules and the names in them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Named
from sb3lint.analysis.run import Analysis
from sb3lint.findings import Fix
from sb3lint.fixes import importing
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge import surface, symbols
from sb3lint.rules.base import Report
from sb3lint.rules.versions import additions, offered, removals

_PACKAGES = (*surface.SB3_PACKAGES, "gymnasium")


class _Gap(NamedTuple):
    module: str
    name: str
    when: str
    """Empty if no release has it."""
    is_module: bool
    """The code needs a module of this name."""


def reports(analysis: Analysis) -> Iterator[Report]:
    found: dict[tuple[cst.CSTNode, _Gap], list[Named]] = {}
    for event in analysis.events(Named):
        gap = _gap(analysis, event)
        if gap and not removals.covers(analysis, event.name) and _is_evaluated(event):
            found.setdefault((_statement(event) or event.site.node, gap), []).append(event)
    imported = {gap[:2] for (_, gap), events in found.items() if _statement(events[0])}
    for (node, gap), events in found.items():
        event, statement = events[0], _statement(events[0])
        is_first = gap[:2] not in imported and event.name == f"{gap.module}.{gap.name}"
        if not (statement or is_first) or additions.is_added(analysis, gap.module, gap.name):
            continue
        homes = {each.name: _home(analysis, each.name) for each in events}
        # An attribute can only be followed to a package that is imported already.
        stays = (homes[event.name] or "").partition(".")[0] == gap.module.partition(".")[0]
        doubts = offered.fork_doubts(analysis, gap.module)
        if not (homes[event.name] or gap.when):
            doubts |= offered.private_fork_doubts(analysis, gap.module)
        yield Report(
            event.site.at(node) if gap.is_module else event.site,
            event,
            _message(analysis, gap, homes[event.name]),
            raises="ImportError" if statement else "AttributeError",
            fix=partial(_fix, node, homes) if statement or stays else None,
            doubts=doubts,
        )


def _statement(event: Named) -> cst.CSTNode | None:
    node = event.site.node
    found = event.site.document.parent(node) if isinstance(node, cst.ImportAlias) else node
    return found if isinstance(found, cst.Import | cst.ImportFrom) else None


def _is_evaluated(event: Named) -> bool:
    """Python never runs what is there for type checkers alone."""
    return not any(
        isinstance(node, cst.Annotation)
        or (isinstance(node, cst.If) and (syntax.dotted(node.test) or "").endswith("TYPE_CHECKING"))
        for node in syntax.ancestors(event.site.document, event.site.node)
    )


def _gap(analysis: Analysis, event: Named) -> _Gap | None:
    """The first part of the dotted name that is not there."""
    module, *parts = event.name.split(".")
    if not parts or surface.library_of(module) is None:
        return None
    statement = _statement(event)
    takes_a_name = isinstance(statement, cst.ImportFrom) and statement is not event.site.node
    modules = len(parts) - takes_a_name if statement else 0
    for index, name in enumerate(parts):
        names = surface.names_in(module)
        if names is None or name.startswith("__"):
            return None
        releases, inner = names.get(name, surface.NEVER), f"{module}.{name}"
        if index < modules and symbols.lookup(inner) and surface.names_in(inner) is None:
            releases = surface.NEVER
        if (when := offered.absence(analysis, module, releases)) is not None:
            return _Gap(module, name, when, index < modules)
        module = inner
    return None


def _has(analysis: Analysis, module: str, name: str) -> bool:
    now = offered.version(analysis, module)
    return now is not None and now in (surface.names_in(module) or {}).get(name, surface.NEVER)


def _home(analysis: Analysis, dotted: str) -> str | None:
    """Where the project's releases have a class, function or module of this bare name."""
    package, name = dotted.partition(".")[0], dotted.rpartition(".")[2]
    packages = dict.fromkeys((package, *_PACKAGES))
    known = filter(None, (symbols.by_key(f"{each}.{name}") for each in packages))
    places = [symbol.module for symbol in known]
    submodules = (each.rpartition(".") for each in sorted(surface.modules_of(package), key=len))
    places += [parent for parent, _, last in submodules if last == name]
    return next((f"{each}.{name}" for each in places if _has(analysis, each, name)), None)


def _message(analysis: Analysis, gap: _Gap, home: str | None) -> str:
    if gap.when:
        problem = f"`{gap.module}.{gap.name}` {gap.when}"
    elif gap.is_module:
        problem = f"There is no module `{gap.module}.{gap.name}`"
    else:
        problem = f"`{gap.module}` has no `{gap.name}`"
    if home:
        module, _, name = home.rpartition(".")
        return f"{problem}. `{name}` is in `{module}`"
    near = None if gap.when else _near(analysis, gap)
    return f"{problem}. Did you mean `{near}`?" if near else problem


def _near(analysis: Analysis, gap: _Gap) -> str | None:
    def is_own(dotted: str) -> bool:
        """It is the library's, not something that the module merely imports."""
        return dotted in symbols.MODULES or not (gap.is_module or symbols.lookup(dotted) is None)

    names = surface.names_in(gap.module) or {}
    present = (name for name in names if _has(analysis, gap.module, name))
    return offered.nearest(gap.name, (name for name in present if is_own(f"{gap.module}.{name}")))


def _fix(node: cst.CSTNode, homes: dict[str, str | None], editor: Editor) -> Fix:
    if isinstance(node, cst.Import | cst.ImportFrom):
        return removals.fix_import(node, homes, False, editor)
    [(name, home)] = homes.items()
    require(home)
    importing.retarget_attribute(editor, expect(node, cst.Attribute), name, home or "")
    return editor.fix(f"Use `{home}`", safe=False)
