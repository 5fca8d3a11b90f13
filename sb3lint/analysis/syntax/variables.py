"""The names that a piece of code reads and binds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import libcst as cst

from sb3lint.analysis.syntax.blocks import (
    statements,
)
from sb3lint.analysis.syntax.memory import remembered
from sb3lint.analysis.syntax.nodes import (
    BINDING,
    dotted,
    nodes_of,
    targets_of,
)
from sb3lint.sources.document import Document

_REMOVING = frozenset({"clear", "pop", "popitem", "remove", "update"})
_ALIAS = re.compile(r"\b(\w+) = self\.(\w+)\s*$", re.MULTILINE)
_DRIVING = re.compile(
    r"\.(\w+)\.(?:step|reset|predict|learn|envs|env|model|render|seed|load|get_env|train)\b"
    r"|\b(?:evaluate_policy|EvalCallback|VecNormalize|Monitor)\(\s*(?:[\w.]+,\s*)?self\.(\w+)"
)


@dataclass
class Names:
    reads: Counter[str] = field(default_factory=Counter)
    attribute_owners: Counter[str] = field(default_factory=Counter)
    """Those of the reads that only look up an attribute."""
    bound: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    """The attributes that it assigns on `self`."""
    changed: set[str] = field(default_factory=set)
    """The variables of whose objects it assigns an attribute."""
    declared: set[str] = field(default_factory=set)
    """The names in its `global` and `nonlocal` statements."""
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
        elif type(node) is cst.NameItem:
            found.declared.add(node.name.value)
        elif type(node) is cst.Del:
            found.removes = True
        elif type(node) is cst.Return or type(node) is cst.Yield:
            found.jumps = True
        elif type(node) in BINDING:
            targets = list(targets_of(node))
            found.removes |= any(type(target) is cst.Subscript for target in targets)
            found.written.update(
                target.attr.value
                for target in targets
                if isinstance(target, cst.Attribute) and dotted(target.value) == "self"
            )
            owners = (dotted(each.value) for each in targets if isinstance(each, cst.Attribute))
            found.changed.update(filter(None, owners))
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


@remembered
def driven(document: Document, _: None) -> frozenset[str]:
    """The attributes on which the document calls something that an env or a model has."""
    code = document.code
    aliased = (name for alias, name in _ALIAS.findall(code) if f"{alias}.step(" in code)
    return frozenset((*aliased, *(name for found in _DRIVING.findall(code) for name in found)))


def is_named(document: Document, name: str) -> bool:
    """Whether any code reads a variable or an attribute of this name."""
    used = names(document, None)
    return name in used.reads or name in used.attributes


def imports(document: Document, package: str) -> bool:
    named = (name for level, name in names(document, None).imports if not level)
    return any(name.partition(".")[0] == package for name in named)


@remembered
def given_as(document: Document, keyword: str) -> list[cst.BaseExpression]:
    """Everything that a call in the document passes as this keyword."""
    arguments = (node for node in nodes_of(document, None) if isinstance(node, cst.Arg))
    return [each.value for each in arguments if dotted(each.keyword) == keyword]


@remembered
def first_results(document: Document, scope: cst.CSTNode | None) -> list[tuple[cst.Name, str, str]]:
    """For each `first, ... = owner.method(...)`: the variable, the owner and the method."""
    found = []
    for node in nodes_of(document, scope):
        if isinstance(node, cst.Assign) and isinstance(node.value, cst.Call):
            target = node.targets[0].target
            first = (
                target.elements[0].value
                if isinstance(target, cst.Tuple) and target.elements
                else target
            )
            owner, _, method = (dotted(node.value.func) or "").rpartition(".")
            if owner and isinstance(first, cst.Name):
                found.append((first, owner, method))
    return found


@remembered
def strings(document: Document, _: None) -> frozenset[str]:
    literals = (node for node in nodes_of(document, None) if isinstance(node, cst.SimpleString))
    return frozenset(each.raw_value for each in literals)


def _statements_of(document: Document) -> Iterator[cst.CSTNode]:
    for cell in document.cells:
        if cell.tree:
            yield from statements(cell.tree, nested=True)
