"""Constants that people flip by hand, such as `MODE = "train"`.

The code for the other setting is checked too, on the envs and models that it makes itself. If it
uses older ones, the switch becomes a setting, and the file is run again with both of its values.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.code import Instance
from sb3lint.analysis.domain.configuration import Setting
from sb3lint.analysis.domain.core import Const, Unknown, is_none
from sb3lint.analysis.domain.program import Function, Scope, Value, tick
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import conditions
from sb3lint.doubts import Doubt


def _switch(m: Machine, test: cst.BaseExpression) -> str | None:
    if isinstance(test, cst.UnaryOperation):
        test = test.expression
    elif isinstance(test, cst.Comparison) and len(test.comparisons) == 1:
        if not isinstance(
            test.comparisons[0].comparator, cst.SimpleString | cst.Integer | cst.Name
        ):
            return None
        test = test.left
    if not isinstance(test, cst.Name):
        return None
    value = m.context.scope.find(test.value)
    if not isinstance(value, Const) or is_none(value):
        return None
    if value is m.main.scope.slots.get(test.value):
        # What a call has found out is no choice of the author's.
        return None if test.value in syntax.call_results(m.main.source, None) else test.value
    return test.value if _is_written_here(m, test.value, value) else None


def _is_written_here(m: Machine, name: str, value: Const) -> bool:
    """The running function has `name = "literal"`, and assigns it nothing else."""
    frame, origin = m.context.frame, value.origin
    if frame.function is None or origin is None or origin.frame is not frame:
        return False
    assignments = [
        each
        for each in syntax.statements(frame.function.node.body)
        if isinstance(each, cst.Assign) and syntax.dotted(each.targets[0].target) == name
    ]
    is_text = isinstance(origin.node, cst.SimpleString)
    return is_text and [each.value for each in assignments] == [origin.node]


def _forget_dependents(m: Machine, switch: str) -> None:
    """What was worked out from the switch, such as a file's name, would have come out otherwise."""
    for dependent in sorted(syntax.dependents(m.main.source, switch)):
        name, _, attribute = dependent.partition(".")
        scope: Scope | None = m.context.scope
        while scope is not None:
            owner, key = (scope.slots.get(name), attribute) if attribute else (scope, name)
            if isinstance(owner, Scope | Instance) and _is_data(owner.slots.get(key)):
                m.store.set(owner, key, Unknown("depends on a switch"))
            scope = scope.parent


def _is_data(value: Value | None) -> bool:
    """Envs and models are hidden by their age, and a function is run again."""
    return value is not None and not value.tracked and not isinstance(value, Function)


def try_other_setting(
    m: Machine, node: cst.BaseExpression, decided: conditions.Test, arm: Callable[[bool], Value]
) -> None:
    frame = m.context.frame
    name = _switch(m, node) if frame.module is m.main and not m.context.passes else None
    if name is None or node in m.visited:
        return
    m.visited.add(node)
    outcome, masked = True not in decided.ways, m.masked
    scope = m.context.scope if name in m.context.scope.slots else m.main.scope
    usual, stand_in, hidden = scope.slots[name], Unknown("is a switch"), m.masked_reads
    with m.aside():
        m.masked = tick()
        apart = replace(frame, exits=[], returns=[], yielded=[])
        m.context = m.context._replace(frame=apart).doubting(Doubt.SWITCHED_OFF)
        _forget_dependents(m, name)
        m.store.set(scope, name, stand_in)
        test = conditions.test(m, node)
        if outcome in test.ways:
            test.enter(m, outcome)
            arm(outcome)
    m.masked = masked
    if m.masked_reads > hidden and scope is m.main.scope and not m.configuration.is_applied:
        key = (name, usual.kind)
        m.configuration.settings[key] = Setting(key, name, m.site(node))
        m.configuration.stand_ins.setdefault(key, []).append(stand_in)
