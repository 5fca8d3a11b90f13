"""Running a file: its top level, then whatever in it nothing was seen to call."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import relevance, syntax
from sb3lint.analysis.language import classes, functions
from sb3lint.analysis.libraries import callbacks, presumed, protocols
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.sites import Context, Frame, Site
from sb3lint.analysis.values import (
    Arguments,
    Callback,
    Class,
    Function,
    Instance,
    Value,
    instance_type,
    tick,
)
from sb3lint.sources.walk import walk


def run_file(m: Machine) -> None:
    m.load(m.main)
    m.importing = False
    # A function that this file mentions is best run from there, with its arguments.
    for mentioned_too in (False, True):
        for function in m.functions:
            if function.node in m.visited or not (mentioned_too or _is_root(m, function)):
                continue
            _run_uncalled(m, function)
    for cls in m.classes:
        if (
            not cls.instances
            and instance_type(cls.symbol, cls) is not Instance
            and cls.node not in m.visited
        ):
            with m.aside():
                _receiver(m, cls, _start(m, cls.origin))


def _is_root(m: Machine, function: Function) -> bool:
    if isinstance(function.node, cst.Lambda):
        return True
    if function.owner is not None and function.name in (*callbacks.HOOKS, "__init__"):
        return False
    return syntax.mentions(m.main.source, function.name) == 1


def _start(m: Machine, origin: Site) -> Site:
    """Begin a run that no known code leads to."""
    m.detached = tick()
    m.work = 0
    m.calls.clear()
    m.context = Context(Frame(m.main, m.store.mark()), m.main.scope)
    m.store.forget_facts()
    return m.site(origin.node)


def _run_uncalled(m: Machine, function: Function) -> None:
    node, cls = function.node, function.owner
    m.visited.add(node)
    if isinstance(node, cst.Lambda) and not any(isinstance(n, cst.Call) for n in walk(node.body)):
        return
    held = next(iter(cls.instances), None) if cls else None
    if not relevance.is_relevant(m, function, held) and not (
        cls and relevance.holds_rl(function, cls)
    ):
        return
    with m.aside():
        site = _start(m, function.origin)
        receiver: Value | None = None
        if cls is not None and function.binding == "class":
            receiver = cls
        elif cls is not None and function.binding != "static":
            receiver = _receiver(m, cls, site)
            if function.name == "__init__":
                return
        if isinstance(receiver, Callback) and function.name in callbacks.HOOKS:
            protocols.run_hook(m, receiver, function, Arguments(), site)
        else:
            functions.call(m, function, Arguments(open=True), site, receiver)


def _receiver(m: Machine, cls: Class, site: Site) -> Instance:
    """An instance to run a method on: one that the file makes, or else one made for the purpose."""
    m.visited.add(cls.node)
    heirs = (each for other in m.classes if cls in other.mro for each in other.instances)
    instance = next(iter(cls.instances), None) or next(heirs, None)
    if instance is None:
        if ("receiver", cls) not in m.memo:
            m.memo["receiver", cls] = classes.detached_instance(m, cls, site)
        instance = m.memo["receiver", cls]
    assert instance is not None
    classes.unsettle(m, instance)
    if isinstance(instance, Callback):
        callbacks.bind(m, instance, presumed.model(site), site)
    return instance
