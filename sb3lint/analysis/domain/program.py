"""The running program: its modules, functions and classes, and the places in it.

These refer to each other: a value has the site that made it, and a site the function that it is in.
"""

from __future__ import annotations

import itertools
import math
import pathlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.sizes import Dim
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts
from sb3lint.knowledge.schema import Symbol
from sb3lint.sources.document import Document

tick = itertools.count(1).__next__


class Value:
    origin: Site | None = None
    tracked = False
    """The rules are about it: it is an env, a model or something that came from one."""
    doubts: Doubts = NO_DOUBTS
    """What it takes on trust that the value is this, on whichever path it is met."""
    is_overflow = False
    """It stands for the alternatives that a choice had no room for."""
    python_type: str | None = None
    """For what a library returns: the dotted name of its type, where that is known."""
    is_array = False
    is_always_true = False
    is_transient = False
    """It is what one call of a library gave, and the next call gives another."""
    survives_tests = False
    """A test of it that cannot be read says nothing about what kind of thing it is."""

    @property
    def kind(self) -> object:
        """Equal for two values that the same code can handle in the same way."""
        return type(self)

    @property
    def age(self) -> int:
        """When it was made."""
        return getattr(self, "serial", 0) or tick()

    @property
    def likeness(self) -> object:
        """Equal for two values of which one can stand for both; None if it is not worth keeping."""
        return None

    def simplified(self) -> Value:
        """It, as it stands for every value of the same likeness."""
        return self

    def blurred(self) -> Value | None:
        """A value that stands for all of its kind, if something is known of all such."""
        return None


class Owner:
    """Something with state. Its slots are written through the store, which can undo that."""

    serial = 0
    finished = False

    slots: dict[Any, Any]

    def inherited(self, key: Any) -> Value | None:
        """What reading an empty slot gives; None if that fails."""
        return None


class Condition:
    """Something that is true on some paths and false on others."""

    limit: float | None = None
    """It compares a loop counter with this number."""
    about: frozenset[Value] = frozenset()
    """It is a test of these values that could not be interpreted."""
    turn: Any = None
    """It is about the outcome of this call of a library, such as whether a step was the last."""
    asks_for_type = False
    cases: Mapping[int, tuple[Guards, ...]] | None = None
    """For a compound condition: the ways in which it can have each outcome."""

    def __init__(self, subjects: frozenset[Value] = frozenset()) -> None:
        self.subjects = subjects
        self.serial = tick()


Guards = frozenset[tuple[Condition, int]]


NO_GUARDS: Guards = frozenset()


Key = tuple[Owner, Any]


class Mark(NamedTuple):
    length: int
    serial: int


class Path(NamedTuple):
    """What one path changed since a mark, and the value that it ended with."""

    changes: dict[Key, Any]
    value: Value
    since: int
    """The serial of the mark."""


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

    def holder(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope is not None and name not in scope.slots:
            scope = scope.parent
        return scope

    def find(self, name: str) -> Value | None:
        scope = self.holder(name)
        return scope.slots[name] if scope else None

    @cached_property
    def history(self) -> dict[str, set[type]]:
        """The kinds of env or model that each variable has held."""
        return {}


class Module(Value):
    """A module of the project. A namespace package has no document."""

    is_always_true = True

    def __init__(self, path: pathlib.Path, document: Document | None) -> None:
        self.path = path
        self.document = document
        self.scope = Scope(None)
        self.started = False
        self.is_passed_over = False
        self.is_rl: bool | None = None
        self.stars: list[Value] = []
        self.search_path: tuple[pathlib.Path, ...] = ()

    @property
    def source(self) -> Document:
        assert self.document is not None
        return self.document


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
        self.instances: list[Value] = []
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
        start = self.mro.index(after) + 1 if after and after in self.mro else 0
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
        return self.opaque or any(each.outline.dynamic or each._is_sketch for each in self.mro)

    @cached_property
    def _is_sketch(self) -> bool:
        """On a Markdown page, a line of `...` stands for code that was left out."""
        document = self.origin.document
        return document.is_markdown and any(
            isinstance(node, cst.Expr) and isinstance(node.value, cst.Ellipsis)
            for node in syntax.nodes_of(document, self.node)
        )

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


@dataclass(eq=False, slots=True)
class Frame:
    """One run of a module or a function."""

    module: Module
    mark: Mark
    function: Function | None = None
    caller: Site | None = None
    receiver: Value | None = None
    depth: int = 0
    exits: list[Path] = field(default_factory=list)
    returns: list[tuple[Site, Value]] = field(default_factory=list)
    yielded: list[Value] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Loop:
    """One run of a loop statement, over all of its passes."""

    node: cst.CSTNode
    frame: Frame
    mark: Mark
    length: float | None = math.inf
    """The passes that its header allows; None if that is not known."""
    count: Dim | None = None
    """The same, in terms of other numbers."""
    runs: int = 2
    """About how often its body is followed."""
    yields: bool = False
    stuck: bool = False
    """Its condition is a local flag that nothing in it ever changes."""
    cuts: list[Condition] = field(default_factory=list)
    """The conditions under which it is left, or an env in it is reset."""
    breaks: list[Path] = field(default_factory=list)

    @property
    def counted(self) -> float:
        """The most passes that its header and its counters allow, as far as they are known."""
        limits = [cut.limit for cut in self.cuts if cut.limit is not None]
        return min([math.inf if self.length is None else self.length, *limits])

    @property
    def is_left_on_done(self) -> bool:
        return any(cut.turn for cut in self.cuts)

    @property
    def has_opaque_end(self) -> bool:
        return self.length is None or any(c.limit is None and c.turn is None for c in self.cuts)


@dataclass(eq=False, slots=True)
class Pass:
    loop: Loop
    number: int
    mark: Mark
    controls: int
    """How many of the context's controls were there before it began."""
    continues: list[Path] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Handler:
    """An `except` clause that offers a way round the errors that it names."""

    errors: frozenset[str]
    mark: Mark
    raised: list[Path] = field(default_factory=list)

    def catches(self, error: str) -> bool:
        return error in self.errors or "Exception" in self.errors


class Context(NamedTuple):
    frame: Frame
    scope: Scope
    passes: tuple[Pass, ...] = ()
    handlers: tuple[Handler, ...] = ()
    controls: tuple[Condition, ...] = ()
    speculative: bool = False
    """It runs only to learn a value, or for another version: nothing is reported here."""
    doubts: Doubts = NO_DOUBTS
    """What it takes on trust that this code runs at all."""

    @property
    def is_unproved(self) -> bool:
        return self.speculative or Doubt.FALLBACK in self.doubts

    def inside(self, frame: Frame, scope: Scope) -> Context:
        return Context(frame, scope, *self[2:])

    def under(self, controls: tuple[Condition, ...], *, speculative: bool) -> Context:
        return Context(*self[:4], controls, speculative, self.doubts)

    def doubting(self, doubt: Doubt) -> Context:
        return self._replace(doubts=self.doubts | {doubt})


class Site:
    __slots__ = ("context", "node")

    def __init__(self, node: cst.CSTNode, context: Context) -> None:
        self.node = node
        self.context = context

    @property
    def frame(self) -> Frame:
        return self.context.frame

    @property
    def document(self) -> Document:
        return self.context.frame.module.source

    @property
    def loop(self) -> Loop | None:
        """The innermost loop around it, in this function or a caller."""
        passes = self.context.passes
        return passes[-1].loop if passes else None

    def within(self, loop: Loop | None) -> bool:
        return loop is None or any(each.loop is loop for each in self.context.passes)

    def catches(self, error: str) -> bool:
        return any(handler.catches(error) for handler in self.context.handlers)

    def at(self, node: cst.CSTNode) -> Site:
        return Site(node, self.context)

    def stack(self) -> Iterator[Site]:
        """This site, then the calls that led to it."""
        site: Site | None = self
        while site is not None:
            yield site
            site = site.context.frame.caller
