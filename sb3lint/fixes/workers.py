"""Reaching an env inside a VecEnv through `get_attr` and `env_method`."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Array,
    Const,
    Count,
    Entries,
    Function,
    Items,
    Mutable,
    Space,
    Text,
    Unknown,
    Value,
    VecEnv,
    is_none,
    options,
)
from sb3lint.fixes import reads, unpacking
from sb3lint.fixes.editor import Editor, require
from sb3lint.knowledge import symbols
from sb3lint.sources.walk import walk

_ENV_METHODS = ("close", "render", "reset", "step")
_CONSUMING = (
    *(cst.Expr, cst.BinaryOperation, cst.UnaryOperation, cst.FormattedStringExpression),
    *(cst.If, cst.While, cst.Assert, cst.Index, cst.Comparison, cst.ComparisonTarget),
)
_CHANGING = frozenset({"copyto", "fill_diagonal", "place", "put", "putmask", "shuffle"})
_COMPUTED = (
    *(cst.BinaryOperation, cst.UnaryOperation, cst.Comparison, cst.BaseNumber, cst.BaseString),
)
_MAX_DEPTH = 4
_DESCRIPTIONS = ("action_space", "metadata", "observation_space", "render_mode", "spec")
_READERS = frozenset(
    {
        *("abs", "add_scalar", "bool", "float", "format", "info", "int", "len", "list"),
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
    require(not any(_is_changed_here(editor, use) for use in reads.onward(editor, result)))
    if call is None:
        editor.replace(node, f"{editor.text(vec)}.get_attr({', '.join([name, *selector])})[0]")
        return None
    keywords = {syntax.dotted(argument.keyword) for argument in call.args}
    require(not keywords & {"indices", "method_name"})
    require(not any(argument.star == "**" for argument in call.args))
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
    if _answers_by_itself(vec):
        return True
    if not vec.envs:
        monitor = symbols.by_key("stable_baselines3.Monitor")
        return monitor is None or name in monitor.attributes or name.startswith("_")
    wrappers = [layer for env in vec.envs for layer in env.layers[:-1]]
    unreachable = name.startswith("_") and analysis.versions.sb3.version < (2, 4)
    return any(unreachable or layer.has_own(name) is not False for layer in wrappers)


def _answers_by_itself(vec: VecEnv) -> bool:
    classes = (layer.cls for layer in vec.layers if layer.cls)
    return any(each.find("get_attr") or each.find("env_method") for each in classes)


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
    result = call or node
    own = [each for each in classes if each.declares(name)]
    if call:
        is_sent, is_settled = all(_returns_data(vec, m) for m in methods if m), not any(methods)
        is_settled |= all(_returns_a_value(vec, each) for each in methods if each)
    else:
        held = _initial(vec, name)
        is_sent = not own or (bool(held) and all(map(_is_data, held)))
        # A spec holds its entry point, which may be a lambda.
        is_sent &= name != "spec" or not any(env.core.cls for env in vec.envs)
        is_settled = bool(held) and all(isinstance(each, Const | Count | Text) for each in held)
        is_settled |= not own and name in _DESCRIPTIONS
    # Between `step_async` and `step_wait`, a worker's next answer is that of the step.
    is_sent &= not syntax.is_named(editor.document, "step_async") and not _answers_by_itself(vec)
    # A copy that is kept, or handed on, no longer follows the env's own list or array.
    return plain_arguments and is_sent and (is_settled or _is_consumed(editor, result))


def _initial(vec: VecEnv, name: str) -> list[Value]:
    layers = (layer for env in vec.envs for layer in env.layers)
    found = (each.slots.get(name) or (each.cls and each.cls.find(name)) for each in layers)
    held = [option for v in found if v for option in options(getattr(v, "initial", v))]
    if any(map(is_none, held)) and any(
        e.core.cls and name in e.core.cls.volatile for e in vec.envs
    ):
        # None only holds the place for what another method assigns.
        later = (hook.writes.get(name) for env in vec.envs for hook in env.core.hooks.values())
        held += [option for each in later for option in options(each)] or [Unknown()]
    return held


def _is_data(value: Value) -> bool:
    """As opposed to a function, a lock, a file or a simulator, which may not be pickled."""
    if isinstance(value, Unknown):
        return isinstance(value, Array | Count | Text) or (value.maker or "").startswith("numpy.")
    return isinstance(value, Const | Space) or _holds_data(value, 0)


def _holds_data(container: Value, depth: int) -> bool:
    content = container.slots["content"] if isinstance(container, Mutable) else container
    if not isinstance(content, Items | Entries) or depth > _MAX_DEPTH:
        return False
    items = (
        content.items if isinstance(content, Items) else [e.value for e in content.entries.values()]
    )
    return all(
        _holds_data(each, depth + 1) if isinstance(each, Mutable | Items) else _is_data(each)
        for each in items
    )


def _returns_data(vec: VecEnv, method: Function) -> bool:
    def is_data(node: cst.CSTNode | None) -> bool:
        if isinstance(node, cst.Tuple | cst.List | cst.Dict):
            return all(is_data(each.value) for each in node.elements)
        if isinstance(node, cst.Subscript):
            return is_data(node.value)
        name = syntax.dotted(syntax.callee(node)) or "" if node else "None"
        if isinstance(node, cst.Call):
            return name in _READERS or name.startswith(("np.", "math."))
        held = _initial(vec, name.removeprefix("self.")) if name.startswith("self.") else []
        is_constant = name in ("None", "True", "False")
        return (
            is_constant or isinstance(node, _COMPUTED) or (bool(held) and all(map(_is_data, held)))
        )

    yields = any(isinstance(node, cst.Yield) for node in walk(method.node.body))
    return not yields and all(is_data(each.value) for each in syntax.returns(method.node))


def _returns_a_value(vec: VecEnv, method: Function) -> bool:
    """What it returns is newly computed or cannot change, so it is not the env's own list."""
    for returned in (each.value for each in syntax.returns(method.node)):
        owner, _, name = (syntax.dotted(returned) or "").partition(".")
        held = _initial(vec, name) if owner == "self" else []
        is_constant = bool(held) and all(isinstance(each, Const) for each in held)
        is_converted = isinstance(returned, cst.Call) and syntax.dotted(returned.func) in _READERS
        if not (returned is None or is_constant or is_converted or isinstance(returned, _COMPUTED)):
            return False
    return True


def _is_consumed(editor: Editor, node: cst.CSTNode) -> bool:
    """It, or a part of it, is only computed with or shown."""
    parent = editor.parent(node)
    while isinstance(parent, cst.Attribute | cst.Subscript) or syntax.call_of(
        editor.document, node
    ):
        assert parent is not None
        node, parent = parent, editor.parent(parent)
    comparison = editor.parent(parent) if isinstance(parent, cst.ComparisonTarget) else parent
    for each in comparison.comparisons if isinstance(comparison, cst.Comparison) else ():
        if isinstance(each.operator, cst.Is | cst.IsNot) and editor.text(each.comparator) != "None":
            return False
    if not isinstance(parent, cst.Arg):
        return isinstance(parent, _CONSUMING)
    name = reads.called_with(editor, node) or ""
    last = name.rpartition(".")[2]
    is_numeric = name.startswith(("np.", "plt.", "math.")) and last not in _CHANGING
    return syntax.dotted(parent.keyword) != "out" and (is_numeric or last in _READERS)
