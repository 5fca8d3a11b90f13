"""Module constants that people flip by hand, such as `MODE = "train"`.

The code for the other setting is checked too, on the envs and models that it makes itself.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import libcst as cst

from sb3lint.analysis.domain.core import Const, Unknown, Value, is_none, tick
from sb3lint.analysis.language import conditions
from sb3lint.analysis.machine import Machine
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
    value = m.main.scope.slots.get(test.value)
    is_global = value is m.context.scope.find(test.value)
    return test.value if is_global and isinstance(value, Const) and not is_none(value) else None


def try_other_setting(
    m: Machine, node: cst.BaseExpression, decided: conditions.Test, arm: Callable[[bool], Value]
) -> None:
    frame = m.context.frame
    name = _switch(m, node) if frame.module is m.main and not m.context.passes else None
    if name is None or node in m.visited:
        return
    m.visited.add(node)
    outcome, masked = True not in decided.ways, m.masked
    with m.aside():
        m.masked = tick()
        apart = replace(frame, exits=[], returns=[], yielded=[])
        m.context = m.context._replace(frame=apart).doubting(Doubt.SWITCHED_OFF)
        m.store.set(m.main.scope, name, Unknown("is a switch"))
        test = conditions.test(m, node)
        if outcome in test.ways:
            test.enter(m, outcome)
            arm(outcome)
    m.masked = masked
