"""Tree walks that skip whitespace, punctuation and operators, and never recurse."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from libcst import CSTNode

# The fields that hold children, in source order, where a class does not declare them so.
_ORDER = {
    "Arg": "keyword value",
    "ClassDef": "decorators name type_parameters bases keywords body",
    "ExceptHandler": "type name body",
    "ExceptStarHandler": "type name body",
    "FunctionDef": "decorators name type_parameters params returns body",
    "IfExp": "body test orelse",
    "MatchCase": "pattern guard body",
    "Module": "body",
    "Parameters": "posonly_params params star_arg kwonly_params star_kwarg",
    "TypeAlias": "name type_parameters value",
    "Float": "",
    "FormattedStringText": "",
    "Imaginary": "",
    "Integer": "",
    "Name": "",
    "SimpleString": "",
    "TemplatedStringText": "",
}
_SKIPPED = frozenset(
    """asynchronous colon comma conversion dot end equal first_colon footer header indent lbrace
    lbracket leading_lines lpar operator rbrace rbracket relative rpar second_colon semicolon
    separator star start trailing_comma""".split()  # noqa: SIM905
)
_fields: dict[type, tuple[str, ...]] = {}


def _child_fields(kind: type) -> tuple[str, ...]:
    if kind.__name__ in _ORDER:
        return tuple(_ORDER[kind.__name__].split())
    names = (field.name for field in dataclasses.fields(kind))
    return tuple(name for name in names if name not in _SKIPPED and "whitespace" not in name)


def child_list(node: CSTNode) -> list[CSTNode]:
    """The node's children, in source order."""
    kind = type(node)
    names = _fields.get(kind)
    if names is None:
        names = _fields[kind] = _child_fields(kind)
    found: list[CSTNode] = []
    for name in names:
        value: Any = getattr(node, name)
        if value is None:
            continue
        if type(value) is tuple or type(value) is list:
            found += value
        elif name != "star_arg" or type(value).__name__ == "Param":
            found.append(value)
    return found


def children(node: CSTNode) -> Iterator[CSTNode]:
    """Iterate over the node's children, in source order."""
    return iter(child_list(node))


def walk(node: CSTNode) -> Iterator[CSTNode]:
    """The node and everything under it, parents first, in source order."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending += child_list(current)[::-1]
