"""What a class's methods assign, and what chooses between their returns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import libcst as cst

from sb3lint.analysis.syntax.blocks import (
    returns,
    statements,
)
from sb3lint.analysis.syntax.memory import remembered
from sb3lint.analysis.syntax.nodes import (
    dotted,
    targets_of,
    tuple_size,
)
from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk

CALLBACK_SET_UP = ("_init_callback", "_on_training_start")
CONSTRUCTORS = ("__init__", "__post_init__", *CALLBACK_SET_UP)
_DYNAMIC_MEMBERS = ("__getattr__", "__getattribute__", "__setattr__")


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
        for target in targets_of(statement):
            if isinstance(target, cst.Attribute) and dotted(target.value) == receiver:
                found.attributes.add(target.attr.value)
                if name not in CONSTRUCTORS:
                    found.writers.setdefault(target.attr.value, []).append(name)
                    if isinstance(value, cst.Call | cst.Name | cst.IfExp | cst.Attribute):
                        found.builders.setdefault(target.attr.value, []).append(name)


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
    local = {
        t.value for s in statements(function) for t in targets_of(s) if isinstance(t, cst.Name)
    }
    if isinstance(function, cst.FunctionDef):
        local.update(param.name.value for param in function.params.params[1:])
    return not (variables & local or {each.value for each in attributes} & volatile)
