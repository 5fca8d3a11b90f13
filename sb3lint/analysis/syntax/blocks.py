"""The statements of a function or a block."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis.syntax.memory import remembered
from sb3lint.analysis.syntax.nodes import (
    dotted,
    targets_of,
    tuple_size,
)
from sb3lint.sources.document import Document

_SCOPES = (cst.FunctionDef, cst.ClassDef)
_BLOCKS: dict[type[cst.CSTNode], tuple[str, ...]] = {
    **dict.fromkeys((cst.Module, cst.IndentedBlock, cst.With, cst.Else, cst.Finally), ("body",)),
    **dict.fromkeys((cst.SimpleStatementLine, cst.SimpleStatementSuite, *_SCOPES), ("body",)),
    **dict.fromkeys((cst.ExceptHandler, cst.ExceptStarHandler, cst.MatchCase), ("body",)),
    **dict.fromkeys((cst.If, cst.For, cst.While), ("orelse", "body")),
    **dict.fromkeys((cst.Try, cst.TryStar), ("finalbody", "orelse", "handlers", "body")),
    cst.Match: ("cases",),
}
"""The fields that hold statements, last first."""
_WEIGHTS = {cst.For: 15, cst.While: 15, cst.If: 2, cst.Try: 2}


def statements(root: cst.CSTNode, *, nested: bool = False) -> Iterator[cst.CSTNode]:
    """The statements and clauses under `root`; with `nested`, those of inner functions too."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        kind = type(node)
        if nested or node is root or kind not in _SCOPES:
            for name in _BLOCKS.get(kind, ()):
                inner = getattr(node, name)
                if inner is not None:
                    pending += inner[::-1] if type(inner) in (tuple, list) else [inner]


def returns(function: cst.CSTNode) -> list[cst.Return]:
    return [node for node in statements(function) if isinstance(node, cst.Return)]


@remembered
def returns_in(_: Document, function: cst.CSTNode) -> list[cst.Return]:
    return returns(function)


@remembered
def returned_calls(document: Document, function: cst.CSTNode) -> set[cst.CSTNode]:
    """The calls whose results the function may return as they are."""
    pending: list[cst.CSTNode | None] = [each.value for each in returns_in(document, function)]
    assigned = [
        (dotted(target), getattr(node, "value", None))
        for node in statements(function)
        for target in targets_of(node)
    ]
    found: set[cst.CSTNode] = set()
    while pending:
        node = pending.pop()
        if node is not None and node not in found:
            found.add(node)
            if isinstance(node, cst.IfExp):
                pending += [node.body, node.orelse]
            elif name := dotted(node):
                pending += [value for target, value in assigned if target == name]
    return found


@remembered
def cost(_: Document, function: cst.CSTNode) -> int:
    """Roughly how much work it is to run a function's own statements."""
    return sum(
        _WEIGHTS.get(type(node), isinstance(node, cst.BaseSmallStatement))
        for node in statements(function)
    )


@remembered
def leaves_loop(_: Document, statement: cst.CSTNode) -> bool:
    """Whether it may have a `break` or `continue` for a loop around it."""
    jumps = any(isinstance(node, cst.Break | cst.Continue) for node in statements(statement))
    return jumps and not isinstance(statement, cst.For | cst.While)


def is_stub(function: cst.CSTNode) -> bool:
    """Its body is only a docstring, `pass`, `...` or `raise`."""
    return all(
        isinstance(node, cst.Pass | cst.Raise)
        or (isinstance(node, cst.Expr) and isinstance(node.value, cst.BaseString | cst.Ellipsis))
        for node in statements(function)
        if isinstance(node, cst.BaseSmallStatement)
    )


def unpacks_into(function: cst.CSTNode, count: int) -> bool:
    """Whether the function has an assignment to that many names."""
    assignments = (node for node in statements(function) if isinstance(node, cst.Assign))
    return any(tuple_size(each.target) == count for node in assignments for each in node.targets)


@remembered
def always_returns_false_at(_: Document, where: tuple[cst.CSTNode, int]) -> bool:
    """Whether that item of a function's five results is False, or a variable that is only that."""
    function, index = where
    results = [each.value for each in returns(function)]
    tuples = [each for each in results if isinstance(each, cst.Tuple) and tuple_size(each) == 5]
    names = {dotted(each.elements[index].value) or "." for each in tuples} - {"False"}
    assigned = [
        (dotted(target), dotted(getattr(node, "value", None)) if type(node) is cst.Assign else None)
        for node in statements(function)
        for target in targets_of(node)
    ]
    is_false = (
        {value for target, value in assigned if target == name} == {"False"} for name in names
    )
    plain = not any("." in name for name in names)
    return 0 < len(tuples) == len(results) and plain and all(is_false)
