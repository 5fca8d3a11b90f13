"""Defining the project's classes, and making and reading their instances."""

from __future__ import annotations

from dataclasses import replace

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import agreed, transform
from sb3lint.analysis.domain.code import Arguments, Instance, Method, Super
from sb3lint.analysis.domain.core import (
    NONE,
    Const,
    Entries,
    Items,
    Mutable,
    Unknown,
    is_none,
    options,
)
from sb3lint.analysis.domain.events import Construct
from sb3lint.analysis.domain.program import Class, External, Function, Scope, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import functions, havoc, imports
from sb3lint.doubts import Doubt
from sb3lint.knowledge.bystanders import is_bystander

_REWRITING = ("__getattribute__", "__init_subclass__")
_RECORD_DECORATORS = ("dataclasses.dataclass", "attr.s", "attr.define", "attrs.define")


class Unsettled(Unknown):
    """An attribute that methods assign, in an object whose history is not known."""

    def __init__(self, name: str, initial: Value | None) -> None:
        super().__init__(f"`{name}` is assigned by other methods")
        self.initial = initial


def define(m: Machine, node: cst.ClassDef) -> Value:
    outer = m.context
    scope = Scope(outer.scope)
    scope.is_class = True
    bases = [m.evaluate(base.value) for base in node.bases]
    cls = Class(node, m.site(node), scope, bases)
    cls.has_foreign_base = any(map(_is_foreign, bases))
    m.context = outer._replace(scope=scope)
    m.execute(node.body)
    for statement in syntax.statements(node):
        if isinstance(statement, cst.AnnAssign) and isinstance(statement.target, cst.Name):
            cls.fields[statement.target.value] = m.site(statement)
    m.context = outer
    for member in scope.slots.values():
        if isinstance(member, Function) and member.origin.context.scope is scope:
            member.owner = cls
    cls.is_record = any((syntax.dotted(b.value) or "").endswith("NamedTuple") for b in node.bases)
    if outer.frame.module is m.main:
        m.classes.append(cls)
    value: Value = cls
    for each in reversed(node.decorators):
        decorator = each.decorator
        named = m.evaluate(decorator.func if isinstance(decorator, cst.Call) else decorator)
        if isinstance(named, External) and named.name in _RECORD_DECORATORS:
            cls.is_record = True
        else:
            site = m.site(decorator)
            value = m.call(m.evaluate(decorator), Arguments.of(site, value), site)
    metaclasses = [m.evaluate(each.value) for each in node.keywords]
    is_rewritten = value is not cls or any(map(cls.find, _REWRITING))
    if is_rewritten or not all(map(_is_plain_metaclass, metaclasses)):
        cls.doubts |= {Doubt.UNKNOWN_BASE}
    return value


def _is_foreign(base: Value) -> bool:
    if isinstance(base, Class):
        return base.has_foreign_base
    return not (isinstance(base, External) and is_bystander(base.name))


def _is_plain_metaclass(value: Value) -> bool:
    return isinstance(value, Const) or (isinstance(value, External) and value.name == "abc.ABCMeta")


def instantiate(m: Machine, cls: Class, arguments: Arguments, site: Site) -> Value:
    if cls.find("__new__") or any(
        (syntax.dotted(b.value) or "").endswith("Enum") for b in cls.node.bases
    ):
        return havoc.opaque_call(m, arguments, f"`{cls.name}` chooses its own instances", site)
    first = arguments.first()
    splits = cls.symbol is not None and first is not None and first.tracked
    return m.each_argument(
        first if splits else None, arguments, lambda each: _construct(m, cls, each, site)
    )


def _construct(m: Machine, cls: Class, arguments: Arguments, site: Site) -> Instance:
    instance = (m.libraries.instance_type(cls) or Instance)(site, cls.symbol, cls)
    cls.instances.append(instance)
    instance.given = m.freeze(arguments) if instance.tracked else None
    m.libraries.on_create(instance)
    initialiser = cls.method("__init__")
    if any(each.is_record for each in cls.mro) and "__init__" not in cls.scope.slots:
        _fill_record(m, instance, cls, arguments, site)
    elif initialiser is not None:
        functions.call(m, initialiser, arguments, site, instance)
    elif cls.symbol is not None:
        m.call(Method(instance, "__init__", inherited=True), arguments, site)
    else:
        havoc.opaque_call(m, arguments, "", site)
    m.libraries.on_complete(instance)
    if instance.tracked:
        m.emit(Construct(site, instance))
    return instance


def _fill_record(
    m: Machine, instance: Instance, cls: Class, arguments: Arguments, site: Site
) -> None:
    fields = {name: at for each in reversed(cls.mro) for name, at in each.fields.items()}
    given = arguments.named(list(fields))
    for name in fields:
        value = given.get(name) or cls.find(name)
        if value is None or (arguments.open and given.get(name) is None):
            value = _annotated_field(m, cls, name) or Unknown(
                f"`{name}` is a field of `{cls.name}`"
            )
        elif isinstance(value, Method) and value.name == "default_factory":
            value = m.call(value.receiver, Arguments(), site)
        m.store.set(instance, name, value)
    if finish := cls.method("__post_init__"):
        functions.call(m, finish, Arguments(), site, instance)


def _annotated_field(m: Machine, cls: Class, name: str) -> Value | None:
    at = next((each.fields[name] for each in cls.mro if name in each.fields), None)
    if at is None or not isinstance(at.node, cst.AnnAssign):
        return None
    outer = m.context
    m.context = at.context._replace(frame=replace(at.frame, depth=outer.frame.depth + 4))
    too_deep = m.context.frame.depth >= functions.MAX_DEPTH
    found = Unknown() if too_deep else m.refine(Unknown(), at.node.annotation, m.site(at.node))
    m.context = outer
    return found if isinstance(found, Instance) else None


def detached_instance(m: Machine, cls: Class, site: Site) -> Instance:
    """An instance that was made, and has been used, by code that is not known."""
    key = ("constructing", cls)
    if key in m.memo:
        return Instance(site, None)
    m.memo[key] = True
    instance = _construct(m, cls, Arguments(open=True), site)
    del m.memo[key]
    cls.instances.remove(instance)
    unsettle(m, instance)
    return instance


def unsettle(m: Machine, instance: Instance) -> None:
    """Any of its methods may have run: forget what they assign."""
    if instance.cls is None:
        return
    for name, value in list(instance.slots.items()):
        if isinstance(value, Mutable) and isinstance(m.content(value), Items):
            havoc.loosen(m, value)
        elif isinstance(value, Mutable) and name not in instance.cls.volatile:
            m.store.set(value, "content", _without_constants(m.content(value)))
    for name in instance.cls.volatile:
        value = instance.slots.get(name)
        if name not in m.libraries.fixed_attributes and not isinstance(value, Unsettled):
            m.store.set(instance, name, Unsettled(name, value))


def _without_constants(content: Value) -> Value:
    if not isinstance(content, Entries):
        return Unknown("is changed by other methods")
    kept = {k: e for k, e in content.entries.items() if not isinstance(e.value, Const | Mutable)}
    return Entries(kept, True, content.origin)


def attribute(m: Machine, owner: Instance, name: str, site: Site) -> Value:
    """`owner.name`, where no library has a say."""
    found = member(m, owner, name, site)
    if found is None and name == "__class__" and owner.cls is not None:
        return owner.cls
    if found is not None:
        if found.tracked:
            m.libraries.on_read(found, site)
        return found
    forwarder = owner.cls.method("__getattr__") if owner.cls else None
    if forwarder is not None:
        return functions.call(m, forwarder, Arguments.of(site, Const(name)), site, owner)
    if owner.cls and owner.cls.has_foreign_base and syntax.call_of(site.document, site.node):
        havoc.havoc(m, [] if owner.tracked else [owner], site)
    if (owner, name) not in m.memo:
        unknown = m.memo[owner, name] = Unknown(f"`{name}` is an attribute that is not known", site)
        unknown.member = name
        if name == "__class__":
            unknown.about = frozenset({owner})
    result: Value = m.memo[owner, name]
    return result


def member(m: Machine, instance: Instance, name: str, site: Site) -> Value | None:
    """An attribute that the project gave the object or its class."""
    cls = instance.cls
    value = m.get(instance, name)
    if isinstance(value, Unsettled):
        return _settle(m, instance, name, value, site)
    if value is None and cls is not None:
        value = cls.find(name)
        if value is not None:
            value = transform(m.store.live(value), lambda v: _bound(m, v, instance, site))
        elif name in cls.volatile and name not in m.libraries.fixed_attributes:
            return _settle(m, instance, name, Unsettled(name, None), site)
        else:
            value = _annotated_field(m, cls, name)
    if instance.is_shared and isinstance(value, Const) and cls and name in cls.volatile:
        return Unknown(f"`{name}` is assigned by other methods")
    return value


def _bound(m: Machine, value: Value, receiver: Instance | Class, site: Site) -> Value:
    if isinstance(value, Function):
        return functions.bind_method(m, value, receiver, site)
    return imports.resolve(m, value)


def _settle(m: Machine, instance: Instance, name: str, marker: Unsettled, site: Site) -> Value:
    """What the attribute holds, if everything that assigns it gives it the same kind of object."""
    cls = instance.cls
    key = ("settled", instance, name)
    if key in m.memo or cls is None:
        return m.memo.get(key) or marker
    m.memo[key] = marker
    if not m.focus.uses_attribute(name, site, cls):
        return marker
    found = options(marker.initial)
    for method in dict.fromkeys(b for each in cls.mro for b in each.outline.builders.get(name, ())):
        function = cls.method(method)
        if function is None:
            return marker
        with m.aside(speculative=True):
            m.store.set(instance, name, marker.initial or NONE)
            here, given = m.site(site.node), Arguments(open=True)
            _, frame = functions.run(m, function, given, here, instance, always=True)
            found += options(m.get(instance, name))
        if frame is None:
            del m.memo[key]
            return marker
    objects = [value for value in found if not is_none(value)]
    settled = agreed(objects, marker.why)
    if isinstance(settled, Instance):
        m.memo[key] = settled
        settled.doubts |= {Doubt.ASSIGNED_ELSEWHERE}
    result: Value = m.memo[key]
    return result


def class_member(m: Machine, cls: Class, name: str) -> Value:
    found = cls.find(name)
    if found is not None:
        return transform(m.store.live(found), lambda v: _bound(m, v, cls, cls.origin))
    if name == "__name__":
        return Const(cls.name)
    return Method(cls, name) if cls.symbol else Unknown(f"`{cls.name}.{name}` was not found")


def inherited(m: Machine, proxy: Super, name: str, site: Site) -> Value:
    """`super().name`."""
    receiver = proxy.receiver
    cls = receiver if isinstance(receiver, Class) else receiver.cls
    found = cls.find(name, proxy.after) if cls else None
    if name == "__init__" and isinstance(receiver, Instance) and cls and proxy.after in cls.mro:
        # The constructor that a dataclass is given sets its fields.
        for base in cls.mro[cls.mro.index(proxy.after) + 1 :]:
            for field in base.fields if base.is_record else ():
                m.store.set(receiver, field, Unknown(f"`{field}` is a field of `{base.name}`"))
    if isinstance(found, Function):
        return functions.bind_method(m, found, receiver, site)
    if found is None and cls is not None and cls.symbol is not None and not cls.opaque:
        return Method(receiver, name, inherited=True)
    if name == "__init__" and cls is not None and cls.symbol is not None:
        return Method(receiver, name, inherited=True)
    return Unknown(f"`{name}` comes from a base class outside the project", site)
