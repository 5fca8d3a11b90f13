"""Taking apart what `reset`, `step` and `predict` return."""

from __future__ import annotations

from collections.abc import Sequence

from sb3lint.analysis.domain.choices import agreed
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Access
from sb3lint.analysis.libraries import arrays, callbacks, goals, presumed, spaces, stepping
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import havoc
from sb3lint.analysis.values import (
    Action,
    Arguments,
    Array,
    Batch,
    Bundle,
    Const,
    Flags,
    Info,
    Items,
    Locals,
    Method,
    NoEnv,
    Observation,
    ResetPair,
    Space,
    StepResult,
    Unknown,
    Value,
    Workers,
    integer,
    is_none,
    options,
    string,
    unknown_about,
)

_FLAG_METHODS = ("any", "all", "item", "sum", "max")


def unpack(
    m: Machine, value: Value, count: int, starred: bool, site: Site
) -> Sequence[Value] | None:
    """The parts for `count` targets; as if the line were mended, where their number is wrong."""
    if isinstance(value, Bundle):
        m.use(value, "part", site)
        if starred or count == len(value.parts):
            return value.parts
        m.raises("ValueError")
        return (
            value.as_many_as(count) if isinstance(value, StepResult) and count in (4, 5) else None
        )
    if is_bare_reset(value) and isinstance(value, Observation) and count == 2:
        if getattr(value.turn.env, "size", None) != 2:
            m.raises("ValueError")
        return None if starred else (value, Info(value.turn, batched=False))
    each = None if starred else row(m, value, site)
    return None if each is None else [each] * count


def row(m: Machine, value: Value, site: Site) -> Value | None:
    """One env's share of something that a VecEnv returned."""
    if isinstance(value, Flags):
        return Flags(value.turn, value.true_when, batched=False)
    if isinstance(value, Info) and value.batched:
        return Info(value.turn, batched=False)
    if isinstance(value, Observation) and value.axes:
        return Observation(value.turn, value.axes - 1, site)
    if isinstance(value, Action) and value.batched:
        return Action(site, False, value.space, value.by)
    if isinstance(value, Workers):
        singles = value.vec.envs
        if not singles:
            return presumed.env(m, "gymnasium" if m.versions.sb3.version >= (2,) else None, site)
        for single in singles:
            single.fetched = True
        return singles[0] if len({env.core.cls for env in singles}) == 1 else agreed(singles, "")
    return None


def item(m: Machine, owner: Value, key: Value, site: Site) -> Value | None:
    """`owner[key]`."""
    if isinstance(owner, Locals):
        return callbacks.read_local(m, owner, key, site, must_exist=True)
    if isinstance(owner, Space):
        return (owner.children or {}).get(string(key) or "")
    if isinstance(owner, Batch):
        m.use(owner, "mapping" if string(key) else "other", site, key)
        return Unknown()
    if isinstance(owner, Bundle):
        return _item_of_bundle(m, owner, key, site)
    if isinstance(owner, Info) and (string(key) is not None or not owner.batched):
        m.use(owner, "mapping" if string(key) is not None else "array", site, key)
        return unknown_about(owner, "comes from an info dict")
    if not owner.tracked:
        if isinstance(owner, Unknown):
            _note_index(m, key, site)
        return None
    is_flag = isinstance(owner, Flags) and string(key) is not None
    m.use(owner, "mapping" if is_flag else "array", site, key)
    first = key.items[0] if isinstance(key, Items) and key.form == "tuple" and key.items else key
    if is_none(first):
        return arrays.with_batch_axis(owner, site)
    if isinstance(key, Items) or string(key) is not None:
        return unknown_about(owner) if isinstance(owner, Flags) else Unknown()
    return row(m, owner, site) or Unknown()


def _item_of_bundle(m: Machine, owner: Bundle, key: Value, site: Site) -> Value:
    index, parts = integer(key), owner.parts
    if index is not None and -len(parts) <= index < len(parts):
        m.use(owner, "part", site, Const(index % len(parts)))
        return parts[index]
    if isinstance(key, Const) or (isinstance(key, Items) and key.form == "tuple"):
        m.use(owner, "array", site, key)
        m.raises("IndexError" if index is not None else "TypeError")
        return item(m, parts[0], key, site) or Unknown()
    m.use(owner, "part", site)
    if isinstance(key, Items) and all(isinstance(bound, Const) for bound in key.items):
        bounds = [integer(bound) for bound in key.items]
        kept = parts[bounds[0] : bounds[1] : bounds[2] or None]
        return Items("tuple", kept, len(kept), site)
    return Unknown()


def attribute(m: Machine, owner: Value, name: str, site: Site) -> Value:
    if isinstance(owner, Locals):
        return Method(owner, name)
    if isinstance(owner, Bundle) and not hasattr((), name):
        m.use(owner, "array", site)
        m.raises("AttributeError")
        owner = owner.parts[0]
    if isinstance(owner, NoEnv):
        m.emit(Access(site, owner, name, found=False))
    if isinstance(owner, Batch):
        return goals.attribute(m, owner, name, site)
    if isinstance(owner, Space):
        return spaces.attribute(m, owner, name, site)
    if isinstance(owner, Flags) and name in ("get", "items", "keys"):
        m.use(owner, "mapping", site)
    if isinstance(owner, Info):
        if hasattr({}, name) and not hasattr([], name):
            m.use(owner, "mapping", site)
            if owner.batched:
                m.raises("AttributeError")
        elif not hasattr([], name):
            m.use(owner, "array", site)
    if isinstance(owner, Observation | Action | Flags | Info) and name not in ("shape", "ndim"):
        return Method(owner, name)
    return Unknown()


def call(m: Machine, receiver: Value, name: str, arguments: Arguments, site: Site) -> Value:
    """A method of a result, of a space or of a callback's `locals`."""
    if isinstance(receiver, Locals) and name == "get":
        return callbacks.read_local(
            m, receiver, arguments.first() or Unknown(), site, must_exist=False
        )
    if isinstance(receiver, Batch):
        return goals.applied(receiver, name, arguments, 0)
    if isinstance(receiver, Space):
        if receiver.is_for_actions and not m.thorough:
            return Action(site, False, receiver)
        drawn = spaces.sample(receiver, site)
        return Array() if type(drawn) is Unknown else drawn
    if isinstance(receiver, Flags):
        if name in _FLAG_METHODS:
            return Flags(receiver.turn, receiver.true_when, batched=False)
        return receiver if name in ("copy", "astype") else unknown_about(receiver)
    if isinstance(receiver, Info):
        return receiver if name == "copy" else unknown_about(receiver, "comes from an info dict")
    if isinstance(receiver, Observation | Action):
        return arrays.method(receiver, name, site)
    return havoc.opaque_call(m, arguments, f"comes from `{name}`, which is not followed", site)


def as_number(m: Machine, value: Value, site: Site) -> Value | None:
    """`int(value)` or `float(value)`."""
    if isinstance(value, Batch):
        return value
    if isinstance(value, Bundle):
        m.raises("TypeError")
    if isinstance(value, Flags):
        return Flags(value.turn, value.true_when, batched=False)
    if isinstance(value, Action):
        return Action(site, False, value.space, value.by)
    return None


def _note_index(m: Machine, key: Value, site: Site) -> None:
    """No array, list or dict takes the pair from `reset`, which holds a dict, as an index."""
    for part in (key.items if isinstance(key, Items) else (key,)) if key.tracked else ():
        for option in options(part):
            if isinstance(option, ResetPair):
                m.use(option, "key", site)


def store_item(m: Machine, owner: Value, key: Value, site: Site) -> None:
    if isinstance(owner, Locals):
        m.memo["own local", string(key)] = True
    elif isinstance(owner, Space):
        owner.forget()
    elif owner.tracked:
        m.use(owner, "mapping" if isinstance(owner, Info) and string(key) else "other", site, key)
    elif isinstance(owner, Unknown):
        _note_index(m, key, site)


def note_unknown_receiver(m: Machine, name: str, arguments: Arguments, site: Site) -> None:
    """Whatever has a `predict` or a `step`, it cannot want a whole result tuple."""
    first = arguments.first()
    if first is not None and name == "predict":
        m.use(first, "predict", site)
    elif first is not None and name == "step":
        stepping.note_action(m, first, site)


def is_bare_reset(value: Value) -> bool:
    """It is all that a `reset` returned, where that is the observation alone."""
    if not isinstance(value, Observation):
        return False
    return value.turn.is_reset and value.is_whole and not value.turn.gave_pair
