"""The one effect of code that is not followed: what it can reach is doubted, or forgotten."""

from __future__ import annotations

import copy
from collections.abc import Iterable

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Arguments, Instance, Method, Partial
from sb3lint.analysis.domain.core import (
    NONE,
    Bundle,
    Const,
    Entries,
    Entry,
    Formula,
    Items,
    Mutable,
    Record,
    Unknown,
    options,
)
from sb3lint.analysis.domain.events import Draw, Escape
from sb3lint.analysis.domain.program import Class, Function, Module, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.doubts import Doubt
from sb3lint.knowledge.bystanders import is_bystander

_NOT_FOLLOWED = "is set by code that is not followed"
_RANDOM = frozenset({"np_random", "random"})
_GROWING = frozenset({"add", "append", "extend", "insert", "shuffle"})
_MAX_DEPTH = 3


def havoc(m: Machine, values: Iterable[Value], site: Site, *, may_change: bool = True) -> None:
    """Unseen code has these values. Unless it `may_change` them, it only keeps or drives them."""
    reach = _Reach(m, site)
    for value in values:
        reach.take(value, 0, may_change)


class _Reach:
    """Everything that can be got at from some values."""

    def __init__(self, m: Machine, site: Site) -> None:
        self._m, self._site = m, site
        self._seen: set[tuple[Value, bool]] = set()

    def take(self, value: Value, depth: int, may_change: bool) -> None:
        for option in options(value):
            if isinstance(option, Unknown):
                option.is_written = True
                continue
            if isinstance(option, Const) or (option, may_change) in self._seen:
                continue
            self._seen.add((option, may_change))
            if isinstance(option, Formula):
                if depth > 0 or not isinstance(self._site.node, cst.Call):
                    option.lose_track()
            elif isinstance(option, Instance):
                self._object(option, depth, may_change)
            elif isinstance(option, Method | Function | Partial | Class | Module):
                self._code(option, depth, may_change)
            elif isinstance(option, Mutable | Items | Entries):
                self._container(option, depth, may_change)
            elif option.tracked and (depth == 0 or isinstance(option, Bundle)):
                self._m.use(option, "other", self._site)

    def _inside(self, values: Iterable[Value], depth: int, may_change: bool) -> None:
        for each in list(values) if depth < _MAX_DEPTH else ():
            if not isinstance(each, Formula):
                self.take(each, depth + 1, may_change)

    def _container(self, container: Value, depth: int, may_change: bool) -> None:
        m = self._m
        if isinstance(container, Mutable):
            loosen(m, container)
            if may_change:
                m.store.set(container, "content", transform(m.content(container), _doubted))
        for content in options(m.content(container)):
            if isinstance(content, Items):
                self._inside(content.items, depth, may_change)
            elif isinstance(content, Entries):
                self._inside((e.value for e in content.entries.values()), depth, may_change)

    def _code(self, code: Value, depth: int, may_change: bool) -> None:
        """It may be called at any time, with anything."""
        m = self._m
        if isinstance(code, Partial):
            self._inside([code.target, *code.arguments.values()], depth, False)
        elif isinstance(code, Method):
            # A method leads back to its object, but is seldom handed over for that object's parts.
            self.take(
                code.receiver, depth, may_change and code.receiver.tracked and not code.function
            )
            m.unfollowed.update([code.function.node] if code.function else [])
        elif isinstance(code, Function):
            m.unfollowed.add(code.node)
            used = syntax.names(code.origin.document, code.node)
            _forget_outer_variables(m, code)
            for name, value in _outer_values(code, used).items():
                is_handed_on = name in used.whole or name in used.changed
                if value.tracked:
                    self._inside([value], depth, may_change and is_handed_on)
        else:
            expose_members(m, code)

    def _object(self, instance: Instance, depth: int, may_change: bool) -> None:
        m, site = self._m, self._site
        instance.is_shared = True
        if may_change:
            expose_members(m, instance)
        if not instance.tracked:
            held = [each for each in instance.slots.values() if isinstance(each, Instance)]
            self._inside(held, depth, may_change)
            classes = reversed(instance.cls.mro) if instance.cls else ()
            defaults = {name: v for each in classes for name, v in each.scope.slots.items()}
            for name, value in (defaults | instance.slots).items() if may_change else ():
                if isinstance(value, Const) and not value.doubts:
                    m.store.set(instance, name, _doubted(value))
            return
        if may_change:
            m.store.expose(frozenset({instance}))
        m.emit(Escape(site, instance))
        m.libraries.on_escape(instance, site)


def _doubted(value: Value) -> Value:
    """A constant, or the constants in a dict, which unseen code may have replaced."""
    if isinstance(value, Entries):
        entries = {
            key: Entry(transform(e.value, _doubted), e.site) for key, e in value.entries.items()
        }
        return Entries(entries, value.open, value.origin)
    if isinstance(value, Const) and not value.doubts:
        value = copy.copy(value)
        value.doubts = frozenset({Doubt.ESCAPED})
    return value


def open_up(m: Machine, owner: Value, site: Site) -> None:
    """The expression gives a way to set any attribute of the object, such as its own dict."""
    is_only_passed = isinstance(site.document.parent(site.node), cst.Arg)
    is_its_own = owner.tracked and owner is site.frame.receiver
    if (
        isinstance(owner, Instance)
        and (owner.cls or owner.tracked)
        and not (is_its_own or is_only_passed)
    ):
        havoc(m, [owner], site)


def expose_members(m: Machine, owner: Value) -> None:
    """Any function of this module, class or object may be called by a name that is not known."""
    cls = owner.cls if isinstance(owner, Instance) else owner
    if isinstance(owner, Module):
        m.load(owner)
    holders = cls.mro if isinstance(cls, Class) else [cls] if isinstance(cls, Module) else []
    for holder in holders:
        members = [*holder.scope.slots.values(), *([holder] if cls is owner else [])]
        m.unfollowed.update(each.node for each in members if isinstance(each, Function | Class))


def loosen(m: Machine, container: Mutable, *, removes: bool = False) -> None:
    """Things may have been added to it, or with `removes` also replaced or taken out."""

    def looser(content: Value) -> Value:
        if removes:
            return Unknown("is changed by code that is not followed")
        if isinstance(content, Items) and content.count is not None:
            return Items(content.form, content.items, None, content.origin)
        if isinstance(content, Entries) and not content.open:
            return Entries(content.entries, True, content.origin)
        return content

    content = container.slots["content"]
    if removes and isinstance(content, Entries):
        m.store.set(container, "content", looser(content))
        for entry in content.entries.values():
            if isinstance(entry.value, Mutable):
                loosen(m, entry.value, removes=True)
        return
    if (changed := transform(content, looser)) is not content:
        m.store.set(container, "content", changed)


def forget_aliases(m: Machine, changed: Unknown) -> None:
    """Something is stored into it, and so into one of the containers that it may be."""
    for container in changed.may_be:
        loosen(m, container, removes=True)


def opaque_result(
    arguments: Arguments, why: str, site: Site, callee: Value | None = None
) -> Unknown:
    """The result of a call that is not followed. A test of it may be a test of its arguments."""
    result = Unknown(why, site)
    if isinstance(callee, Unknown):
        result.about = callee.about
        if type(callee.whole) is Unknown:
            result.inputs = frozenset({callee.whole})
    for value in arguments.values():
        if type(value) is Unknown:
            result.inputs |= {value}
        for option in options(value):
            if isinstance(option, Unknown) and option.about:
                result.about |= option.about
            elif option.tracked and isinstance(option, Instance | Bundle | Formula):
                result.about |= {option}
    return result


def opaque_call(
    m: Machine,
    arguments: Arguments,
    why: str,
    site: Site,
    callee: Value | None = None,
    *,
    by: str | None = None,
) -> Unknown:
    """A call of code that is not read. `by` is its dotted name, where that is known."""
    result = opaque_result(arguments, why, site, callee)
    havoc(m, arguments.values(), site, may_change=not is_bystander(by))
    return result


def skip_call(
    m: Machine,
    function: Function,
    arguments: Arguments,
    receiver: Value | None,
    site: Site,
    *,
    matters: bool,
) -> None:
    """A function of the project is not run. If it `matters`, it may use envs and models."""
    m.unfollowed.add(function.node)
    owner = receiver if isinstance(receiver, Instance) else None
    for each in owner.cls.reach(function) if owner and owner.cls else [function]:
        used = syntax.names(each.origin.document, each.node)
        outer = _outer_values(each, used).values()
        _forget_outer_variables(m, each)
        if matters:
            held = (
                [owner.slots[n] for n in sorted(used.attributes) if n in owner.slots]
                if owner
                else []
            )
            reached = [value for value in (*outer, *held) if value.tracked]
            havoc(m, reached, site, may_change=bool(used.changed - {"self"}))
        _forget_effects(m, used, [*arguments.values(), *outer], owner, site, matters)
    given = list(arguments.values())
    havoc(m, [each for each in given if not isinstance(each, Mutable)], site, may_change=matters)
    havoc(m, [each for each in given if isinstance(each, Mutable)], site, may_change=False)


def skip_statement(m: Machine, statement: cst.CSTNode, *, partly_run: bool = False) -> None:
    """A statement, or some of its branches, was not run: forget what it may set."""
    frame, scope, site = m.context.frame, m.context.scope, m.site(statement)
    used = syntax.names(site.document, statement)
    owner = frame.receiver if isinstance(frame.receiver, Instance) else None
    _forget_effects(m, used, list(filter(None, map(scope.find, used.reads))), owner, site)
    cls = owner.cls if owner else None
    for method in filter(None, map(cls.method, sorted(used.attributes))) if cls else ():
        for each in cls.reach(method) if cls else ():
            _forget_effects(m, syntax.names(each.origin.document, each.node), (), owner, site)
    for name in used.bound:
        holder = scope.redirects.get(name, scope)
        if not (partly_run and holder.slots.get(name, NONE).tracked):
            m.store.set(holder, name, Unknown(_NOT_FOLLOWED))


def forget_writes(m: Machine, function: Function) -> None:
    """It has run any number of times: forget the outer variables and settings that it changes."""
    used = syntax.names(function.origin.document, function.node)
    _forget_outer_variables(m, function)
    for name, value in _outer_values(function, used).items():
        if isinstance(value, Mutable) and not m.content(value).tracked:
            if used.removes or not _GROWING.isdisjoint(used.attributes):
                loosen(m, value, removes=used.removes)
        elif name in used.changed and isinstance(value, Class | Instance | Module):
            holder = value if isinstance(value, Instance) else value.scope
            for attribute in sorted(used.attributes):
                if isinstance(holder.slots.get(attribute), Const):
                    m.store.set(holder, attribute, Unknown(_NOT_FOLLOWED))


def _outer_values(function: Function, used: syntax.Names) -> dict[str, Value]:
    found = ((name, function.closure.find(name)) for name in used.reads if name not in used.bound)
    return {name: value for name, value in found if value is not None}


def _forget_outer_variables(m: Machine, function: Function) -> None:
    """Those that it declares `global` or `nonlocal`, and assigns."""
    used = syntax.names(function.origin.document, function.node)
    for name in used.declared & used.bound:
        if scope := function.closure.holder(name):
            m.store.set(scope, name, Unknown(_NOT_FOLLOWED))


def _forget_effects(
    m: Machine,
    used: syntax.Names,
    inputs: Iterable[Value],
    owner: Instance | None,
    site: Site,
    matters: bool = False,
) -> None:
    draws = not _RANDOM.isdisjoint(used.attributes) or "random" in used.reads
    keeps = used.written or used.jumps or used.removes or not _GROWING.isdisjoint(used.attributes)
    if draws and (keeps or not isinstance(site.node, cst.Call)):
        module = "random" if "random" in used.reads else "numpy.random"
        m.draws.append(Draw(site, None if "np_random" in used.attributes else module))
    held = [owner.slots[name] for name in used.attributes if name in owner.slots] if owner else []
    for value in (*inputs, *held):
        if isinstance(value, Record):
            as_dict = value.is_mapping or "vars" in used.reads or "__dict__" in used.attributes
            is_assigned = bool(used.changed - {"self"}) or "setattr" in used.reads
            loosen(m, value, removes=is_assigned or (as_dict and used.removes))
        elif isinstance(value, Mutable):
            loosen(m, value, removes=used.removes)
    for name in used.written:
        if owner is not None and (matters or not owner.slots.get(name, NONE).tracked):
            m.store.set(owner, name, Unknown(_NOT_FOLLOWED, site))
