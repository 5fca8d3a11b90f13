"""Calls: gathering the arguments, and finding out who answers."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis.language import classes, containers, functions, havoc, standard
from sb3lint.analysis.libraries import arrays, constructors, makers, members, models, results
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import (
    NONE,
    Arguments,
    Choice,
    Class,
    Const,
    Entry,
    External,
    Function,
    Instance,
    Method,
    Mutable,
    Partial,
    Policy,
    Text,
    Unknown,
    Value,
    on_platform,
)


def call_expression(m: Machine, node: cst.Call) -> Value:
    callee = m.evaluate(node.func)
    arguments = Arguments()
    for argument in node.args:
        value = m.evaluate(argument.value)
        site = m.site(argument)
        m.seen[argument].append((site, value))
        if argument.star == "*":
            spread = containers.elements(m, value, site)
            arguments.open |= not spread.exact
            if not arguments.open:
                arguments.positional += [Entry(item, site) for item in spread.items]
        elif argument.star == "**":
            m.use(value, "mapping", site)
            entries: dict[object, Entry] = {}
            arguments.open |= containers.merge_into(entries, m.content(value))
            arguments.keywords.update((k, e) for k, e in entries.items() if isinstance(k, str))
        elif argument.keyword is not None:
            arguments.keywords[argument.keyword.value] = Entry(value, site)
        elif not arguments.open:
            arguments.positional.append(Entry(value, site))
    if not m.alive:
        return Unknown()
    site = m.site(node)
    result = call(m, callee, arguments, site)
    m.seen[node].append((site, result))
    return result


def call(m: Machine, callee: Value, arguments: Arguments, site: Site) -> Value:
    if isinstance(callee, Choice):
        return m.each(callee, lambda option: call(m, option, m.narrowed(arguments), site))
    if (declared := makers.declared_factory(m, callee, site)) is not None:
        return declared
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
    if name == "predict" and isinstance(callee.whole, Policy):
        return models.method(m, callee.whole.model, "predict", arguments, site)
    if isinstance(name, str):
        if (known := arrays.method_of_unknown(m, callee, name, site)) is not None:
            return known
        results.note_unknown_receiver(m, name, arguments, site)
    root = callee
    while root.whole is not None and root.maker is None:
        root = root.whole
    if name in ("error", "exit") and root.maker == "argparse.ArgumentParser":
        return standard.FUNCTIONS["sys.exit"](m, arguments, site)
    if name in standard.LOGGING_METHODS:
        results.note_shown(m, arguments.values(), site)
        return Unknown()
    by = "builtins" if name in standard.KEEPING_METHODS else root.maker
    result = havoc.opaque_call(m, arguments, callee.why, site, callee, by=by)
    result.origin = callee.origin or site
    return result


def _call_external(m: Machine, callee: External, arguments: Arguments, site: Site) -> Value:
    if callee.name.endswith(".register_policy"):
        m.patched.add("policy_aliases")
    if model := standard.FUNCTIONS.get(callee.name):
        return model(m, arguments, site)
    found = (
        arrays.function(m, callee.name, arguments, site)
        or makers.third_party(m, callee, arguments, site)
        or constructors.call(m, callee, arguments, site)
    )
    if found is not None:
        return found
    why = f"comes from `{callee.name.removeprefix('builtins.')}`, which is outside the project"
    if callee.name.startswith(
        ("gym.envs.registry", "gymnasium.envs.registry", "gymnasium.registry")
    ):
        return on_platform(site)
    if callee.name.startswith(standard.HARMLESS):
        results.note_shown(m, arguments.values(), site)
        result = havoc.opaque_result(arguments, why, site)
    else:
        result = havoc.opaque_call(m, arguments, why, site, by=callee.name)
    result.maker = callee.name
    return result


def _call_method(m: Machine, method: Method, arguments: Arguments, site: Site) -> Value:
    receiver = method.receiver
    if isinstance(receiver, Instance) and receiver.tracked:
        return members.call(m, receiver, method, arguments, site)
    if method.function is not None:
        return functions.call(m, method.function, arguments, site, receiver)
    if isinstance(receiver, Instance) and receiver.symbol and method.name == "__init__":
        constructors.initialise(m, receiver, receiver.symbol, arguments, site)
        return NONE
    if isinstance(receiver, Mutable):
        return containers.method(m, receiver, method.name, arguments, site)
    if isinstance(receiver, Const | Text):
        return standard.text_method(receiver, method.name, arguments, site)
    if isinstance(receiver, External | Class):
        return constructors.call_on_class(m, receiver, method.name, arguments, site)
    return results.call(m, receiver, method.name, arguments, site)
