"""Where the value of an expression goes, as far as the text around it shows."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.fixes.editor import Editor


def of(editor: Editor, target: cst.CSTNode) -> list[cst.CSTNode]:
    """The other mentions of a variable or an attribute, except where it is assigned."""
    name = syntax.dotted(target)
    is_local = isinstance(target, cst.Name) and not editor.is_shared(target.value)
    scope = editor.enclosing(target, cst.FunctionDef) if is_local else None
    return [
        node
        for node in syntax.nodes_of(editor.document, scope)
        if isinstance(node, cst.Name | cst.Attribute)
        and name is not None
        and syntax.dotted(node) == name
        and _is_a_read(editor, node)
    ]


def onward(editor: Editor, node: cst.CSTNode) -> list[cst.CSTNode]:
    """The expression, or the reads of the variables that it is assigned to."""
    statement = editor.parent(node)
    if not isinstance(statement, cst.Assign):
        return [node]
    return [read for each in statement.targets for read in of(editor, each.target)]


def _is_a_read(editor: Editor, node: cst.CSTNode) -> bool:
    parent = editor.parent(node)
    if any(getattr(parent, part, None) is node for part in ("attr", "keyword", "name")):
        return False
    while isinstance(parent, cst.BaseElement | cst.Tuple | cst.List):
        node, parent = parent, editor.parent(parent)
    binding = cst.AssignTarget | cst.AnnAssign | cst.For | cst.CompFor
    return not (isinstance(parent, binding) and parent.target is node)


def called_with(editor: Editor, node: cst.CSTNode) -> str | None:
    """The dotted name of the function that it is an argument of."""
    argument = editor.parent(node)
    call = editor.parent(argument) if isinstance(argument, cst.Arg) else None
    return syntax.dotted(call.func) if isinstance(call, cst.Call) else None


def is_shown(editor: Editor, node: cst.CSTNode) -> bool:
    parent = editor.parent(node)
    return isinstance(parent, cst.FormattedStringExpression) or called_with(editor, node) == "print"


def is_used_as_a_dict(editor: Editor, node: cst.CSTNode) -> bool:
    parent = editor.parent(node)
    if isinstance(parent, cst.ComparisonTarget):
        return isinstance(parent.operator, cst.In | cst.NotIn)
    if isinstance(parent, cst.Attribute):
        return hasattr(dict, parent.attr.value)
    if isinstance(parent, cst.Subscript):
        return not is_indexed_by_number(editor, node)
    return isinstance(parent, cst.StarredDictElement) or getattr(parent, "star", "") == "**"


def is_indexed_by_number(editor: Editor, node: cst.CSTNode) -> bool:
    """Or by anything else that is not written as a string."""
    parent = editor.parent(node)
    if not isinstance(parent, cst.Subscript):
        return False
    return not isinstance(getattr(parent.slice[0].slice, "value", None), cst.BaseString)
