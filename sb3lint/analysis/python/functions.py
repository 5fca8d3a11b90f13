"""Defining and running the project's functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import any_of
from sb3lint.analysis.domain.code import Arguments, Instance, Method
from sb3lint.analysis.domain.core import NONE, Entries, Items, Mutable, Unknown, options
from sb3lint.analysis.domain.program import Class, External, Frame, Function, Scope, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import havoc

MAX_DEPTH = 24
MAX_RUNS_OF_A_CALL = 24
"""Within one statement of an entry point. It keeps the work linear in the size of the code."""

_MAX_IDLE_RUNS = 3
_LONG = 30

_BINDINGS = {
    "builtins.staticmethod": "static",
    "builtins.classmethod": "class",
    "builtins.property": "property",
    "functools.cached_property": "property",
    "contextlib.contextmanager": "context",
}
_TRANSPARENT = frozenset(
    {
        "abstractmethod",
        "cache",
        "cache_data",
        "cache_resource",
        "final",
        "inference_mode",
        "lru_cache",
        "no_grad",
        "override",
        "wraps",
    }
)


def create(m: Machine, node: cst.FunctionDef | cst.Lambda) -> Function:
    defaults = {
        param.name.value: m.evaluate(param.default)
        for param in syntax.parameters(node)
        if param.default is not None
    }
    site = m.site(node)
    function = Function(node, site, defaults)
    scope: Scope | None = site.context.scope
    while scope is not None and not scope.captured:
        scope.captured = True
        scope = scope.parent
    if site.context.passes and site.context.passes[-1].loop.frame is site.frame:
        m.activity += 1
        function.captures = free_variables(function)
    if site.frame.module is m.main:
        m.functions.append(function)
    return function


def free_variables(function: Function) -> dict[str, Value]:
    """What the outer variables that a function reads hold now."""
    used = syntax.names(function.origin.document, function.node)
    defaults = {syntax.dotted(p.default) for p in function.node.params.params if p.default}
    found = {}
    for name in sorted(used.read - used.bound - (defaults - _read_in_body(function))):
        if (value := function.closure.find(name)) is not None:
            found[name] = value
    return found


def _read_in_body(function: Function) -> set[str]:
    return syntax.names(function.origin.document, function.node.body).read


def decorate(m: Machine, function: Function, decorators: Sequence[cst.Decorator]) -> Value:
    value: Value = function
    for each in reversed(decorators):
        node = each.decorator
        if isinstance(node, cst.Attribute) and node.attr.value in ("setter", "deleter"):
            getter = m.evaluate(node.value)
            if isinstance(getter, Function) and node.attr.value == "setter":
                getter.setter = function
            return getter
        applied = m.evaluate(node.func if isinstance(node, cst.Call) else node)
        name = applied.name if isinstance(applied, External) else ""
        if name in _BINDINGS and isinstance(value, Function):
            value.binding = _BINDINGS[name]
        elif name.rpartition(".")[2] in _TRANSPARENT:
            function.abstract |= name == "abc.abstractmethod"
        else:
            decorator = m.evaluate(node) if isinstance(node, cst.Call) else applied
            value = m.call(decorator, Arguments.of(m.site(node), value), m.site(node))
    return value


def bind_method(m: Machine, function: Function, receiver: Instance | Class, site: Site) -> Value:
    if function.binding == "static":
        return function
    if function.binding == "class":
        cls = receiver if isinstance(receiver, Class) else receiver.cls
        return Method(cls or Unknown(), function.name, function)
    if isinstance(receiver, Class):
        return function
    method = Method(receiver, function.name, function)
    return m.call(method, Arguments(), site) if function.binding == "property" else method


def call(
    m: Machine, function: Function, arguments: Arguments, site: Site, receiver: Value | None = None
) -> Value:
    return run(m, function, arguments, site, receiver)[0]


def run(
    m: Machine,
    function: Function,
    arguments: Arguments,
    site: Site,
    receiver: Value | None = None,
    *,
    always: bool = False,
) -> tuple[Value, Frame | None]:
    """The result of a call, and its frame if it was followed."""
    is_entry = isinstance(site.node, cst.FunctionDef | cst.Lambda) or always
    matters = is_entry or m.focus.follows(function, arguments, receiver, site)
    shape = _shape(m, function, arguments, receiver)
    reason = _bound_reached(m, function, site, None if is_entry else shape)
    if reason and matters and any(each.tracked for each in (*arguments.values(), receiver or NONE)):
        m.hit_bound(site, f"`{function.name}` {reason}")
    reason = reason or _reason_to_skip(function, site, matters)
    if reason:
        havoc.skip_call(m, function, arguments, receiver, site, matters=matters)
        why = f"comes from `{function.name}`, which {reason}"
        return havoc.opaque_result(arguments, why, site), None
    m.visited.add(function.node)
    outer, thrown = m.context, m.thrown
    module = function.origin.frame.module
    frame = Frame(module, m.store.mark(), function, site, receiver, site.frame.depth + 1)
    scope = Scope(function.closure)
    m.context = outer.inside(frame, scope)
    given = [receiver] if receiver is not None else []
    scope.slots.update(_parameters(m, function, given, arguments, site))
    if receiver is None and function.owner is not None and function.binding == "method":
        frame.receiver = arguments.at(0)
    result = _run_body(m, function, frame, scope)
    m.context = outer
    if not m.alive and m.thrown == thrown:
        m.alive = True
        result = Unknown(f"`{function.name}` does not return", site)
    if frame.yielded:
        is_manager = function.binding == "context"
        result = any_of(frame.yielded) if is_manager else Items("iterator", (*frame.yielded,), None)
    elif not any(map(m.libraries.defies_annotations, arguments.values())):
        result = _as_annotated(m, function, result, frame)
    if shape is not None and not m.focus.matters(result):
        m.idle_runs[shape] = m.idle_runs.get(shape, 0) + 1
    return result, frame


def _shape(m: Machine, function: Function, arguments: Arguments, receiver: Value | None) -> object:
    """For a long function of another file: what tells one call of it from another."""
    if function.origin.frame.module is m.main or receiver is not None:
        return None
    if syntax.cost(function.origin.document, function.node) < _LONG:
        return None
    return (function.node, *(each.kind for each in arguments.values() if each.tracked))


def _as_annotated(m: Machine, function: Function, result: Value, frame: Frame) -> Value:
    node = function.node
    if not isinstance(node, cst.FunctionDef) or node.returns is None or not m.alive:
        return result
    outer = m.context
    m.context = outer.inside(frame, function.closure)
    result = m.refine(result, node.returns, m.site(node.returns.annotation))
    m.context = outer
    return result


def _bound_reached(m: Machine, function: Function, site: Site, shape: object) -> str | None:
    m.calls[site.node, function.node] += 1
    if site.frame.depth >= MAX_DEPTH:
        return "is called too deeply to follow"
    if m.calls[site.node, function.node] > MAX_RUNS_OF_A_CALL or m.out_of_fuel:
        return "is called too often to follow"
    if m.idle_runs.get(shape, 0) >= _MAX_IDLE_RUNS:
        return "has been followed often enough with such arguments"
    return None


def _reason_to_skip(function: Function, site: Site, matters: bool) -> str | None:
    if function.abstract and syntax.is_stub(function.node):
        return "is abstract"
    if any(each.frame.function is function for each in site.stack()):
        return "is recursive"
    return None if matters else "has nothing to do with envs or models"


def _run_body(m: Machine, function: Function, frame: Frame, scope: Scope) -> Value:
    result: Value = NONE
    if isinstance(function.node, cst.Lambda):
        result = m.evaluate(function.node.body)
        frame.returns.append((m.site(function.node.body), result))
    else:
        m.execute(function.node.body)
        if m.alive:
            frame.returns.append((m.site(function.node), NONE))
    scope.finished = not scope.captured
    if frame.exits:
        if m.alive:
            frame.exits.append(m.store.capture(frame.mark, NONE))
        m.store.undo(frame.mark)
        result = m.store.join(frame.exits)
        frame.exits.clear()
        m.alive = True
    return result


def _parameters(
    m: Machine, function: Function, given: list[Value], arguments: Arguments, site: Site
) -> Mapping[str, Value]:
    params = function.node.params
    given = given + [entry.value for entry in arguments.positional]
    keywords = dict(arguments.keywords)
    positional = function.positional
    bound: dict[str, Value] = {}
    for index, param in enumerate(syntax.parameters(function.node)):
        name = param.name.value
        if index < min(len(given), len(positional)):
            value = given[index]
        elif name in keywords:
            value = keywords.pop(name).value
        else:
            value = _default(m, function, param, arguments.open)
        if param.annotation is not None:
            value = m.refine(value, param.annotation, m.site(param.name))
        bound[name] = value
    if isinstance(params.star_arg, cst.Param):
        rest = tuple(given[len(positional) :])
        bound[params.star_arg.name.value] = Items(
            "tuple", rest, None if arguments.open else len(rest), site
        )
    if params.star_kwarg is not None:
        bound[params.star_kwarg.name.value] = Mutable(Entries(keywords, arguments.open, site))
    return bound


def _default(m: Machine, function: Function, param: cst.Param, may_be_given: bool) -> Value:
    default = function.defaults.get(param.name.value)
    if default is not None and not may_be_given:
        return default
    # With no caller to go by, a default env or class still says what the function is for.
    if any(
        v.tracked or isinstance(v, Class) or getattr(v, "symbol", None) for v in options(default)
    ):
        return default or NONE
    why = f"`{param.name.value}` is a parameter of `{function.name}`, with no known argument"
    return Unknown(why, m.site(param.name))


def leave(m: Machine, value: Value, site: Site) -> None:
    """`return value`."""
    frame = site.frame
    if site.context.is_unproved and not (frame.caller and frame.caller.context.is_unproved):
        value = Unknown("is returned by a fallback", site)
    frame.returns.append((site, value))
    frame.exits.append(m.store.capture(frame.mark, value))
    own_loops = sum(each.loop.frame is frame for each in site.context.passes)
    if own_loops:
        m.note_cut(own_loops)
    m.alive = False
