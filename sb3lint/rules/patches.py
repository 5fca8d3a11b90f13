"""Files that reach into another module and change it. The analysis runs imports only on demand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Module
from sb3lint.fixes import reach
from sb3lint.knowledge.bystanders import is_bystander
from sb3lint.knowledge.symbols import LIBRARIES
from sb3lint.project.imports import imported_names
from sb3lint.sources.document import Document

_CHANGING = ("append", "extend", "insert", "pop", "setdefault", "update")
_MAY_PATCH = re.compile(
    rf"^\s*(?!self\b)(\w+)(?:[.\[][^=\n]*=(?!=)|[^\s(]*\.(?:{'|'.join(_CHANGING)})\()"
    r"|\b(?:setattr|patch\.object)\(\s*(\w+)",
    re.MULTILINE,
)
_BY_NAME = re.compile(
    r"""(?:\b(?:patch|setattr)\(|(?:\bvars\([\w.]+\)|__dict__|sys\.modules)\[)\s*["']([\w.]+)"""
)


def may_affect(world: Sequence[Analysis]) -> bool:
    """Whether a file that runs along with the first one changes something that this one names."""
    fixed = world[0]
    if _has_unseen_bindings(fixed):
        return True
    key = (may_affect, len(world))
    if key not in fixed.notes:
        patched = {name for each in companions(world) for name, _ in _patched(each, None)}
        # What the file itself does to the project's own objects has been followed.
        patched |= {name for name, is_followed in _patched(fixed.document, None) if not is_followed}
        given_away = _modules_given_away(world)
        users = reach.documents([fixed]) if patched or given_away else ()
        fixed.notes[key] = not given_away.isdisjoint(each.path for each in users) or any(
            syntax.is_named(each, name) for each in users for name in patched
        )
    return bool(fixed.notes[key])


def _has_unseen_bindings(fixed: Analysis) -> bool:
    """Any of its names may be rebound, by `exec` or by a star import that cannot be read."""
    document = fixed.document
    starred = (name[:-2] for name in imported_names(document.code) if name.endswith(".*"))
    foreign = (name for name in starred if name and name[0] != "." and not is_bystander(name))
    return "exec" in syntax.names(document, None).reads or any(
        fixed.project.find_module(name, document.path) is None for name in foreign
    )


def _modules_given_away(world: Sequence[Analysis]) -> set[Path]:
    """Those that are an argument of some call."""
    return {
        value.path
        for each in world
        for node in each.seen
        if isinstance(node, cst.Arg)
        for value in each.values_at(node)
        if isinstance(value, Module)
    }


def companions(world: Sequence[Analysis]) -> list[Document]:
    """The other files of the world, and all that they or the first one import."""
    project = world[0].project
    found = [each.document for each in world]
    paths = {each.path for each in found}
    for document in found:
        for level, name in sorted(_modules(document)):
            path = project.find_module(name, document.path, level)
            if path is not None and path.suffix == ".py" and path not in paths:
                paths.add(path)
                found += filter(None, [project.document(path)])
    return found[1:]


def _modules(document: Document) -> set[tuple[int, str]]:
    """`a.b.c` also runs `a` and `a.b`."""
    return {
        (len(dotted) - len(dotted.lstrip(".")), ".".join(parts[:count]))
        for dotted in imported_names(document.code)
        for parts in [dotted.lstrip(".").split(".")]
        if not is_bystander(dotted)
        for count in range(1, len(parts) + 1)
    }


@syntax.remembered
def _patched(document: Document, _: None) -> set[tuple[str, bool]]:
    """The names in `a.b.c = ...` and the like, where `a` is imported; and if from the project."""
    code = document.code
    found = {(name, False) for path in _BY_NAME.findall(code) for name in path.split(".")[-2:]}
    roots = {name for each in _MAY_PATCH.findall(code) for name in each if name}
    if any(re.search(rf"\bimport\b[\w\s,.(]*\b{name}\b", code) for name in roots):
        packages = dict(_imported(document))
        for root, *rest in ((syntax.dotted(each) or "").split(".") for each in _changed(document)):
            if root in packages and (
                packages[root] in LIBRARIES or not is_bystander(packages[root])
            ):
                found |= {(name, packages[root] not in LIBRARIES) for name in [root, *rest][-2:]}
    return found


def _imported(document: Document) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, and its top package; "" for a relative import."""
    for node in syntax.nodes_of(document, None):
        if isinstance(node, cst.ImportAlias):
            statement = document.parent(node)
            source = statement.module if isinstance(statement, cst.ImportFrom) else node.name
            package = "" if getattr(statement, "relative", ()) else syntax.dotted(source) or ""
            name = node.evaluated_alias or node.evaluated_name
            yield name.partition(".")[0], package.partition(".")[0]


def _changed(document: Document) -> Iterator[cst.BaseExpression]:
    for node in syntax.nodes_of(document, None):
        target = node.target if isinstance(node, cst.AssignTarget | cst.AugAssign) else None
        if isinstance(node, cst.Call) and node.args:
            name = (syntax.dotted(node.func) or "").rpartition(".")[2]
            if name in ("setattr", "object"):
                yield node.args[0].value
            elif name in _CHANGING and isinstance(node.func, cst.Attribute):
                yield _container(node.func.value)
        elif isinstance(target, cst.Attribute | cst.Subscript):
            yield _container(target)


def _container(node: cst.BaseExpression) -> cst.BaseExpression:
    while isinstance(node, cst.Subscript):
        node = node.value
    return node
