"""What becomes of an object that a call gives straight to a variable."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Value


def reads(analysis: Analysis, made: Site, value: Value | None = None) -> list[cst.Name] | None:
    """The reads of that variable, less those that are known to find something other than `value`.

    None if the result goes elsewhere, or other files can read it.
    """
    document = made.document
    target = _target(document.parent(made.node))
    if target is None or made.context.scope.is_class or made.context.scope.redirects:
        return None
    scope = syntax.enclosing(document, target, cst.FunctionDef)
    used = syntax.names(document, scope)
    is_imported = scope is None and analysis.project.users_of(document.path) != ()
    if is_imported or not used.reads.keys().isdisjoint(("locals", "globals", "eval", "vars")):
        return None
    found = []
    for node in syntax.nodes_of(document, scope):
        if isinstance(node, cst.Name) and node.value == target.value:
            parent = document.parent(node)
            is_label = node in (getattr(parent, "attr", None), getattr(parent, "keyword", None))
            if parent is None or is_label or isinstance(parent, cst.AssignTarget | cst.Param):
                continue
            seen = analysis.values_at(parent) if isinstance(parent, cst.Arg | cst.Attribute) else []
            is_another = value and seen and all(v.tracked and v is not value for v in seen)
            if node is not target and not is_another:
                found.append(node)
    return found


def _target(statement: cst.CSTNode | None) -> cst.Name | None:
    target = statement.target if isinstance(statement, cst.AnnAssign) else None
    if isinstance(statement, cst.Assign) and len(statement.targets) == 1:
        target = statement.targets[0].target
    return target if isinstance(target, cst.Name) else None
