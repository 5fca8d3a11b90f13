"""Calls: gathering the arguments, and finding out who answers."""

from __future__ import annotations

from collections.abc import Iterable

import libcst as cst

from sb3lint.analysis.domain.code import Arguments, Instance, Method, Partial
from sb3lint.analysis.domain.core import (
    Choice,
    Const,
    Entry,
    Items,
    Mutable,
    Text,
    Unknown,
    options,
)
from sb3lint.analysis.domain.program import Class, External, Function, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, containers, functions, havoc, recipes, standard
from sb3lint.knowledge.bystanders import is_bystander

_Given = tuple[cst.Arg, Value, Site]


def call_expression(m: Machine, node: cst.Call) -> Value:
    callee = m.evaluate(node.func)
    given: list[_Given] = []
    for argument in node.args:
        value, site = m.evaluate(argument.value), m.site(argument)
        m.see(site, value)
        if argument.star == "**":
            m.use(value, "mapping", site)
        elif argument.star == "*":
            value = containers.elements(m, value, site)
        given.append((argument, m.content(value) if argument.star else value, site))
    if not m.alive:
        return Unknown()
    site = m.site(node)
    if m.configuration.is_applied:
        result = _call_with_settings(m, callee, given, site)
    else:
        result = call(m, callee, _gathered(given), site)
    m.see(site, result)
    return result


def _call_with_settings(m: Machine, callee: Value, given: list[_Given], site: Site) -> Value:
    """They often choose the keywords and the callee together."""
    varied = next((v for each, v, _ in given if each.star == "**" and isinstance(v, Choice)), None)
    if varied is None:
        return call(m, callee, _gathered(given), site)

    def with_one(option: Value) -> Value:
        live = m.store.live(callee)
        chosen = _gathered((a, option if v is varied else v, at) for a, v, at in given)
        return call(m, live, m.narrowed(chosen), site)

    return m.each(varied, with_one)


def _gathered(given: Iterable[_Given]) -> Arguments:
    arguments = Arguments([], {})
    for argument, value, site in given:
        if argument.star == "*" and isinstance(value, Items):
            arguments.open |= not value.exact
            if not arguments.open:
                arguments.positional += [Entry(item, site) for item in value.items]
        elif argument.star == "**":
            entries: dict[object, Entry] = {}
            arguments.open |= containers.merge_into(entries, value)
            arguments.keywords.update((k, e) for k, e in entries.items() if isinstance(k, str))
        elif argument.keyword is not None:
            arguments.keywords[argument.keyword.value] = Entry(value, site)
        elif not arguments.open:
            arguments.positional.append(Entry(value, site))
    return arguments


def call(m: Machine, callee: Value, arguments: Arguments, site: Site) -> Value:
    if isinstance(callee, Choice):
        return m.each(callee, lambda option: call(m, option, m.narrowed(arguments), site))
    result = _call(m, callee, arguments, site)
    if isinstance(result, Unknown) and (m.thorough or result.is_array):
        recipes.note_call(m, result, callee, arguments, site)
    return result


def _call(m: Machine, callee: Value, arguments: Arguments, site: Site) -> Value:
    if (known := m.libraries.call(callee, arguments, site)) is not None:
        return known
    if isinstance(callee, Unknown):
        return _call_unknown(m, callee, arguments, site)
    if isinstance(callee, External):
        return _call_external(m, callee, arguments, site)
    if isinstance(callee, Method):
        return _call_method(m, callee, arguments, site)
    if isinstance(callee, Function):
        return functions.call(m, callee, arguments, site)
    if isinstance(callee, Class):
        return classes.instantiate(m, callee, arguments, site)
    if isinstance(callee, Partial):
        fixed = callee.arguments
        merged = Arguments(
            fixed.positional + arguments.positional,
            {**fixed.keywords, **arguments.keywords},
            fixed.open or arguments.open,
        )
        return call(m, callee.target, merged, site)
    if isinstance(callee, Instance) and callee.cls and (method := callee.cls.method("__call__")):
        return functions.call(m, method, arguments, site, callee)
    return havoc.opaque_call(m, arguments, "comes from calling something that is not known", site)


def _call_unknown(m: Machine, callee: Unknown, arguments: Arguments, site: Site) -> Value:
    name, first = callee.member, arguments.first()
    if name == "get" and isinstance(first, Const) and callee.whole is not None:
        return callee.whole.part(first.kind)
    if callee.whole is not None and name in recipes.RESIZING:
        recipes.note_change(m, callee.whole, resizes=True)
    root = callee
    while root.whole is not None and root.maker is None:
        root = root.whole
    if name in ("error", "exit") and root.maker == "argparse.ArgumentParser":
        return standard.FUNCTIONS["sys.exit"](m, arguments, site)
    if name in standard.LOGGING_METHODS:
        m.show(arguments.values(), site)
        return Unknown()
    by = "builtins" if name in standard.KEEPING_METHODS else root.maker
    result = havoc.opaque_call(m, arguments, callee.why, site, callee, by=by)
    result.origin = callee.origin or site
    result.call_shape = _shape(callee, arguments) if callee.whole is None else None
    return result


def _call_external(m: Machine, callee: External, arguments: Arguments, site: Site) -> Value:
    if model := standard.FUNCTIONS.get(callee.name):
        return model(m, arguments, site)
    why = f"comes from `{callee.name.removeprefix('builtins.')}`, which is outside the project"
    if callee.name.startswith(standard.HARMLESS):
        m.show(arguments.values(), site)
        # Such as `map`, which calls what it is given.
        given = (v for each in arguments.values() for v in options(each))
        code = [each for each in given if isinstance(each, Function | Method | Partial)]
        havoc.havoc(m, code, site, may_change=False)
        result = havoc.opaque_result(arguments, why, site)
    else:
        result = havoc.opaque_call(m, arguments, why, site, by=callee.name)
    result.maker = callee.name
    result.call_shape = None if is_bystander(callee.name) else _shape(callee.name, arguments)
    return result


def _shape(callee: object, arguments: Arguments) -> object:
    flags = (v.value for v in arguments.values() if isinstance(v, Const) and type(v.value) is bool)
    return callee, *flags


def _call_method(m: Machine, method: Method, arguments: Arguments, site: Site) -> Value:
    receiver, name = method.receiver, method.name
    if method.function is not None:
        return functions.call(m, method.function, arguments, site, receiver)
    if isinstance(receiver, Mutable):
        return containers.method(m, receiver, name, arguments, site)
    if isinstance(receiver, Const | Text):
        return standard.text_method(receiver, name, arguments, site)
    return havoc.opaque_call(m, arguments, f"comes from `{name}`, which is not followed", site)
