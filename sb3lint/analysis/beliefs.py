"""How much of a file's `step`, `reset` and `predict` calls the analysis understands."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Unknown, Value, is_none

DRIVING = ("step", "reset", "predict")
_UNRELATED = ("torch.", "sklearn.", "tensorflow.", "keras.", "xgboost.", "pygame.", "optuna.")


def is_known(value: Value) -> bool:
    """Something made by a library such as torch is known, at least, not to be an env."""
    if isinstance(value, Unknown):
        return (value.maker or "").startswith(_UNRELATED)
    return not is_none(value)


def could_drive(call: cst.Call) -> bool:
    """An env's `step` takes one argument; an optimizer's takes none, and a plot's several."""
    is_step = isinstance(call.func, cst.Attribute) and call.func.attr.value == "step"
    return len(call.args) == 1 or not is_step


def driving_calls(analysis: Analysis) -> dict[cst.CSTNode, bool]:
    """For each such method that the file's own code looks up, whether its receiver is known."""
    calls = [node for node in analysis.seen if isinstance(node, cst.Call)]
    called = {call.func for call in calls if could_drive(call)}
    return {
        node: any(map(is_known, analysis.values_at(node)))
        for node, visits in analysis.seen.items()
        if isinstance(node, cst.Attribute)
        and node.attr.value in DRIVING
        and visits[0][0].document is analysis.document
        and node in called
    }
