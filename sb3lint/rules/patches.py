"""Files that reach into another module and change it. The analysis runs imports only on demand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.run import Analysis
from sb3lint.knowledge.bystanders import is_bystander
from sb3lint.knowledge.symbols import LIBRARIES
from sb3lint.project.imports import imported_names
from sb3lint.rules import reach
from sb3lint.sources.document import Document

_CHANGING = ("append", "extend", "insert", "pop", "setdefault", "update")
_MAY_PATCH = re.compile(
    rf"^\s*(?!self\b)(\w+)(?:[.\[][^=\n]*=(?!=)|[^\s(]*\.(?:{'|'.join(_CHANGING)})\()"
    r"|\b(?:setattr|patch\.object)\(\s*(\w+)",
    re.MULTILINE,
)


def may_affect(world: Sequence[Analysis]) -> bool:
    """Whether a file that runs along with the first one changes something that this one names."""
    fixed = world[0]
    key = (may_affect, len(world))
    if key not in fixed.notes:
        patched = {name for each in _companions(world) for name in _patched(each, None)}
        users = reach.documents([fixed]) if patched else ()
        fixed.notes[key] = any(syntax.is_named(each, name) for each in users for name in patched)
    return bool(fixed.notes[key])


def _companions(world: Sequence[Analysis]) -> list[Document]:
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
def _patched(document: Document, _: None) -> set[str]:
    """The names in `a.b.c = ...`, `a.b[k] = ...` and the like, where `a` is imported."""
    roots = {name for found in _MAY_PATCH.findall(document.code) for name in found if name}
    if not any(re.search(rf"\bimport\b[\w\s,.(]*\b{name}\b", document.code) for name in roots):
        return set()
    imported = set(_imported(document))
    paths = ((syntax.dotted(each) or "").split(".") for each in _changed(document))
    return {name for path in paths if path[0] in imported for name in path[-2:]}


def _imported(document: Document) -> Iterator[str]:
    """The names that it takes from the project, from an RL library or from an unknown package."""
    for node in syntax.nodes_of(document, None):
        if isinstance(node, cst.ImportAlias):
            statement = document.parent(node)
            is_from = isinstance(statement, cst.ImportFrom)
            source = syntax.dotted(getattr(statement, "module", None) if is_from else node.name)
            package = "" if getattr(statement, "relative", ()) else (source or "").partition(".")[0]
            if package in LIBRARIES or not is_bystander(package):
                yield node.evaluated_alias or node.evaluated_name.partition(".")[0]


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
