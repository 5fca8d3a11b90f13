"""What must be forgotten about a value once code that is not followed gets hold of it."""

from __future__ import annotations

from collections.abc import Iterable

import libcst as cst

from sb3lint.analysis import relevance, syntax
from sb3lint.analysis.choices import transform
from sb3lint.analysis.events import Escape
from sb3lint.analysis.libraries import episodes
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import (
    NONE,
    Arguments,
    Bundle,
    Entries,
    Env,
    Flags,
    Instance,
    Items,
    Method,
    Model,
    Mutable,
    Unknown,
    Value,
    VecEnv,
    is_none,
    options,
)

_NOT_FOLLOWED = "is set by code that has nothing to do with envs or models"
_RANDOM = frozenset({"np_random", "random"})
_GROWING = frozenset({"add", "append", "extend", "insert", "shuffle"})
_MAX_DEPTH = 2


def escape(m: Machine, value: Value, site: Site, depth: int = 0) -> None:
    for option in options(value):
        if isinstance(option, Method):
            option = option.receiver
        if isinstance(option, Flags):
            option.turn.obscured |= depth > 0 or not isinstance(site.node, cst.Call)
        elif isinstance(option, Instance):
            _escape_object(m, option, site, depth)
        elif isinstance(option, Mutable | Items | Entries) and depth < _MAX_DEPTH:
            _escape_container(m, option, site, depth)
        elif option.tracked:
            m.use(option, "other", site)


def loosen(m: Machine, container: Mutable, *, removes: bool = False) -> None:
    """Things may have been added to it, or with `removes` also replaced or taken out."""

    def looser(content: Value) -> Value:
        if removes:
            return Unknown("is changed by code that is not followed")
        if isinstance(content, Items) and content.length is not None:
            return Items(content.form, content.items, None, content.origin)
        if isinstance(content, Entries) and not content.open:
            return Entries(content.entries, True, content.origin)
        return content

    content = container.slots["content"]
    if (changed := transform(content, looser)) is not content:
        m.store.set(container, "content", changed)


def _escape_container(m: Machine, container: Value, site: Site, depth: int) -> None:
    if isinstance(container, Mutable):
        loosen(m, container)
    for content in options(m.content(container)):
        if isinstance(content, Items):
            inside = content.items
        elif isinstance(content, Entries):
            inside = tuple(entry.value for entry in content.entries.values())
        else:
            continue
        for each in inside:
            if isinstance(each, Instance):
                escape(m, each, site, depth + 1)


def _escape_object(m: Machine, instance: Instance, site: Site, depth: int) -> None:
    instance.shaken = True
    if not instance.tracked:
        held = [each for each in instance.slots.values() if isinstance(each, Instance)]
        for each in held if depth < _MAX_DEPTH else ():
            escape(m, each, site, depth + 1)
        return
    m.emit(Escape(site, instance))
    unseen = Unknown("was handed to code that the analysis does not follow", site)
    if isinstance(instance, Env | VecEnv):
        episodes.forget(m, instance)
    if isinstance(instance, VecEnv):
        for layer in instance.layers:
            for key in (
                ("training", "norm_obs", "#statistics") if layer.is_a("VecNormalize") else ()
            ):
                m.store.set(layer, key, unseen)
    if isinstance(instance, Model):
        m.store.set(instance, "#learned", unseen)
        if is_none(instance.slots.get("env")):
            m.store.set(instance, "env", unseen)


def opaque_result(
    arguments: Arguments, why: str, site: Site, callee: Value | None = None
) -> Unknown:
    """The result of a call that is not followed. A test of it may be a test of its arguments."""
    result = Unknown(why, site)
    about = set(callee.about if isinstance(callee, Unknown) else ())
    for value in arguments.values():
        for option in options(value):
            if isinstance(option, Unknown):
                about |= option.about
            elif isinstance(option, Instance | Bundle | Flags) and option.tracked:
                about.add(option)
    given = (*arguments.values(), callee.whole if isinstance(callee, Unknown) else None)
    result.inputs = frozenset(each for each in given if type(each) is Unknown)
    if about:
        result.about = frozenset(about)
    return result


def opaque_call(
    m: Machine, arguments: Arguments, why: str, site: Site, callee: Value | None = None
) -> Unknown:
    result = opaque_result(arguments, why, site, callee)
    for value in arguments.values():
        escape(m, value, site)
    return result


def forget_effects(
    m: Machine, used: syntax.Names, inputs: Iterable[Value], owner: Instance | None, site: Site
) -> None:
    """Code that uses these names was not run: forget what it may do to objects."""
    draws = not _RANDOM.isdisjoint(used.attributes) or "random" in used.reads
    keeps = used.written or used.jumps or used.removes or not _GROWING.isdisjoint(used.attributes)
    if draws and (keeps or not isinstance(site.node, cst.Call)):
        m.draws.append(site)
    held = [owner.slots[name] for name in used.attributes if name in owner.slots] if owner else []
    for value in (*inputs, *held):
        if isinstance(value, Mutable):
            loosen(m, value, removes=used.removes)
    for name in used.written:
        if owner is not None and not owner.slots.get(name, NONE).tracked:
            m.store.set(owner, name, Unknown(_NOT_FOLLOWED, site))


def forget_writes(m: Machine, statement: cst.CSTNode, *, partly_run: bool = False) -> None:
    """A statement, or some of its branches, was not run: forget what it may set."""
    frame, scope, site = m.context.frame, m.context.scope, m.site(statement)
    used = syntax.names(site.document, statement)
    owner = frame.receiver if isinstance(frame.receiver, Instance) else None
    forget_effects(m, used, list(filter(None, map(scope.find, used.reads))), owner, site)
    cls = owner.cls if owner else None
    for method in filter(None, map(cls.method, sorted(used.attributes))) if cls else ():
        for each in relevance.reach(method, cls):
            forget_effects(m, syntax.names(each.origin.document, each.node), (), owner, site)
    for name in used.bound:
        holder = scope.redirects.get(name, scope)
        if not (partly_run and holder.slots.get(name, NONE).tracked):
            m.store.set(holder, name, Unknown(_NOT_FOLLOWED))
