"""Modules, functions, classes and the arguments that they are called with."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.core import Const, Entry, Owner, Unknown, Value, boolean, tick
from sb3lint.analysis.domain.sites import Site
from sb3lint.doubts import Doubt
from sb3lint.knowledge.schema import Symbol
from sb3lint.sources.document import Document

_I = TypeVar("_I", bound="Instance")


class Scope(Owner):
    """The variables of a module, a class body or one call."""

    captured = False
    is_class = False
    redirects: Mapping[str, Scope] = {}
    """Where its `global` and `nonlocal` names live."""

    def __init__(self, parent: Scope | None) -> None:
        self.parent = parent
        self.slots = {}
        self.serial = tick()

    def find(self, name: str) -> Value | None:
        scope: Scope | None = self
        while scope is not None and name not in scope.slots:
            scope = scope.parent
        return scope.slots[name] if scope else None

    @cached_property
    def history(self) -> dict[str, set[type]]:
        """The kinds of env or model that each variable has held."""
        return {}


class Module(Value):
    """A module of the project. A namespace package has no document."""

    is_always_true = True

    def __init__(self, path: Path, document: Document | None) -> None:
        self.path = path
        self.document = document
        self.scope = Scope(None)
        self.started = False
        self.is_passed_over = False
        self.is_rl: bool | None = None
        self.stars: list[Value] = []
        self.search_path: tuple[Path, ...] = ()

    @property
    def source(self) -> Document:
        assert self.document is not None
        return self.document


class Imported(Value):
    """A name imported from a project module, which is read only once the name is used."""

    def __init__(self, module: Module, name: str, origin: Site) -> None:
        self.module = module
        self.name = name
        self.origin = origin


class External(Value):
    """A dotted name outside the project."""

    is_stand_in = False
    """It is a base class that stands for one of its heirs."""

    def __init__(self, name: str, symbol: Symbol | None, origin: Site | None = None) -> None:
        self.name = name
        self.symbol = symbol
        self.origin = origin

    @property
    def kind(self) -> object:
        return self.symbol.key if self.symbol else self.name

    @property
    def likeness(self) -> object:
        return self.kind


class Function(Value):
    is_always_true = True
    origin: Site
    binding = "method"
    """Or "static", "class", "property", "context"."""
    abstract = False
    is_rl = False
    weighed_at = -1
    owner: Class | None = None
    setter: Function | None = None
    captures: Mapping[str, Value] = {}
    """For one made in a loop: what the variables that it reads held at the time."""

    def __init__(
        self, node: cst.FunctionDef | cst.Lambda, origin: Site, defaults: Mapping[str, Value]
    ) -> None:
        self.node = node
        self.origin = origin
        self.defaults = defaults

    @property
    def name(self) -> str:
        return self.node.name.value if isinstance(self.node, cst.FunctionDef) else "lambda"

    @property
    def kind(self) -> object:
        return self.node

    @property
    def closure(self) -> Scope:
        scope = self.origin.context.scope
        while scope.is_class and scope.parent is not None:
            scope = scope.parent
        return scope

    @property
    def positional(self) -> list[cst.Param]:
        return [*self.node.params.posonly_params, *self.node.params.params]

    def takes(self, keyword: str) -> bool:
        return self.carrier(keyword) is not None

    @property
    def takes_arguments(self) -> bool:
        """As a method, it takes more than its object."""
        params = self.node.params
        gathers = isinstance(params.star_arg, cst.Param) or params.star_kwarg is not None
        return gathers or len(syntax.parameters(self.node)) > 1

    def carrier(self, keyword: str) -> str | None:
        """The parameter that a keyword argument arrives in: its own, or `**kwargs`."""
        rest = self.node.params.star_kwarg
        gathered = rest.name.value if rest else None
        return keyword if keyword in syntax.keywords(self.node) else gathered


class Class(Value):
    """A class of the project."""

    is_always_true = True
    origin: Site
    is_record = False
    """A dataclass or the like, whose annotated names are its constructor's parameters."""
    has_foreign_base = False
    """It inherits methods that were not read, and that may replace what an instance holds."""

    def __init__(
        self, node: cst.ClassDef, origin: Site, scope: Scope, bases: Sequence[Value]
    ) -> None:
        self.node = node
        self.origin = origin
        self.scope = scope
        self.bases = bases
        self.fields: dict[str, Site] = {}
        self._reach: dict[Function, list[Function]] = {}
        self.instances: list[Instance] = []
        parents = [base for base in bases if isinstance(base, Class)]
        lineage = [self, *(each for parent in parents for each in parent.mro)]
        self.mro: list[Class] = list(dict.fromkeys(reversed(lineage)))[::-1]
        symbols = [b.symbol if isinstance(b, Class | External) else None for b in bases]
        self.symbol: Symbol | None = next((s for s in symbols if s is not None), None)
        """The library class that it derives from."""
        imports = [b.named_at if isinstance(b, Class) else b.origin for b in bases]
        pairs = zip(imports, symbols, strict=True)
        self.named_at: Site | None = next((at for at, symbol in pairs if symbol), None)
        """The import that the library class came from."""
        if any(map(_hides_members, bases)):
            self.doubts = frozenset({Doubt.UNKNOWN_BASE})

    @property
    def opaque(self) -> bool:
        """It has a base, a decorator or a metaclass of which nothing is known."""
        return Doubt.UNKNOWN_BASE in self.doubts

    @property
    def name(self) -> str:
        return self.node.name.value

    @property
    def kind(self) -> object:
        return self.node

    @property
    def likeness(self) -> object:
        return self.kind

    @property
    def outline(self) -> syntax.ClassOutline:
        return syntax.outline(self.origin.document, self.node)

    @cached_property
    def volatile(self) -> frozenset[str]:
        """The attributes that a method other than `__init__` assigns."""
        return frozenset(name for each in self.mro for name in each.outline.writers)

    def find(self, name: str, after: Class | None = None) -> Value | None:
        start = self.mro.index(after) + 1 if after in self.mro else 0
        for each in self.mro[start:]:
            if name in each.scope.slots:
                found: Value = each.scope.slots[name]
                return found
        return None

    def method(self, name: str, after: Class | None = None) -> Function | None:
        found = self.find(name, after)
        return found if isinstance(found, Function) else None

    def reach(self, function: Function) -> list[Function]:
        """The method, and those of the class that it may call."""
        if function not in self._reach:
            found = self._reach[function] = [function]
            for each in found:
                used = sorted(syntax.names(each.origin.document, each.node).attributes)
                methods = (cls.scope.slots.get(name) for name in used for cls in self.mro)
                found += [one for one in methods if isinstance(one, Function) and one not in found]
        return self._reach[function]

    def declares(self, name: str) -> bool:
        return any(name in c.scope.slots or name in c.outline.attributes for c in self.mro)

    @property
    def is_dynamic(self) -> bool:
        """Its instances may have attributes that its source does not show."""
        return self.opaque or any(each.outline.dynamic for each in self.mro)

    def may_leave_out(self, name: str) -> bool:
        """A Markdown page shows only part of a class, which may well have what it uses."""
        pages = (each for each in self.mro if each.origin.document.is_markdown)
        return any(name in syntax.names(e.origin.document, e.node).attributes for e in pages)


_PLAIN_BASES = ("builtins.object", "abc.", "typing.", "typing_extensions.")


def _hides_members(base: Value) -> bool:
    if isinstance(base, Class):
        return base.opaque
    if isinstance(base, External):
        plain = base.name.startswith(_PLAIN_BASES) or base.name.endswith(
            (".EzPickle", ".RecordConstructorArgs")
        )
        return base.symbol is None and not plain
    return True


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
