"""The names that a piece of code reads and binds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis.syntax.lowering import Line, lines_of
from sb3lint.analysis.syntax.memory import remembered
from sb3lint.analysis.syntax.nodes import (
    dotted,
    nodes_of,
)
from sb3lint.sources.document import Document

REMOVING = frozenset({"clear", "pop", "popitem", "remove", "update"})
_ALIAS = re.compile(r"\b(\w+) = self\.(\w+)\s*$", re.MULTILINE)
_DRIVING = re.compile(
    r"\.(\w+)\.(?:step|reset|predict|learn|envs|env|model|render|seed|load|get_env|train)\b"
    r"|\b(?:evaluate_policy|EvalCallback|VecNormalize|Monitor)\(\s*(?:[\w.]+,\s*)?self\.(\w+)"
)


class Names:
    """What some lines do, taken together."""

    def __init__(self, lines: Sequence[Line]) -> None:
        read = [chain for line in lines for chain in line.reads]
        assigned = [chain for line in lines for chain in line.sets]
        self.chains = dict.fromkeys(read)
        self.reads = Counter([chain[0] for chain in (*read, *assigned)])
        self.whole = {chain[0] for chain in read if len(chain) == 1}
        """The variables that it reads for more than an attribute."""
        self.bound = {name for line in lines for name in (*line.binds, *line.binds_inside)}
        self.attributes = {name for line in lines for name in line.attributes}
        self.changed = {".".join(chain[:-1]) for chain in assigned}
        """The objects of which it assigns an attribute."""
        self.written = {chain[1] for chain in assigned if chain[:-1] == ("self",)}
        """The attributes that it assigns on `self`."""
        self.declared = {name for line in lines for name in line.declares}
        """The names in its `global` and `nonlocal` statements."""
        self.imports = {each for line in lines for each in line.imports}
        """The modules that it imports, each with its number of leading dots."""
        self.removes = any(line.fills for line in lines) or bool(REMOVING & self.attributes)
        """It may replace or remove items of a container."""
        self.jumps = any(line.jumps for line in lines)
        """It has a `return` or a `yield`."""

    @property
    def read(self) -> set[str]:
        return set(self.reads)


@remembered
def names(document: Document, scope: cst.CSTNode | None) -> Names:
    """The names that a function, or with None the whole document, reads and binds."""
    return Names(lines_of(document, scope))


@remembered
def declared(document: Document, keyword: str) -> frozenset[str]:
    """The names that any `global`, or any `nonlocal`, statement lists."""
    kind = cst.Global if keyword == "global" else cst.Nonlocal
    lines = lines_of(document, None) if f"{keyword} " in document.code else ()
    return frozenset(name for line in lines if type(line.node) is kind for name in line.declares)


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
