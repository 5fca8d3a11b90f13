"""Small questions about one node, and about what stands around it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

import libcst as cst

from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk

_Node = TypeVar("_Node")
BINDING = frozenset(
    {cst.Assign, cst.AnnAssign, cst.AugAssign, cst.For, cst.CompFor, cst.NamedExpr, cst.AsName}
)


def dotted(node: cst.CSTNode | None) -> str | None:
    """`a.b.c` as a string, if that is all the node is."""
    parts = []
    while isinstance(node, cst.Attribute):
        parts.append(node.attr.value)
        node = node.value
    return ".".join([node.value, *reversed(parts)]) if isinstance(node, cst.Name) else None


def nodes_of(document: Document, scope: cst.CSTNode | None) -> Iterator[cst.CSTNode]:
    """Every node in `scope`, or in the whole document."""
    for root in [scope] if scope else [cell.tree for cell in document.cells if cell.tree]:
        yield from walk(root)


def leaves(target: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """The names, attributes and items that an assignment target binds."""
    if isinstance(target, cst.Tuple | cst.List):
        for element in target.elements:
            yield from leaves(element.value)
    else:
        yield target


def targets_of(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    if type(node) not in BINDING:
        return
    if isinstance(node, cst.Assign):
        for each in node.targets:
            yield from leaves(each.target)
    elif isinstance(node, cst.AnnAssign | cst.AugAssign | cst.For | cst.CompFor | cst.NamedExpr):
        yield from leaves(node.target)
    elif isinstance(node, cst.AsName):
        yield from leaves(node.name)


def tuple_size(node: cst.CSTNode | None) -> int | None:
    if not isinstance(node, cst.Tuple):
        return None
    starred = any(isinstance(element, cst.StarredElement) for element in node.elements)
    return None if starred else len(node.elements)


def parameters(function: cst.FunctionDef | cst.Lambda) -> list[cst.Param]:
    """In order, without `*args` and `**kwargs`."""
    params = function.params
    return [*params.posonly_params, *params.params, *params.kwonly_params]


def keywords(function: cst.FunctionDef | cst.Lambda) -> list[str]:
    """The parameters that a caller can name."""
    return [each.name.value for each in (*function.params.params, *function.params.kwonly_params)]


def ancestors(document: Document, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """The node itself, then everything around it."""
    current: cst.CSTNode | None = node
    while current is not None:
        yield current
        current = document.parent(current)


def enclosing(document: Document, node: cst.CSTNode, kind: type[_Node]) -> _Node | None:
    return next((each for each in ancestors(document, node) if isinstance(each, kind)), None)


def is_discarded(document: Document, node: cst.CSTNode) -> bool:
    """The expression is a statement of its own."""
    return isinstance(document.parent(node), cst.Expr)


def unpacked_into(document: Document, node: cst.CSTNode) -> int | None:
    """How many names the expression is unpacked into."""
    parent = document.parent(node)
    return tuple_size(parent.targets[0].target) if isinstance(parent, cst.Assign) else None


def call_of(document: Document, node: cst.CSTNode) -> cst.Call | None:
    """The call whose function the expression is."""
    parent = document.parent(node)
    return parent if isinstance(parent, cst.Call) and parent.func is node else None


def callee(node: cst.CSTNode) -> cst.CSTNode:
    return node.func if isinstance(node, cst.Call) else node


def receiver(node: cst.CSTNode) -> cst.BaseExpression | None:
    """`x`, of `x.name` or `x.name(...)`."""
    attribute = callee(node)
    return attribute.value if isinstance(attribute, cst.Attribute) else None
