"""Asking what a value is: `isinstance`, `hasattr`, `type`, `len` and `callable`."""

from __future__ import annotations

from collections.abc import Callable

from sb3lint.analysis.choices import transform
from sb3lint.analysis.language import conditions
from sb3lint.analysis.libraries import members
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import (
    Action,
    Array,
    Bundle,
    Class,
    Const,
    Count,
    Entries,
    Env,
    External,
    Flags,
    Function,
    Info,
    Instance,
    Items,
    Method,
    Observation,
    Partial,
    Policy,
    Reward,
    Space,
    Unknown,
    Value,
    VecEnv,
    Workers,
    instance_type,
    on_platform,
    truth_value,
    unknown_about,
)
from sb3lint.knowledge import symbols
from sb3lint.knowledge.schema import Symbol

_ARRAY = "numpy.ndarray"
_CONCRETE = frozenset(
    {_ARRAY, *(f"builtins.{n}" for n in "bool dict float int list set str tuple".split())}  # noqa: SIM905
)


def _ask(m: Machine, value: Value, key: object, answer: Callable[[Value], bool | None]) -> Value:
    """The answer for each alternative. The same open question gets the same unknown answer."""

    def ask(option: Value) -> Value:
        known = answer(option)
        if known is not None:
            return truth_value(known)
        if (option, key) not in m.memo:
            result = m.memo[option, key] = conditions.computed_from([option])
            if option.tracked and not isinstance(option, Flags):
                result.about |= {option}
        found: Value = m.memo[option, key]
        return found

    return transform(m.content(value), ask)


def _builtin_type(value: Value) -> str | None:
    if isinstance(value, Const):
        return f"builtins.{type(value.value).__name__}"
    if isinstance(value, Items) and value.form in ("tuple", "list", "set"):
        return f"builtins.{value.form}"
    if isinstance(value, Entries) or (isinstance(value, Info) and not value.batched):
        return "builtins.dict"
    if isinstance(value, Info):
        from_workers = value.turn.env.core.is_a("SubprocVecEnv")
        return "builtins.tuple" if from_workers else "builtins.list"
    if isinstance(value, Bundle):
        return "builtins.tuple"
    is_array = isinstance(value, Flags | Action | Reward) and value.batched
    return _ARRAY if is_array else None


def is_instance(m: Machine, value: Value, classes: Value, site: Site) -> Value:
    m.use(value, "type", site)
    listed = classes.items if isinstance(classes, Items) and classes.exact else (classes,)

    def answer(option: Value) -> bool | None:
        answers = [_is_instance(option, cls) for cls in listed]
        return True if True in answers else None if None in answers else False

    return _ask(m, value, tuple(cls.kind for cls in listed), answer)


def _is_instance(value: Value, cls: Value) -> bool | None:
    if not isinstance(cls, Class | External):
        return None
    own = _builtin_type(value)
    if isinstance(cls, External) and cls.symbol is None:
        if cls.name not in _CONCRETE:
            return None
        if own is not None:
            return own == cls.name or (own, cls.name) == ("builtins.bool", "builtins.int")
        if isinstance(value, Observation | Array | Action | Flags):
            return False if cls.name in ("builtins.tuple", "builtins.list") else None
        return False if isinstance(value, Instance) and value.tracked else None
    if own is not None:
        return False
    if isinstance(value, Space) and value.facts.kind and isinstance(cls, External) and cls.symbol:
        return value.facts.kind == cls.symbol.name or cls.symbol.name == "Space"
    if not isinstance(value, Instance):
        return None
    inexact = value.presumed or getattr(value, "vague", False) or getattr(value, "made", False)
    if isinstance(cls, Class):
        if value.cls is not None and any(each.node is cls.node for each in value.cls.mro):
            return True
        related = not value.tracked or instance_type(cls.symbol, cls) is type(value)
        return None if inexact and related else False
    assert cls.symbol is not None
    return _is_library_instance(value, cls.symbol, inexact)


def _is_library_instance(value: Instance, symbol: Symbol, inexact: bool) -> bool | None:
    if value.symbol is not None and value.symbol.is_a(symbol.key):
        return True
    if value.tracked and instance_type(symbol) is not type(value):
        return False
    if isinstance(value, VecEnv) and symbol.name == "VecEnv":
        return True
    if isinstance(value, Env) and symbol.name == "Env" and value.package:
        return value.package == symbol.package
    return None if inexact or value.symbol is None or (value.cls and value.cls.opaque) else False


def has_attribute(m: Machine, value: Value, name: str, site: Site) -> Value:
    m.use(value, "type", site)
    is_library = isinstance(value, External) and value.name.partition(".")[0] in symbols.LIBRARIES
    if is_library or isinstance(value, Policy):
        return on_platform()

    def answer(option: Value) -> bool | None:
        if isinstance(option, Instance):
            return members.look_up(m, option, name).found
        if isinstance(option, Bundle):
            return hasattr((), name)
        if isinstance(option, Flags | Info | Reward) and name in (
            "__len__",
            "__iter__",
            "__getitem__",
        ):
            return option.batched or None
        return (
            hasattr(option.value, name) if isinstance(option, Const) and not option.value else None
        )

    return _ask(m, value, name, answer)


def is_callable(m: Machine, value: Value) -> Value:
    def answer(option: Value) -> bool | None:
        if isinstance(option, Function | Class | Partial | Method):
            return True
        return False if isinstance(option, Const | Env | VecEnv | Items | Entries) else None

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
                return External(f"{option.symbol.module}.{option.symbol.name}", option.symbol)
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
            size = option.length
        elif isinstance(option, Workers):
            size = option.vec.size
        elif isinstance(option, Entries) and not option.open:
            size = len(option.entries)
        elif isinstance(option, Flags | Info | Reward) and option.batched:
            return Count(1)
        elif isinstance(option, Observation) and option.is_whole and option.turn.is_reset:
            # This is how shims tell an observation from the pair.
            return unknown_about(option)
        if size is not None:
            return Const(size, site)
        return option.part("len") if type(option) is Unknown else Unknown()

    return transform(m.content(value), measure)
