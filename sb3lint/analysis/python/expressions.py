"""Expressions: one small function for each kind of node."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import libcst as cst

from sb3lint.analysis.domain.core import HOLE, NONE, Const, Unknown, pattern
from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.program import Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import (
    assignment,
    attributes,
    calls,
    conditions,
    containers,
    functions,
    loops,
    names,
    operators,
)


def _name(m: Machine, node: cst.Name) -> Value:
    value: Value | None = m.context.scope.slots.get(node.value)
    if isinstance(value, Unknown) and not value.is_overflow:
        return value
    return names.read(m, node.value, node)


def _number(m: Machine, node: cst.Integer | cst.Float) -> Value:
    try:
        value = int(node.value, 0) if type(node) is cst.Integer else float(node.value)
    except ValueError:
        return Unknown()
    return Const(value, m.site(node))


def _imaginary(m: Machine, node: cst.Imaginary) -> Value:
    number = Unknown()
    number.layout = Layout(())
    return number


def _string(m: Machine, node: cst.SimpleString) -> Value:
    text = node.value
    is_plain = text[0] in "'\"" and text[1] != text[0]
    if not is_plain and "b" in node.prefix:
        return Unknown()
    text = text[1:-1] if is_plain else node.raw_value
    # Strings matter as ids, keys and paths, in which the only escape is a path separator.
    return Const(text.replace("\\\\", "/").replace("\\", "/").replace(HOLE, ""), m.site(node))


def _concatenation(m: Machine, node: cst.ConcatenatedString) -> Value:
    return operators.text(
        pattern(m.evaluate(node.left)) + pattern(m.evaluate(node.right)), m.site(node)
    )


def _formatted(m: Machine, node: cst.FormattedString) -> Value:
    pieces: list[Value] = []
    for part in node.parts:
        if type(part) is cst.FormattedStringExpression:
            value = m.evaluate(part.expression)
            m.show([value], m.site(part))
            pieces.append(Unknown() if part.format_spec or part.conversion else value)
        elif isinstance(part, cst.FormattedStringText):
            pieces.append(Const(part.value))
    return operators.joined(m, "", pieces, m.site(node))


def _attribute(m: Machine, node: cst.Attribute) -> Value:
    return attributes.read(m, m.evaluate(node.value), node.attr.value, m.site(node))


def _subscript(m: Machine, node: cst.Subscript) -> Value:
    owner = m.evaluate(node.value)
    return containers.item(m, owner, containers.key_of(m, node), m.site(node))


def _binary(m: Machine, node: cst.BinaryOperation) -> Value:
    left, right = m.evaluate(node.left), m.evaluate(node.right)
    return operators.binary(m, type(node.operator).__name__, left, right, m.site(node))


def _conditional(m: Machine, node: cst.IfExp) -> Value:
    test = conditions.test(m, node.test)
    return test.choose(m, lambda outcome: m.evaluate(node.body if outcome else node.orelse))


def _walrus(m: Machine, node: cst.NamedExpr) -> Value:
    value = m.evaluate(node.value)
    assignment.assign(m, node.target, value)
    return value


def _yield(m: Machine, node: cst.Yield) -> Value:
    value: Value = NONE
    if isinstance(node.value, cst.From):
        m.evaluate(node.value.item)
        value = Unknown()
    elif node.value is not None:
        value = m.evaluate(node.value)
    m.context.frame.yielded.append(value)
    # The consumer runs here, and may leave any of the generator's loops.
    for each in m.context.passes:
        if each.loop.frame is m.context.frame:
            each.loop.yields = True
    return Unknown("is sent into a generator")


HANDLERS: dict[type[cst.CSTNode], Callable[[Machine, Any], Value]] = {
    cst.Attribute: _attribute,
    cst.Await: lambda m, node: m.evaluate(node.expression),
    cst.BinaryOperation: _binary,
    cst.BooleanOperation: conditions.boolean_operation,
    cst.Call: calls.call_expression,
    cst.Comparison: operators.comparison,
    cst.ConcatenatedString: _concatenation,
    cst.Dict: containers.dict_display,
    cst.DictComp: loops.comprehension,
    cst.Ellipsis: lambda m, node: Const(...),
    cst.Float: _number,
    cst.FormattedString: _formatted,
    cst.GeneratorExp: loops.comprehension,
    cst.IfExp: _conditional,
    cst.Imaginary: _imaginary,
    cst.Integer: _number,
    cst.Lambda: functions.create,
    cst.List: containers.display,
    cst.ListComp: loops.comprehension,
    cst.Name: _name,
    cst.NamedExpr: _walrus,
    cst.Set: containers.display,
    cst.SetComp: loops.comprehension,
    cst.SimpleString: _string,
    cst.Subscript: _subscript,
    cst.Tuple: containers.display,
    cst.UnaryOperation: operators.unary,
    cst.Yield: _yield,
}
