"""Running a file: its top level, then whatever in it nothing was seen to call."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Context, Frame, Site
from sb3lint.analysis.libraries import callbacks, presumed, protocols, relevance
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, functions
from sb3lint.analysis.values import (
    Arguments,
    Callback,
    Class,
    Entry,
    Function,
    Instance,
    Model,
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
            if m.configuration.may_start_at(function.node):
                _run_uncalled(m, function)
    for cls in m.classes:
        is_unused = not cls.instances and instance_type(cls.symbol, cls) is not Instance
        if is_unused and m.configuration.may_start_at(cls.node):
            _instance_of(m, cls, own=True)


def _is_root(m: Machine, function: Function) -> bool:
    if isinstance(function.node, cst.Lambda):
        return True
    if function.owner is not None and function.name in (*callbacks.HOOKS, "__init__"):
        return False
    return not syntax.is_named(m.main.source, function.name)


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
    if cls is not None and function.binding not in ("class", "static"):
        _instance_of(m, cls)
    with m.aside():
        site = _start(m, function.origin)
        receiver: Value | None = None
        if cls is not None and function.binding == "class":
            receiver = cls
        elif cls is not None and function.binding != "static":
            receiver = _receiver(m, cls, site)
            if function.name in syntax.CONSTRUCTORS:
                return
        if isinstance(receiver, Callback) and function.name in callbacks.HOOKS:
            protocols.run_hook(m, receiver, function, Arguments(), site)
        else:
            given = m.libraries.parameters(function) or Arguments(open=True)
            if isinstance(receiver, Model) and function.name == "collect_rollouts":
                given.positional.append(Entry(presumed.vec_env(site), site))
            functions.call(m, function, given, site, receiver)
        m.undone[site.frame] = m.store.changes_to_older(site.frame.mark)


def _instance_of(m: Machine, cls: Class, *, own: bool = False) -> Instance:
    """An instance to run a method on: one that the file makes, or else one made for the purpose."""
    heirs = [] if own else [other for other in m.classes if cls in other.mro]
    instances = (each for other in (cls, *heirs) for each in other.instances)
    made = next((each for each in instances if isinstance(each, Instance)), None)
    if made is None and ("receiver", cls) not in m.memo:
        with m.aside():
            m.memo["receiver", cls] = classes.detached_instance(m, cls, _start(m, cls.origin))
    instance: Instance = made or m.memo["receiver", cls]
    return instance


def _receiver(m: Machine, cls: Class, site: Site) -> Instance:
    instance = _instance_of(m, cls)
    classes.unsettle(m, instance)
    if isinstance(instance, Callback):
        callbacks.bind(m, instance, presumed.model(site), site)
    return instance
