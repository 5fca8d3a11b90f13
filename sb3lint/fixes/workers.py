"""Reaching an env inside a VecEnv through `get_attr` and `env_method`."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Const, Count, Text, VecEnv
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor, require
from sb3lint.knowledge import symbols

_ENV_METHODS = ("close", "render", "reset", "step")
_KEEPING = (cst.Assign, cst.AnnAssign, cst.NamedExpr, cst.Return, cst.Element, cst.DictElement)
_READERS = frozenset(
    {
        *("abs", "add_scalar", "append", "bool", "float", "format", "info", "int", "len", "list"),
        *("max", "min", "print", "range", "record", "round", "sorted", "str", "sum", "tuple"),
    }
)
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
    require(not any(_is_changed_here(editor, use) for use in _uses(editor, result)))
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


def _uses(editor: Editor, node: cst.CSTNode) -> list[cst.CSTNode]:
    """The expression, and the reads of the variables that it is assigned to."""
    statement = editor.parent(node)
    if not isinstance(statement, cst.Assign):
        return [node]
    names = {syntax.dotted(each.target) for each in statement.targets} - {None}
    is_local = not any("." in (name or "") for name in names)
    scope = editor.enclosing(node, cst.FunctionDef) if is_local else None
    return [
        other
        for other in syntax.nodes_of(editor.document, scope)
        if isinstance(other, cst.Name | cst.Attribute)
        and syntax.dotted(other) in names
        and not isinstance(editor.parent(other), cst.AssignTarget)
    ]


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


def is_shadowed(analysis: Analysis, vec: VecEnv, name: str) -> bool:
    """Whether a wrapper would answer for the env inside."""
    if not vec.envs:
        monitor = symbols.by_key("stable_baselines3.Monitor")
        return monitor is None or name in monitor.attributes or name.startswith("_")
    wrappers = [layer for env in vec.envs for layer in env.layers[:-1]]
    unreachable = name.startswith("_") and analysis.versions.sb3.version < (2, 4)
    return any(unreachable or layer.has_own(name) is not False for layer in wrappers)


def is_as_good_as_the_original(
    analysis: Analysis, editor: Editor, vec: VecEnv, node: cst.Attribute
) -> bool:
    """Whether it makes no difference that a worker sends, and gets, copies."""
    call = syntax.call_of(editor.document, node)
    values = [v for argument in (call.args if call else ()) for v in analysis.values_at(argument)]
    name = node.attr.value
    classes = [layer.cls for env in vec.envs for layer in env.layers if layer.cls]
    methods = [cls.method(name) for cls in classes]
    is_method = name in _ENV_METHODS or any(each and each.binding != "property" for each in methods)
    require(call or not is_method)
    plain_arguments = all(isinstance(value, Const | Count | Text) for value in values)
    # A copy that is kept no longer follows the env's own list or array.
    is_kept = not call and isinstance(editor.parent(node), _KEEPING)
    initial = [getattr(v, "initial", v) for env in vec.envs if (v := env.core.slots.get(name))]
    is_stale = is_kept and not (initial and all(isinstance(each, Const) for each in initial))
    return (
        plain_arguments
        and not is_stale
        and not any(_is_passed_on(editor, use) for use in _uses(editor, call or node))
    )


def _is_passed_on(editor: Editor, node: cst.CSTNode) -> bool:
    """To a function that might change it."""
    argument = editor.parent(node)
    call = editor.parent(argument) if isinstance(argument, cst.Arg) else None
    name = syntax.dotted(call.func) or "" if isinstance(call, cst.Call) else "print"
    return not (name.startswith(("np.", "plt.", "math.")) or name.rpartition(".")[2] in _READERS)
