"""Asking what a value is: `isinstance`, `hasattr`, `type`, `len` and `callable`."""

from __future__ import annotations

from collections.abc import Callable

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Instance, Method, Partial
from sb3lint.analysis.domain.core import (
    ARRAY,
    Bundle,
    Const,
    Entries,
    Formula,
    Items,
    Unknown,
    on_platform,
    options,
    truth_value,
)
from sb3lint.analysis.domain.program import Class, External, Function, Site, Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import conditions, recipes

_CONCRETE = frozenset(
    {ARRAY, *(f"builtins.{n}" for n in "bool dict float int list set str tuple".split())}  # noqa: SIM905
)


def _ask(m: Machine, value: Value, key: object, answer: Callable[[Value], bool | None]) -> Value:
    """The answer for each alternative. The same open question gets the same unknown answer."""

    def ask(option: Value) -> Value:
        known = answer(option)
        if known is not None:
            return truth_value(known)
        if (option, key) not in m.memo:
            result = m.memo[option, key] = conditions.computed_from([option])
            if m.thorough:
                result.condition.asks_for_type = True
            if option.tracked and not isinstance(option, Formula):
                result.about |= {option}
        found: Value = m.memo[option, key]
        return found

    return transform(m.content(value), ask)


def _builtin_type(value: Value) -> str | None:
    if isinstance(value, Const):
        return f"builtins.{type(value.value).__name__}"
    if isinstance(value, Items) and value.form in ("tuple", "list", "set"):
        return f"builtins.{value.form}"
    return "builtins.dict" if isinstance(value, Entries) else value.python_type


def is_instance(m: Machine, value: Value, classes: Value, site: Site) -> Value:
    m.use(value, "type", site)
    listed = classes.items if isinstance(classes, Items) and classes.exact else (classes,)

    def answer(option: Value) -> bool | None:
        answers = [_is_instance(m, option, cls) for cls in listed]
        return True if True in answers else None if None in answers else False

    return _ask(m, value, tuple(cls.kind for cls in listed), answer)


def typed(m: Machine, cls: Value) -> Value | None:
    """The library object of which `type` gave this class."""
    if not all((each, type_of) in m.memo for each in options(cls)):
        return None
    return transform(cls, lambda each: m.memo[each, type_of])


def _is_instance(m: Machine, value: Value, cls: Value) -> bool | None:
    if not isinstance(cls, Class | External):
        return None
    own = _builtin_type(value)
    if isinstance(cls, External):
        if cls.symbol is None and cls.name not in _CONCRETE:
            return False if m.libraries.is_foreign_to(value, cls) else None
        if own is not None:
            return own == cls.name or (own, cls.name) == ("builtins.bool", "builtins.int")
        return m.libraries.is_instance(value, cls)
    if not isinstance(value, Instance):
        return None if own is None else False
    if value.cls is not None and any(each.node is cls.node for each in value.cls.mro):
        return True
    related = not value.tracked or m.libraries.instance_type(cls) is type(value)
    return None if value.is_inexact and related else False


def has_attribute(m: Machine, value: Value, name: str, site: Site) -> Value:
    m.use(value, "type", site)
    if m.libraries.differs_by_version(value):
        return on_platform()

    def answer(option: Value) -> bool | None:
        if (known := m.libraries.has_attribute(option, name)) is not None or option.tracked:
            return hasattr((), name) if isinstance(option, Bundle) else known
        if isinstance(option, Instance):
            return option.has_own(name) or None
        return (
            hasattr(option.value, name) if isinstance(option, Const) and not option.value else None
        )

    return _ask(m, value, name, answer)


def is_callable(m: Machine, value: Value) -> Value:
    def answer(option: Value) -> bool | None:
        if isinstance(option, Function | Class | Partial | Method):
            return True
        return (
            False
            if isinstance(option, Const | Items | Entries)
            else m.libraries.is_callable(option)
        )

    return _ask(m, value, "callable", answer)


def type_of(m: Machine, value: Value, site: Site) -> Value:
    m.use(value, "type", site)

    def find(option: Value) -> Value:
        if name := _builtin_type(option):
            return External(name, None)
        if isinstance(option, Instance) and not option.presumed:
            if option.cls is not None:
                return option.cls
            if option.symbol and not getattr(option, "made", False):
                cls = External(f"{option.symbol.module}.{option.symbol.name}", option.symbol)
                m.memo[cls, type_of] = option
                return cls
        result = conditions.computed_from([option])
        result.about |= {option} if isinstance(option, Instance) else set()
        return result

    return transform(m.content(value), find)


def length(m: Machine, value: Value, site: Site) -> Value:
    m.use(value, "type", site)

    def measure(option: Value) -> Value:
        size = None
        if isinstance(option, Bundle):
            size = len(option.parts)
        elif isinstance(option, Items):
            if option.length is None and option.extent is not None:
                return recipes.as_value(option.extent, site)
            size = option.length
        elif isinstance(option, Entries) and not option.open:
            size = len(option.entries)
        elif (known := m.libraries.length(option, site)) is not None:
            return known
        if size is not None:
            return Const(size, site)
        return (
            option.part("len") if type(option) is Unknown and not option.is_resized else Unknown()
        )

    return transform(m.content(value), measure)
