"""Reaching an env inside a VecEnv through `get_attr` and `env_method`."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Const, Count, Text
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor, require

_READ_ONLY_METHODS = frozenset(
    {
        *("astype", "copy", "count", "get", "index", "item", "items", "keys", "max", "mean"),
        *("min", "sum", "tolist", "values", "flatten", "reshape", "format", "lower", "upper"),
    }
)


def reach(
    editor: Editor, vec: cst.BaseExpression, node: cst.Attribute, indices: str | None = None
) -> cst.Call | None:
    """Rewrite `node`, an attribute of an env, as a request to `vec`. Return its call, if any."""
    name = editor.quoted(node.attr.value, node)
    selector = [] if indices is None else [f"indices={indices}"]
    call = syntax.call_of(editor.document, node)
    result = call or node
    require(not is_changed(editor, result))
    if call is None:
        editor.replace(node, f"{editor.text(vec)}.get_attr({', '.join([name, *selector])})[0]")
        return None
    keywords = {syntax.dotted(argument.keyword) for argument in call.args}
    require(not keywords & {"indices", "method_name"})
    editor.replace(node, f"{editor.text(vec)}.env_method")
    if call.args:
        require(not isinstance(call.args[0].value, cst.GeneratorExp))
        editor.before(call.args[0], f"{name}, ")
        for each in selector:
            editor.add_argument(call, each)
    else:
        editor.before_closing(call, ", ".join([name, *selector]))
    if not syntax.is_discarded(editor.document, call):
        editor.after(call, "[0]")
    return call


def is_changed(editor: Editor, node: cst.CSTNode) -> bool:
    """Whether the code may change this value in place, directly or through a variable."""
    if _is_changed_here(editor, node):
        return True
    statement = editor.parent(node)
    if not isinstance(statement, cst.Assign):
        return False
    names = {syntax.dotted(each.target) for each in statement.targets}
    scope = editor.enclosing(node, cst.FunctionDef)
    return any(
        isinstance(other, cst.Name | cst.Attribute)
        and syntax.dotted(other) in names
        and not isinstance(editor.parent(other), cst.AssignTarget)
        and _is_changed_here(editor, other)
        for other in syntax.nodes_of(editor.document, scope)
    )


def _is_changed_here(editor: Editor, node: cst.CSTNode) -> bool:
    parent = editor.parent(node)
    while isinstance(parent, cst.Attribute | cst.Subscript) and parent.value is node:
        node, parent = parent, editor.parent(parent)
        if isinstance(node, cst.Attribute) and syntax.call_of(editor.document, node):
            return node.attr.value not in _READ_ONLY_METHODS
    while isinstance(parent, cst.Element | cst.Tuple | cst.List):
        node, parent = parent, editor.parent(parent)
    written = cst.AssignTarget | cst.AugAssign | cst.AnnAssign | cst.Del | cst.For
    return isinstance(parent, written) and parent.target is node


def assign_inside(
    editor: Editor, vec: cst.BaseExpression, node: cst.Attribute, indices: str | None = None
) -> None:
    """Rewrite `node = value` so that it lands on whichever layer of the env has the attribute."""
    statement = unpacking.assignment_to(editor, node)
    value = editor.text(statement.value)
    value = (
        f"({value})"
        if isinstance(statement.value, cst.Tuple) and not statement.value.lpar
        else value
    )
    given = ['"set_wrapper_attr"', f'"{node.attr.value}"', value]
    given += [] if indices is None else [f"indices={indices}"]
    editor.replace(statement, f"{editor.text(vec)}.env_method({', '.join(given)})")


def takes_plain_values(analysis: Analysis, call: cst.Call) -> bool:
    """Whether a worker's copies of the arguments are as good as the originals."""
    values = [value for argument in call.args for value in analysis.values_at(argument)]
    return all(isinstance(value, Const | Count | Text) for value in values)
