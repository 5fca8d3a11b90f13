"""The values that any Python program has."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.program import Condition, Guards, Owner, Site, Value, tick
from sb3lint.analysis.domain.sizes import Dim, is_at_least

_is_tracked = attrgetter("tracked")

ARRAY = "numpy.ndarray"
HOLE = "\0"
"""Stands for the unknown parts of a `Text`."""


class Recipe(NamedTuple):
    """How an unknown value was computed. The lists in it are as they stood then."""

    name: str
    operands: tuple[Value, ...]
    keywords: Mapping[str, Value] = {}
    site: Site | None = None
    guards: tuple[Guards, ...] = ()
    """For `EITHER`: the conditions under which it is each operand, if they are known."""


EITHER = "either"


class Unknown(Value, Owner):
    """A value that is never reported on. It has an identity, so that tests on it correlate."""

    about: frozenset[Value] = frozenset()
    """Tracked values that testing it would say something about."""
    subjects: frozenset[Value] | None = None
    """For the result of a comparison or the like: the values that it was computed from."""
    inputs: frozenset[Value] = frozenset()
    """For the result of a call that is not followed: the unknown values that went into it."""
    maker: str | None = None
    """The dotted name of the outside function or class that it comes from."""
    call_shape: object = None
    """For the result of a function that is not read: equal for calls of it with the same flags."""
    tells_kind = False
    """It is a number whose size says what kind of object it is `about`."""
    whole: Unknown | None = None
    member: object = None
    recipe: Recipe | None = None
    size: Dim | None = None
    layout: Layout | None = None
    """These two follow from the recipe, and are filled in when someone asks."""
    aliases: tuple[Value, ...] = ()
    """It is one of these, so changing it changes one of them."""
    is_written = False
    is_resized = False
    """Its items may have been replaced, or added to, since it was computed."""
    may_be: tuple[Mutable, ...] = ()
    """The lists and dicts that it may be, or be a part of."""
    compared_with: tuple[Any, ...] = ()
    _condition: Condition | None = None

    def __init__(self, why: str = "", origin: Site | None = None) -> None:
        self.why = why
        self.origin = origin
        self.slots = {}
        self.parts: dict[object, Unknown] = {}

    @property
    def condition(self) -> Condition:
        if self._condition is None:
            self._condition = Condition(self.subjects or self.inputs | {self})
            self._condition.about = self.about
        return self._condition

    @property
    def is_tested(self) -> bool:
        return self._condition is not None

    def part(self, key: object) -> Unknown:
        """An attribute or item of it: the same one each time."""
        found = self.parts.get(key)
        if found is None:
            found = self.parts[key] = Unknown(self.why, self.origin)
            found.about = self.about
            found.whole, found.member, found.may_be = self, key, self.may_be
        return found

    def forget_recipe(self) -> None:
        self.recipe = self.size = self.layout = None


class Measure(Unknown):
    """The length of something, known in terms of other numbers."""

    def __init__(self, size: Dim, origin: Site | None = None) -> None:
        super().__init__("is a length", origin)
        self.size = size


class Count(Unknown):
    """A number that grows from pass to pass of a loop."""

    def __init__(self, at_least: float) -> None:
        super().__init__("changes in a loop")
        self.at_least = at_least


class Array(Unknown):
    """A NumPy array or a tensor."""

    is_array = True
    numbers: tuple[float | None, ...] | None = None
    """The numbers in it, if it was made from a flat list or filled with one."""
    zeros: Value | None = None
    """It was made as zeros, and this is the length of its first axis."""
    padding: Value | None = None
    """Its first row is this observation, and the rest is zeros."""


class Generator(Unknown):
    """A source of random numbers."""


class Const(Value):
    def __init__(self, value: Any, origin: Site | None = None) -> None:
        self.value = value
        self.origin = origin

    @property
    def kind(self) -> object:
        return (Const, type(self.value), self.value)

    @property
    def likeness(self) -> object:
        return self.kind if isinstance(self.value, str) else None


class Text(Unknown):
    """A string or a path of which some parts are known."""

    def __init__(self, pattern: str, origin: Site | None = None) -> None:
        super().__init__("is computed at run time", origin)
        self.pattern = pattern


class Choice(Value):
    """One of a few values, each with the conditions under which it is the one."""

    def __init__(self, options: tuple[tuple[Value, Guards], ...]) -> None:
        self.options = options
        for value, _ in options:
            if value.tracked:
                self.tracked = True
            if value.is_overflow:
                self.is_overflow = True

    @property
    def kind(self) -> object:
        return frozenset(value.kind for value, _ in self.options)


class Items(Value):
    """The contents of a tuple, list or other iterable at one moment.

    Unless it is `exact`, `items` holds only samples of what is in it.
    """

    extent: Dim | None = None
    """Where `length` is None: what is known of it even so."""

    def __init__(
        self, form: str, items: tuple[Value, ...], length: int | None, origin: Site | None = None
    ) -> None:
        self.form = form
        self.items = items
        self.length = length
        self.origin = origin
        self.tracked = any(map(_is_tracked, items))

    @property
    def exact(self) -> bool:
        return self.length == len(self.items)

    @property
    def count(self) -> Dim | None:
        return self.extent if self.length is None else self.length

    def counting(self, count: Dim | None) -> Items:
        """For a new one: say how many items it has."""
        if self.length is None and count is not None and self.form != "set":
            self.extent = count
        return self

    @property
    def kind(self) -> object:
        return (self.form, self.length)


class Bundle(Value):
    """A tuple that a library call returned."""

    tracked = True
    is_always_true = True
    python_type = "builtins.tuple"
    origin: Site
    parts: tuple[Value, ...]


class Formula(Value):
    """A truth value that follows from the outcome of a library call."""

    def outcomes(self) -> Iterable[tuple[bool, Guards]]:
        raise NotImplementedError

    def as_boolean(self, *, negated: bool = False) -> Formula:
        raise NotImplementedError

    def combined(self, other: Value, *, either: bool) -> Formula | None:
        """`self | other` or `self & other`, if both follow from the same call."""
        raise NotImplementedError

    def lose_track(self) -> None:
        """It goes where the analysis cannot follow it."""
        raise NotImplementedError


class Entry(NamedTuple):
    value: Value
    site: Site
    """Its key, or the argument that gave it."""


class Entries(Value):
    """The contents of a dict at one moment. An open one may hold more."""

    def __init__(
        self, entries: Mapping[Any, Entry], open: bool = False, origin: Site | None = None
    ) -> None:
        self.entries = entries
        self.open = open
        self.origin = origin
        self.tracked = any(entry.value.tracked for entry in entries.values())

    def get(self, key: object) -> Value | None:
        entry = self.entries.get(key)
        return entry.value if entry else None


class Mutable(Value, Owner):
    """A list or a dict. Its `Items` or `Entries` are in its one slot."""

    limit: Dim | None = None
    """A deque's `maxlen`. Its slot then counts all that was added, which grows evenly in a loop."""

    def __init__(self, content: Items | Entries) -> None:
        self.slots = {"content": content}
        self.serial = tick()
        self.origin = content.origin

    def kept(self, added: Value) -> Value:
        """What a deque still holds of that."""
        if not isinstance(added, Items) or self.limit is None:
            return added
        if added.count is not None and is_at_least(self.limit, added.count):
            return added
        # Items that have dropped out need not be shaped like those that stay.
        sample = Unknown("comes from a container")
        sample.aliases = added.items
        sample.recipe = Recipe(EITHER, added.items, {}, None) if added.items else None
        is_full = added.count is not None and is_at_least(added.count, self.limit)
        return Items(added.form, (sample,), None, added.origin).counting(
            self.limit if is_full else None
        )


class Record(Mutable):
    """A dict whose entries are attributes too. Unless it `is_mapping`, it is a namespace."""

    def __init__(self, content: Entries, is_mapping: bool) -> None:
        super().__init__(content)
        self.is_mapping = is_mapping


NONE = Const(None)
TRUE = Const(True)
FALSE = Const(False)

PLATFORM = Unknown("depends on a library's version or on the process")
"""In the `about` of anything that was computed from a version number or the like."""


def unknown_about(value: Value, why: str = "is computed at run time") -> Unknown:
    """Testing it says something about `value`."""
    found = Unknown(why)
    found.about = frozenset({value})
    return found


def on_platform(origin: Site | None = None) -> Unknown:
    """Something that depends on a version or the like: code that tests it is not judged."""
    found = Unknown(PLATFORM.why, origin)
    found.about = frozenset({PLATFORM})
    return found


def options(value: Value | None) -> list[Value]:
    """Everything that `value` may be."""
    if isinstance(value, Choice):
        return [option for option, _ in value.options]
    return [] if value is None else [value]


def are_unknown(values: Iterable[Value]) -> bool:
    for value in values:
        if not isinstance(value, Unknown):
            return False
    return True


def is_none(value: Value | None) -> bool:
    return isinstance(value, Const) and value.value is None


def is_absent(value: Value | None) -> bool:
    """An argument that was left out, or given as None."""
    return value is None or is_none(value)


def string(value: Value | None) -> str | None:
    return value.value if isinstance(value, Const) and isinstance(value.value, str) else None


def is_text(value: Value) -> bool:
    """A string, whether known or not."""
    return isinstance(value.value, str) if isinstance(value, Const) else isinstance(value, Text)


def integer(value: Value | None) -> int | None:
    return value.value if isinstance(value, Const) and type(value.value) is int else None


def number(value: Value | None) -> float | None:
    return value.value if isinstance(value, Const) and type(value.value) in (int, float) else None


def boolean(value: Value | None, default: bool | None = None) -> bool | None:
    """The truth of a constant; `default` if it was left out."""
    if value is None:
        return default
    return bool(value.value) if isinstance(value, Const) else None


def pattern(value: Value | None) -> str:
    """A value as a string, with a `HOLE` for whatever is not known."""
    if isinstance(value, Text):
        return value.pattern
    return str(value.value) if isinstance(value, Const) else HOLE


def truth_value(answer: bool) -> Const:
    return TRUE if answer else FALSE


class Exposure(NamedTuple):
    """The objects that unseen code has had, and so may have changed."""

    always: frozenset[Value] = frozenset()
    """On every path that leads here."""
    sometimes: frozenset[Value] = frozenset()

    def including(self, values: frozenset[Value]) -> Exposure:
        return Exposure(self.always | values, self.sometimes | values)
