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


def driving_calls(analysis: Analysis) -> dict[cst.CSTNode, bool]:
    """For each such method that the file's own code looks up, whether its receiver is known."""
    calls = [node for node in analysis.seen if isinstance(node, cst.Call)]
    # With no argument, `step` is an optimizer's or a simulator's.
    called = {
        c.func
        for c in calls
        if c.args or (isinstance(c.func, cst.Attribute) and c.func.attr.value == "reset")
    }
    return {
        node: any(map(is_known, analysis.values_at(node)))
        for node, visits in analysis.seen.items()
        if isinstance(node, cst.Attribute)
        and node.attr.value in DRIVING
        and visits[0][0].document is analysis.document
        and node in called
    }
