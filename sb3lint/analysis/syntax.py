"""Facts about source text that need no values, computed once for each document."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import libcst as cst

from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk

_Node = TypeVar("_Node")
_Fact = TypeVar("_Fact")


def remembered(compute: Callable[[Document, _Node], _Fact]) -> Callable[[Document, _Node], _Fact]:
    memory: WeakKeyDictionary[Document, dict[Any, _Fact]] = WeakKeyDictionary()

    @wraps(compute)
    def recall(document: Document, node: _Node) -> _Fact:
        known = memory.setdefault(document, {})
        if node not in known:
            known[node] = compute(document, node)
        return known[node]

    return recall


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


_REMOVING = frozenset({"clear", "pop", "popitem", "remove", "update"})
_BINDING = frozenset(
    {cst.Assign, cst.AnnAssign, cst.AugAssign, cst.For, cst.CompFor, cst.NamedExpr, cst.AsName}
)


def _targets(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    if isinstance(node, cst.Assign):
        for each in node.targets:
            yield from leaves(each.target)
    elif isinstance(node, cst.AnnAssign | cst.AugAssign | cst.For | cst.CompFor | cst.NamedExpr):
        yield from leaves(node.target)
    elif isinstance(node, cst.AsName):
        yield from leaves(node.name)


@dataclass
class Names:
    reads: Counter[str] = field(default_factory=Counter)
    attribute_owners: Counter[str] = field(default_factory=Counter)
    """Those of the reads that only look up an attribute."""
    bound: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    """The attributes that it assigns on `self`."""
    imports: set[tuple[int, str]] = field(default_factory=set)
    """The modules that it imports, each with its number of leading dots."""
    removes: bool = False
    """It may replace or remove items of a container."""
    jumps: bool = False
    """It has a `return` or a `yield`."""

    @property
    def read(self) -> set[str]:
        return set(self.reads)


@remembered
def names(document: Document, scope: cst.CSTNode | None) -> Names:
    """The names that a function, or with None the whole document, reads and binds."""
    found = Names()
    not_reads: set[cst.CSTNode] = set()
    for node in nodes_of(document, scope):
        if type(node) is cst.Name:
            if node not in not_reads:
                found.reads[node.value] += 1
        elif type(node) is cst.Attribute:
            not_reads.add(node.attr)
            found.attributes.add(node.attr.value)
            found.removes |= node.attr.value in _REMOVING
            if type(node.value) is cst.Name:
                found.attribute_owners[node.value.value] += 1
        elif type(node) is cst.Arg:
            not_reads.update([node.keyword] if node.keyword else [])
        elif type(node) is cst.Param or type(node) is cst.FunctionDef or type(node) is cst.ClassDef:
            not_reads.add(node.name)
            found.bound.add(node.name.value)
        elif type(node) is cst.ImportAlias:
            found.imports.add((0, dotted(node.name) or ""))
            found.bound.add((dotted(node.name) or "").partition(".")[0])
        elif type(node) is cst.ImportFrom:
            found.imports.add((len(node.relative), dotted(node.module) or ""))
        elif type(node) is cst.Del:
            found.removes = True
        elif type(node) is cst.Return or type(node) is cst.Yield:
            found.jumps = True
        elif type(node) in _BINDING:
            targets = list(_targets(node))
            found.removes |= any(type(target) is cst.Subscript for target in targets)
            found.written.update(
                target.attr.value
                for target in targets
                if isinstance(target, cst.Attribute) and dotted(target.value) == "self"
            )
            bound = [target for target in targets if isinstance(target, cst.Name)]
            found.bound.update(target.value for target in bound)
            if not isinstance(node, cst.AugAssign):
                not_reads.update(bound)
    return found


@remembered
def declared(document: Document, keyword: str) -> frozenset[str]:
    """The names that any `global`, or any `nonlocal`, statement lists."""
    if f"{keyword} " not in document.code:
        return frozenset()
    kind = cst.Global if keyword == "global" else cst.Nonlocal
    return frozenset(
        item.name.value
        for node in _statements_of(document)
        if isinstance(node, cst.Global | cst.Nonlocal) and isinstance(node, kind)
        for item in node.names
    )


_DRIVING = re.compile(
    r"\.(\w+)\.(?:step|reset|predict|learn|envs|env|model|render|seed|load|get_env|train)\b"
    r"|\b(?:evaluate_policy|EvalCallback|VecNormalize|Monitor)\(\s*(?:[\w.]+,\s*)?self\.(\w+)"
)


@remembered
def driven(document: Document, _: None) -> frozenset[str]:
    """The attributes on which the document calls something that an env or a model has."""
    return frozenset(name for found in _DRIVING.findall(document.code) for name in found)


@remembered
def _word_counts(document: Document, _: None) -> Counter[str]:
    return Counter(re.findall(r"\w+", document.code))


def mentions(document: Document, word: str) -> int:
    return _word_counts(document, None)[word]


def _statements_of(document: Document) -> Iterator[cst.CSTNode]:
    for cell in document.cells:
        if cell.tree:
            yield from statements(cell.tree, nested=True)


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


_WEIGHTS = {cst.For: 15, cst.While: 15, cst.If: 2, cst.Try: 2}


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


@dataclass
class ClassOutline:
    attributes: set[str] = field(default_factory=set)
    """Every attribute that a method assigns on `self`."""
    writers: dict[str, list[str]] = field(default_factory=dict)
    """For each attribute, the methods other than the constructor that assign it."""
    builders: dict[str, list[str]] = field(default_factory=dict)
    """Of those, the ones that assign it a call's result or a variable."""
    dynamic: bool = False
    steps_like_gymnasium: bool = False


CALLBACK_SET_UP = ("_init_callback", "_on_training_start")
CONSTRUCTORS = ("__init__", "__post_init__", *CALLBACK_SET_UP)
_DYNAMIC_MEMBERS = ("__getattr__", "__getattribute__", "__setattr__")


@remembered
def outline(_: Document, node: cst.ClassDef) -> ClassOutline:
    found = ClassOutline()
    for method in statements(node):
        if not isinstance(method, cst.FunctionDef):
            continue
        name = method.name.value
        found.dynamic |= name in _DYNAMIC_MEMBERS
        if name == "step":
            found.steps_like_gymnasium = any(tuple_size(r.value) == 5 for r in returns(method))
        parameters = (*method.params.posonly_params, *method.params.params)
        if parameters:
            _note_writes(found, method, parameters[0].name.value)
    return found


def _note_writes(found: ClassOutline, method: cst.FunctionDef, receiver: str) -> None:
    name = method.name.value
    for statement in statements(method, nested=True):
        value = getattr(statement, "value", None)
        if isinstance(statement, cst.Expr) and isinstance(value, cst.Call):
            called = dotted(value.func) or ""
            found.dynamic |= called == "setattr" or "__dict__" in called
        for target in _targets(statement):
            if isinstance(target, cst.Attribute) and dotted(target.value) == receiver:
                found.attributes.add(target.attr.value)
                if name not in CONSTRUCTORS:
                    found.writers.setdefault(target.attr.value, []).append(name)
                    if isinstance(value, cst.Call | cst.Name | cst.IfExp | cst.Attribute):
                        found.builders.setdefault(target.attr.value, []).append(name)


def tuple_size(node: cst.CSTNode | None) -> int | None:
    if not isinstance(node, cst.Tuple):
        return None
    starred = any(isinstance(element, cst.StarredElement) for element in node.elements)
    return None if starred else len(node.elements)


def unpacks_into(function: cst.CSTNode, count: int) -> bool:
    """Whether the function has an assignment to that many names."""
    assignments = (node for node in statements(function) if isinstance(node, cst.Assign))
    return any(tuple_size(each.target) == count for node in assignments for each in node.targets)


def returns_by_setting(function: cst.CSTNode, volatile: frozenset[str]) -> bool:
    """Whether an option that is fixed at construction chooses between a method's returns."""
    for node in statements(function):
        tests: Sequence[cst.BaseExpression] = []
        if isinstance(node, cst.If) and returns(node):
            tests = [node.test]
        elif isinstance(node, cst.Return) and isinstance(node.value, cst.IfExp):
            tests = [node.value.test]
        if any(_is_setting(test, function, volatile) for test in tests):
            return True
    return False


def _is_setting(test: cst.BaseExpression, function: cst.CSTNode, volatile: frozenset[str]) -> bool:
    nodes = list(walk(test))
    if any(isinstance(node, cst.Call | cst.Subscript) for node in nodes):
        return False
    attributes = {node.attr for node in nodes if isinstance(node, cst.Attribute)}
    variables = {n.value for n in nodes if isinstance(n, cst.Name) and n not in attributes}
    local = {t.value for s in statements(function) for t in _targets(s) if isinstance(t, cst.Name)}
    if isinstance(function, cst.FunctionDef):
        local.update(param.name.value for param in function.params.params[1:])
    return not (variables & local or {each.value for each in attributes} & volatile)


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
