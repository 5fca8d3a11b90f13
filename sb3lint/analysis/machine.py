"""The interpreter's state, and the operations that all of its parts share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import libcst as cst

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.code import Arguments
from sb3lint.analysis.domain.configuration import Configuration
from sb3lint.analysis.domain.core import (
    NONE,
    Bundle,
    Choice,
    Const,
    Entries,
    Entry,
    Items,
    Mutable,
    Unknown,
    options,
)
from sb3lint.analysis.domain.events import Draw, Event, Purpose, Use
from sb3lint.analysis.domain.focus import Focus
from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import (
    Class,
    Condition,
    Context,
    Frame,
    Function,
    Guards,
    Key,
    Module,
    Owner,
    Site,
    Value,
)
from sb3lint.analysis.domain.store import Store
from sb3lint.doubts import NO_DOUBTS
from sb3lint.project.workspace import Project
from sb3lint.sources.document import Document

_MAX_FREEZE_DEPTH = 4


class Machine(ABC):
    """One analysis of one file. Nothing in it outlives that, so the order of files is moot."""

    libraries: Library
    focus: Focus
    equip: Callable[[Machine], None]
    """What gave it those."""
    fuel = 8_000
    thorough = False
    """It records how every value is computed, and counts what loops add to lists."""

    def __init__(self, document: Document, project: Project) -> None:
        self.project = project
        self.versions = project.versions
        self.main = Module(document.path, document)
        self.modules: dict[Path, Module] = {document.path: self.main}
        self.configuration = Configuration()
        self.store = Store()
        self.context = Context(Frame(self.main, self.store.mark()), self.main.scope)
        self.alive = True
        """False from a `return`, `break` or `raise` until another path is taken up."""
        self.module_name = Unknown("depends on how the file is run")
        self.is_main = Unknown("depends on how the file is run")
        self.importing = True
        """The checked file's own top level is running."""
        self.detached = 0
        """In a function run without a caller: objects older than this may be in any state."""
        self.undone: dict[Frame, dict[Key, Value | None]] = {}
        """By the frame that began such a run: what it left in older objects, until put back."""
        self.aliases: dict[str, str] = {}
        """The packages that the program has put in `sys.modules` under another name."""
        self.doubts = NO_DOUBTS
        """Those that everything in the file shares."""
        self.bounds: dict[cst.CSTNode, tuple[Site, str]] = {}
        """Where a bound was reached, and which."""
        self.unfollowed: set[cst.CSTNode] = set()
        """The functions and classes that may also be called where the analysis does not look."""
        self.patched: set[str] = set()
        """The names of the library attributes that the program assigns, or adds to."""

        self.events: list[Event] = []
        self.seen: dict[cst.CSTNode, list[tuple[Site, Value]]] = defaultdict(list)
        """Each time: an attribute's or entry's owner, a result, an argument, what is unpacked."""
        self.watched: dict[cst.CSTNode, list[Value]] = {}
        """The expressions and assignment targets whose values someone wants to see."""
        self.keys: dict[cst.CSTNode, list[Value]] = defaultdict(list)
        """Everything that is used as a key at each place."""
        self.functions: list[Function] = []
        self.classes: list[Class] = []
        self.visited: set[cst.CSTNode] = set()
        self.registry: dict[str, Arguments] = {}
        self.memo: dict[Any, Any] = {}

        self.calls: dict[tuple[cst.CSTNode, cst.CSTNode], int] = defaultdict(int)
        self.idle_runs: dict[object, int] = {}
        """How often calls of each shape have returned nothing of interest."""
        self.foreign_work = 0
        self.work = 0
        """The statements run for the current statement of an entry point."""
        self.activity = 0
        """Counts whatever could make another pass of a loop turn out differently."""
        self.thrown = 0
        self.pruned = 0
        """Counts the tests that could go only one way."""
        self.objects_bound = 0
        self.masked = 0
        """In code that a switch turns off: envs and models older than this are unknown."""
        self.masked_reads = 0
        self.tested: list[Unknown] = []
        self.draws: list[Draw] = []

    @abstractmethod
    def evaluate(self, node: cst.BaseExpression) -> Value: ...

    @abstractmethod
    def execute(self, node: cst.CSTNode) -> None: ...

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value: ...

    @abstractmethod
    def attribute(self, owner: Value, name: str, site: Site) -> Value: ...

    @abstractmethod
    def refine(self, value: Value, annotation: cst.Annotation | None, site: Site) -> Value:
        """`value`, or what the annotation promises if nothing else is known of it."""

    @abstractmethod
    def load(self, module: Module) -> None:
        """Run a project module's top level, if that has not been started."""

    @property
    def out_of_fuel(self) -> bool:
        return self.work > self.fuel

    @property
    def runs_on_import(self) -> bool:
        """This code would also run if the checked file were imported."""
        return self.importing and self.store.facts.get(self.is_main.condition) is not True

    def for_file(self, document: Document, project: Project) -> Machine:
        """Another, which shares nothing with this one."""
        other = type(self)(document, project)
        self.equip(other)
        return other

    def close(self) -> None:
        """The conclusions are handed out. What is run from now on starts afresh, and adds none."""
        self.events, self.bounds, self.classes, self.functions = [], {}, [], []
        self.seen, self.keys, self.unfollowed = defaultdict(list), defaultdict(list), set()
        self.patched = set(self.patched)
        self.calls.clear()
        self.idle_runs.clear()
        self.work = self.foreign_work = 0

    def site(self, node: cst.CSTNode) -> Site:
        return Site(node, self.context)

    def see(self, site: Site, value: Value) -> None:
        if not self.thorough:
            self.seen[site.node].append((site, value))

    def emit(self, event: Event) -> None:
        self.activity += 1
        event.exposure, event.last_test = self.store.exposure, self.store.last_test
        self.events.append(event)
        self.libraries.on_event(event)

    def hit_bound(self, site: Site, what: str) -> None:
        """It is noted on the line of the checked file that led there."""
        here = next((each for each in site.stack() if each.frame.module is self.main), None)
        if here is not None and not site.context.speculative:
            self.bounds.setdefault(here.node, (here, what))

    def use(self, value: Value, purpose: Purpose, site: Site, key: Value | None = None) -> None:
        if purpose == "key":
            self.keys[site.node] += options(value)
        if value.tracked:
            for option in options(value):
                if option.tracked:
                    self.emit(Use(site, option, purpose, key))

    def show(self, values: Iterable[Value], site: Site) -> None:
        """These are printed or the like, so it matters to the output that a tuple stays whole."""
        for value in values:
            for option in options(value) if value.tracked else ():
                if isinstance(option, Bundle):
                    self.use(option, "shown", site)

    def get(self, owner: Owner, key: str) -> Value | None:
        value = owner.slots.get(key)
        return None if value is None else self.store.live(value)

    def new_list(self, items: Sequence[Value], length: int | None, site: Site) -> Mutable:
        return Mutable(Items("list", tuple(items), length, site))

    def content(self, value: Value) -> Value:
        """What a list or dict holds now; any other value as it is."""
        if isinstance(value, Mutable):
            content = self.store.live(value.slots["content"])
            return content if value.limit is None else transform(content, value.kept)
        if type(value) is Choice:
            for option, _ in value.options:
                if isinstance(option, Mutable):
                    return transform(value, self.content)
        return value

    def frozen(self, value: Value, depth: int = 0) -> Value:
        """The value with the lists and dicts in it replaced by their present contents."""
        if isinstance(value, (Unknown, Const)):
            return value
        value = self.content(self.store.live(value))
        if depth > _MAX_FREEZE_DEPTH:
            return value
        if isinstance(value, Choice):
            return transform(value, lambda option: self.frozen(option, depth + 1))
        if isinstance(value, Items):
            items = tuple([self.frozen(item, depth + 1) for item in value.items])
            return Items(value.form, items, value.length, value.origin).counting(value.extent)
        if isinstance(value, Entries):
            return Entries(self._frozen_entries(value.entries, depth + 1), value.open, value.origin)
        return value

    def _frozen_entries(self, entries: Any, depth: int) -> dict[Any, Entry]:
        return {k: Entry(self.frozen(e.value, depth), e.site) for k, e in entries.items()}

    def freeze(self, arguments: Arguments) -> Arguments:
        positional = [Entry(self.frozen(e.value), e.site) for e in arguments.positional]
        return Arguments(positional, self._frozen_entries(arguments.keywords, 0), arguments.open)

    def narrowed(self, arguments: Arguments) -> Arguments:
        """The arguments, less the alternatives that the current path rules out."""
        for value in arguments.values():
            if isinstance(value, Choice):
                arguments = arguments.replacing(value, self.store.live(value))
        return arguments

    def assume(self, guards: Guards) -> None:
        self.store.assume(guards)
        self.libraries.on_assume(guards)

    def branch(self, arms: Iterable[Callable[[], Value]]) -> Value:
        """Run each arm from the current state, then go on from those that finish."""
        store, context = self.store, self.context
        mark = store.mark()
        paths = []
        for arm in arms:
            self.alive = True
            value = arm()
            if self.alive:
                paths.append(store.capture(mark, value))
            store.undo(mark)
            self.context = context
        self.alive = bool(paths)
        return store.join(paths) if paths else NONE

    def each(self, value: Value, action: Callable[[Value], Value]) -> Value:
        """Do `action` for everything that `value` may be, each on a path of its own."""
        if not isinstance(value, Choice):
            return action(value)

        def arm(option: Value, guards: Guards) -> Callable[[], Value]:
            def run() -> Value:
                tested = [c for c, _ in guards if c not in self.store.facts and not c.cases]
                self.store.note_test_of(subject for each in tested for subject in each.subjects)
                self.assume(guards)
                return action(option)

            return run

        arms = [arm(option, g) for option, g in value.options if self.store.possible(g)]
        return self.branch(arms) if arms else action(Unknown("is not set on this path"))

    def each_argument(
        self, value: Value | None, arguments: Arguments, action: Callable[[Arguments], Value]
    ) -> Value:
        """`each`, over one of the arguments."""
        if not isinstance(value, Choice):
            return action(arguments)
        return self.each(
            value, lambda option: action(self.narrowed(arguments.replacing(value, option)))
        )

    @contextmanager
    def aside(self, *, speculative: bool = False) -> Iterator[None]:
        """Run something for its events and its result, leaving existing objects as they are."""
        mark, context, alive = self.store.mark(), self.context, self.alive
        self.context = context._replace(
            passes=(), controls=(), speculative=speculative or context.speculative, handlers=()
        )
        self.alive = True
        yield
        self.store.undo(mark, keep_new_objects=True)
        self.context, self.alive = context, alive

    def raises(self, error: str) -> None:
        """This path raises `error`. Unless it has a way round that, it goes on as if mended."""
        for handler in reversed(self.context.handlers):
            if handler.catches(error):
                if self.alive:
                    handler.raised.append(self.store.capture(handler.mark, NONE))
                self.alive = False
                self.thrown += 1
                return

    def note_cut(self, passes: int = 1) -> None:
        """The innermost loops are left here, or an env in them is reset."""
        context = self.context
        for each in context.passes[len(context.passes) - min(passes, len(context.passes)) :]:
            each.loop.cuts.extend(context.controls[each.controls :])
            if context.is_unproved:
                each.loop.cuts.append(Condition())
