"""What SB201 and SB901 share."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis.events import Access
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import VecEnv
from sb3lint.doubts import Doubt


def is_any_vec_env(analysis: Analysis, access: Access) -> bool:
    """Whether the owner is a parameter that promises to take any VecEnv, and has no caller."""
    vec = access.owner
    if not (isinstance(vec, VecEnv) and vec.vague and Doubt.ANNOTATED in vec.doubts):
        return False
    is_parameter = isinstance(vec.origin.document.parent(vec.origin.node), cst.Param)
    entry = vec.origin.frame.caller
    uncalled = entry is not None and isinstance(entry.node, cst.FunctionDef)
    if not (is_parameter and uncalled) or all(
        s.frame is not vec.origin.frame for s in access.site.stack()
    ):
        return False
    callers = analysis.outside_callers(access.site)
    return callers is not None and not any(each.values_at(access.site.node) for each in callers)
