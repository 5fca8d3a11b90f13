"""Objects, methods and the arguments that they are called with."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from sb3lint.analysis.domain.core import Const, Entry, Unknown, boolean
from sb3lint.analysis.domain.program import Class, Function, Module, Owner, Site, Value, tick
from sb3lint.doubts import Doubt
from sb3lint.knowledge.schema import Symbol

_I = TypeVar("_I", bound="Instance")


class Imported(Value):
    """A name imported from a project module, which is read only once the name is used."""

    def __init__(self, module: Module, name: str, origin: Site) -> None:
        self.module = module
        self.name = name
        self.origin = origin


class Instance(Value, Owner):
    """An object of a project class, of a library class, or of a class that is not known."""

    origin: Site
    arguments: Arguments | None = None
    """What the library's constructor, or `load`, was given, by name."""
    given: Arguments | None = None
    """What a tracked object's own class was called with."""
    is_shared = False
    """Code that the analysis cannot see may call its methods at any time."""

    def __init__(self, origin: Site, symbol: Symbol | None, cls: Class | None = None) -> None:
        self.origin = origin
        self.symbol = symbol
        self.cls = cls
        self.slots = {}
        self.serial = tick()

    @property
    def presumed(self) -> bool:
        """Only an annotation or a base class says what it is."""
        return not self.doubts.isdisjoint((Doubt.ANNOTATED, Doubt.WRAPPED, Doubt.PRESUMED))

    @property
    def is_inexact(self) -> bool:
        """Its real class may be a subclass of the one that is known, or another."""
        return self.presumed

    def simplified(self: _I) -> _I:
        """A copy that keeps what its classes say, and drops what its arguments did."""
        twin = self.clone()
        twin.arguments = Arguments(open=True)
        twin.slots = {key: Unknown("differs from branch to branch") for key in self.slots}
        twin.doubts |= {Doubt.ASSIGNED_ELSEWHERE}
        return twin

    def clone(self: _I) -> _I:
        """What `copy.deepcopy` gives."""
        twin = copy.copy(self)
        twin.serial, twin.slots = tick(), dict(self.slots)
        return twin

    @property
    def has_unknown_past(self) -> bool:
        """It is what some method would make. What has happened to it since is not known."""
        return Doubt.ASSIGNED_ELSEWHERE in self.doubts

    @property
    def class_name(self) -> str | None:
        return self.cls.name if self.cls else self.symbol.name if self.symbol else None

    def is_a(self, *names: str) -> bool:
        """Whether it derives from a library class of one of these bare names."""
        if self.symbol is None:
            return False
        return any(key.rpartition(".")[2] in names for key in (self.symbol.key, *self.symbol.bases))

    def inherited(self, key: str) -> Value | None:
        if self.cls is None or key.startswith("#"):
            return None
        shared = self.cls.find(key)
        if isinstance(shared, Const):
            return shared
        return Unknown(f"`{key}` may come from its class") if shared or self.cls.opaque else None

    def has_own(self, name: str) -> bool | None:
        """Whether the object itself has the attribute; None if that cannot be told."""
        if name in self.slots or (self.cls and self.cls.declares(name)):
            return True
        if self.symbol and name in self.symbol.attributes:
            return True
        if self.symbol and not self.symbol.attributes:
            return None
        if self.cls is None:
            return False if self.symbol and not self.presumed else None
        is_open = self.cls.is_dynamic or self.presumed or self.cls.may_leave_out(name)
        return None if is_open else False


class Method(Value):
    """A method with its receiver. Without a `function`, the library's own is meant."""

    is_always_true = True

    def __init__(
        self, receiver: Value, name: str, function: Function | None = None, inherited: bool = False
    ) -> None:
        self.receiver = receiver
        self.name = name
        self.function = function
        self.inherited = inherited


class Super(Value):
    def __init__(self, receiver: Instance | Class, after: Class) -> None:
        self.receiver = receiver
        self.after = after


@dataclass(slots=True)
class Arguments:
    positional: list[Entry] = field(default_factory=list)
    keywords: dict[str, Entry] = field(default_factory=dict)
    open: bool = False
    """There may be more, from a `*` or `**` that is not fully known."""

    def values(self) -> list[Value]:
        return [entry.value for entry in (*self.positional, *self.keywords.values())]

    def named(self, parameters: Sequence[str]) -> Arguments:
        """The same, with the positional ones under the names that they bind."""
        by_name = dict(zip(parameters, self.positional, strict=False))
        rest = self.positional[len(parameters) :]
        return Arguments(rest, {**by_name, **self.keywords}, self.open)

    def get(self, name: str) -> Value | None:
        entry = self.keywords.get(name)
        return entry.value if entry else None

    def at(self, index: int) -> Value | None:
        return self.positional[index].value if index < len(self.positional) else None

    def first(self) -> Value | None:
        for entry in self.positional or self.keywords.values():
            return entry.value
        return None

    def lacks(self, name: str) -> bool:
        return name not in self.keywords and not self.open

    def truth(self, name: str, default: bool) -> bool | None:
        """Of a flag; None if it is not known."""
        return default if self.lacks(name) else boolean(self.get(name))

    def replacing(self, old: Value, new: Value) -> Arguments:
        def swap(entry: Entry) -> Entry:
            return Entry(new, entry.site) if entry.value is old else entry

        keywords = {name: swap(entry) for name, entry in self.keywords.items()}
        return Arguments([swap(entry) for entry in self.positional], keywords, self.open)

    @staticmethod
    def of(site: Site, *positional: Value, **keywords: Value) -> Arguments:
        return Arguments(
            [Entry(value, site) for value in positional],
            {name: Entry(value, site) for name, value in keywords.items()},
        )


class Partial(Value):
    is_always_true = True

    def __init__(self, target: Value, arguments: Arguments, origin: Site) -> None:
        self.target = target
        self.arguments = arguments
        self.origin = origin
