"""Each statement of a document in a compact form: what it reads, binds, changes and calls."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import libcst as cst

from sb3lint.analysis.syntax.memory import remembered
from sb3lint.analysis.syntax.nodes import dotted
from sb3lint.sources.document import Document
from sb3lint.sources.stack import run_deep
from sb3lint.sources.walk import child_list

Chain = tuple[str, ...]
"""A variable and the attributes that follow it: `a.b.c`."""

SCOPES = frozenset({cst.FunctionDef, cst.ClassDef})
_SUITES = frozenset(
    {cst.Module, cst.IndentedBlock, cst.SimpleStatementLine, cst.SimpleStatementSuite}
)
_CLAUSES = frozenset({cst.Else, cst.ExceptHandler, cst.ExceptStarHandler, cst.Finally})
_INSIDE = _SUITES | _CLAUSES | {cst.If, cst.MatchCase}
_LITERALS = frozenset({cst.Float, cst.FormattedStringText, cst.Integer, cst.SimpleString})


class Line:
    """A simple statement, or the header of a compound one or of one of its clauses."""

    reads: tuple[Chain, ...] = ()
    attributes: tuple[str, ...] = ()
    """Every attribute that it names, of whatever."""
    binds: tuple[str, ...] = ()
    binds_inside: tuple[str, ...] = ()
    """Parameters, and the variables of comprehensions."""
    sets: tuple[Chain, ...] = ()
    """The attributes that it assigns."""
    fills: tuple[Chain, ...] = ()
    """What it replaces or deletes a part of, other than a direct attribute."""
    calls: tuple[Chain, ...] = ()
    """A method of an item or of a result counts as one of what that came from."""
    passes: tuple[Chain, ...] = ()
    declares: tuple[str, ...] = ()
    imports: tuple[tuple[int, str], ...] = ()
    jumps = False

    def __init__(self, node: cst.CSTNode, parent: Line | None, start: int) -> None:
        self.node = node
        self.parent = parent
        self.start = start
        self.end = start + 1
        """Between these two in the document's lines lie this one and those under it."""


class Lowered:
    def __init__(self, roots: Iterable[cst.CSTNode]) -> None:
        self.lines: list[Line] = []
        self.at: dict[int, Line] = {}
        """By the `id` of the node."""
        for root in roots:
            run_deep(self._add, root, None)

    def under(self, line: Line) -> Sequence[Line]:
        return self.lines[line.start : line.end]

    def _add(self, node: cst.CSTNode, parent: Line | None) -> None:
        if type(node) in _SUITES:
            for each in child_list(node):
                self._add(each, parent)
            return
        line = self.at[id(node)] = Line(node, parent, len(self.lines))
        self.lines.append(line)
        for each in _Reader(line).read():
            self._add(each, line)
        line.end = len(self.lines)


@remembered
def lowered(document: Document, _: None) -> Lowered:
    return Lowered(cell.tree for cell in document.cells if cell.tree)


def lines_of(document: Document, node: cst.CSTNode | None) -> Sequence[Line]:
    """Those of any node, or with None of the whole document."""
    whole = lowered(document, None)
    if node is None:
        return whole.lines
    line = whole.at.get(id(node))
    return whole.under(line) if line else Lowered([node]).lines


class _Reader:
    """Visits the nodes of one line. A `visit_` method returns the nodes that are left to visit."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._reads: list[Chain] = []
        self._attributes: list[str] = []
        self._calls: list[Chain] = []
        self._passes: list[Chain] = []

    def read(self) -> list[cst.CSTNode]:
        """Fill in the line, and return the blocks and clauses under it."""
        line, blocks = self._line, []
        pending: list[Any] = [line.node]
        for node in pending:
            kind = type(node)
            if kind is cst.Name:
                self._reads.append((node.value,))
            elif kind in _VISITS:
                pending += _VISITS[kind](self, node)
            elif kind in _INSIDE and node is not line.node:
                blocks.append(node)
            elif kind not in _LITERALS:
                pending += child_list(node)
        line.reads, line.attributes = tuple(self._reads), tuple(self._attributes)
        line.calls, line.passes = tuple(self._calls), tuple(self._passes)
        return blocks

    def visit_Attribute(self, node: Any) -> Sequence[cst.CSTNode]:
        names = []
        while type(node) is cst.Attribute:
            names.append(node.attr.value)
            node = node.value
        self._attributes += names
        if type(node) is not cst.Name:
            return [node]
        self._reads.append((node.value, *names[::-1]))
        return ()

    def visit_Call(self, node: cst.Call) -> Sequence[cst.CSTNode]:
        function = node.func
        is_method = type(function) is cst.Attribute
        self._calls.append(
            (*_base(function.value), function.attr.value) if is_method else _base(function)  # type: ignore[attr-defined]
        )
        given = [each.value for each in node.args]
        self._passes += [_base(each) for each in given if type(each) in _PARTS]
        return [function, *given]

    def visit_List(self, node: cst.List | cst.Tuple) -> Sequence[cst.CSTNode]:
        return [each.value for each in node.elements]

    def visit_Assign(self, node: cst.Assign) -> Sequence[cst.CSTNode]:
        return [node.value, *(rest for each in node.targets for rest in self._assign(each.target))]

    def visit_AugAssign(self, node: cst.AugAssign) -> Sequence[cst.CSTNode]:
        self._assign(node.target)
        return [node.target, node.value]

    def visit_For(self, node: cst.For | cst.AnnAssign | cst.NamedExpr) -> Sequence[cst.CSTNode]:
        others = (each for each in child_list(node) if each is not node.target)
        return [*self._assign(node.target), *others]

    def visit_CompFor(self, node: cst.CompFor) -> Sequence[cst.CSTNode]:
        line = self._line
        outer, rest = line.binds, self.visit_For(node)  # type: ignore[arg-type]
        line.binds_inside += line.binds[len(outer) :]
        line.binds = outer
        return rest

    def visit_AsName(self, node: cst.AsName) -> Sequence[cst.CSTNode]:
        return self._assign(node.name)

    def visit_Del(self, node: cst.Del) -> Sequence[cst.CSTNode]:
        self._line.fills += (_base(node.target),)
        return [node.target]

    def visit_Param(self, node: cst.Param) -> Sequence[cst.CSTNode]:
        self._line.binds_inside += (node.name.value,)
        return [each for each in (node.annotation, node.default) if each]

    def visit_FunctionDef(self, node: cst.FunctionDef | cst.ClassDef) -> Sequence[cst.CSTNode]:
        self._line.binds += (node.name.value,)
        return [each for each in child_list(node) if each is not node.name]

    def visit_ImportAlias(self, node: cst.ImportAlias) -> Sequence[cst.CSTNode]:
        name = dotted(node.name) or ""
        self._line.imports += ((0, name),)
        self._line.binds += (name.partition(".")[0],)
        return child_list(node)

    def visit_ImportFrom(self, node: cst.ImportFrom) -> Sequence[cst.CSTNode]:
        self._line.imports += ((len(node.relative), dotted(node.module) or ""),)
        return [each for each in child_list(node) if type(each) is not cst.Dot]

    def visit_NameItem(self, node: cst.NameItem) -> Sequence[cst.CSTNode]:
        self._line.declares += (node.name.value,)
        return [node.name]

    def visit_Return(self, node: cst.Return | cst.Yield) -> Sequence[cst.CSTNode]:
        self._line.jumps = True
        return [node.value] if node.value else ()

    visit_Tuple = visit_List
    visit_AnnAssign = visit_NamedExpr = visit_For
    visit_ClassDef = visit_FunctionDef
    visit_Yield = visit_Return

    def _assign(self, target: Any) -> Sequence[cst.CSTNode]:
        line, kind = self._line, type(target)
        if kind is cst.Name:
            line.binds += (target.value,)
            return ()
        if kind is cst.Tuple or kind is cst.List:
            return [rest for each in target.elements for rest in self._assign(each.value)]
        if kind is cst.Attribute and dotted(target):
            chain = _base(target)
            line.sets += (chain,)
            self._attributes += chain[1:]
            return ()
        line.fills += (_base(target),)
        return [target]


_PARTS = frozenset({cst.Attribute, cst.Name, cst.Subscript})
_VISITS: dict[type, Callable[[_Reader, Any], Sequence[cst.CSTNode]]] = {
    getattr(cst, name.removeprefix("visit_")): method
    for name, method in vars(_Reader).items()
    if name.startswith("visit_")
}


def _base(node: Any) -> Chain:
    """The chain that an expression such as `a.b[0].c()` begins with; `("",)` if there is none."""
    names: list[str] = []
    while (kind := type(node)) is not cst.Name:
        if kind is cst.Attribute:
            names.append(node.attr.value)
        elif kind is cst.Subscript or kind is cst.Call:
            names.clear()
        else:
            return ("",)
        node = node.func if kind is cst.Call else node.value
    return (node.value, *names[::-1])
