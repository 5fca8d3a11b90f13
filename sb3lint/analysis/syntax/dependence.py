"""Which variables take their value from a given one, whatever the order of the code."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

import libcst as cst

from sb3lint.analysis.syntax.memory import remembered
from sb3lint.analysis.syntax.nodes import dotted, nodes_of, parameters, targets_of
from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk

_Flow = tuple[cst.CSTNode, Iterable[str | None]]
"""An expression, and the names that get their value from it."""


@remembered
def dependents(document: Document, name: str) -> frozenset[str]:
    """Dotted names, of any scope, that are computed from `name` or chosen by a test of it."""
    heirs = _heirs(document, None)
    found, pending = {name}, [name]
    while pending:
        new = heirs.get(pending.pop(), set()) - found
        found |= new
        pending += new
    return frozenset(found)


@remembered
def call_results(document: Document, scope: cst.CSTNode | None) -> frozenset[str | None]:
    """The names that are assigned an expression with a call in it."""
    return frozenset(
        _assigned(
            node
            for node in nodes_of(document, scope)
            if isinstance(node, cst.Assign | cst.AnnAssign) and node.value
            if any(isinstance(each, cst.Call) for each in walk(node.value))
        )
    )


@remembered
def _heirs(document: Document, scope: None) -> dict[str, set[str]]:
    nodes = list(nodes_of(document, scope))
    functions = defaultdict(list)
    for node in nodes:
        if isinstance(node, cst.FunctionDef):
            owner = document.parent(document.parent(node) or node)
            is_constructor = node.name.value == "__init__"
            named = owner if is_constructor and isinstance(owner, cst.ClassDef) else node
            functions[named.name.value].append(node)
    heirs: dict[str, set[str]] = defaultdict(set)
    for node in nodes:
        for source, targets in _flows(node, functions):
            names = set(filter(None, targets))
            for read in filter(None, map(dotted, walk(source) if names else ())):
                heirs[read] |= names
    return heirs


def _flows(node: cst.CSTNode, functions: dict[str, list[cst.FunctionDef]]) -> Iterator[_Flow]:
    if isinstance(node, cst.Assign | cst.AnnAssign | cst.AugAssign | cst.NamedExpr) and node.value:
        yield node.value, _assigned([node])
    elif isinstance(node, cst.If):
        yield node.test, _assigned(walk(node))
    elif isinstance(node, cst.Param) and node.default:
        yield node.default, [node.name.value]
    elif isinstance(node, cst.FunctionDef):
        for each in walk(node.body):
            if isinstance(each, cst.Return):
                yield each, [node.name.value]
    elif isinstance(node, cst.Call):
        for function in functions.get((dotted(node.func) or "").rpartition(".")[2], ()):
            names = [each.name.value for each in parameters(function)]
            names = names[1:] if names[:1] in (["self"], ["cls"]) else names
            for index, given in enumerate(node.args):
                yield given.value, [given.keyword.value] if given.keyword else names[index:][:1]


def _assigned(nodes: Iterable[cst.CSTNode]) -> Iterator[str | None]:
    for node in nodes:
        for target in targets_of(node):
            yield dotted(target.value if isinstance(target, cst.Subscript) else target)
