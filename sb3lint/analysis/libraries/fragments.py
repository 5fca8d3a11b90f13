"""Code that was pasted without its imports, or without the lines that set its variables."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Module, Site
from sb3lint.analysis.events import UnsetObservation
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import imports
from sb3lint.analysis.values import Arguments, External, Value
from sb3lint.doubts import Doubt
from sb3lint.knowledge import symbols
from sb3lint.knowledge.algorithms import OTHER_TRAINERS
from sb3lint.project.imports import imported_names

"""They have classes named `PPO` or `Monitor` of their own."""


_PASTED_MODULES = {"gym": "gymnasium", "gymnasium": "gymnasium", "np": "numpy"}


def library_name(m: Machine, name: str, site: Site) -> Value | None:
    module = site.frame.module
    symbol = symbols.bare_name(name)
    if symbol is None and name not in _PASTED_MODULES:
        return None
    used = syntax.names(module.source, None)
    imported = {dotted.partition(".")[0] for _, dotted in used.imports}
    if module.stars or name in used.bound or not imported.isdisjoint(OTHER_TRAINERS):
        return None
    if name != "np":
        doubt = Doubt.UNIMPORTED if _is_fragment(m, module) else Doubt.UNBOUND
        if doubt is Doubt.UNBOUND and not m.configuration.mends_slips:
            return None
        m.doubts |= {doubt}
    if symbol is not None:
        return External(f"{symbol.module}.{symbol.name}", symbol)
    old_gym = name == "gym" and m.versions.sb3.version < (2,)
    return External("gym" if old_gym else _PASTED_MODULES[name], None)


def _is_fragment(m: Machine, module: Module) -> bool:
    """In a part of a project, or a notebook that has run, an unbound name is a slip or is stale."""
    if module is not m.main or module.source.saved_runs:
        return False
    for name in imported_names(module.source.code):
        relative = name.lstrip(".")
        if imports.find(m, relative.partition(".")[0], module, len(name) - len(relative)):
            return False
    return True


def note_unset_observation(m: Machine, arguments: Arguments, site: Site) -> None:
    """The env and the model may be unknown, so this goes by the loop's own calls."""
    entry = next(iter(arguments.positional), None) or arguments.keywords.get("observation")
    read = entry.site.node.value if entry and isinstance(entry.site.node, cst.Arg) else None
    context, document = site.context, site.document
    if not isinstance(read, cst.Name) or context.scope.find(read.value) or site.frame.module.stars:
        return
    if site.loop is None or context.controls[context.passes[-1].controls :]:
        return
    function = site.frame.function
    stepped = [
        env
        for target, env, method in syntax.first_results(document, site.loop.node)
        if method == "step" and target.value == read.value
    ]
    for target, env, method in syntax.first_results(document, function.node if function else None):
        if method == "reset" and env in stepped and context.scope.find(target.value):
            m.emit(UnsetObservation(site.at(read), site.at(target)))
            return
