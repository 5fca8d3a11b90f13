"""The conclusions about one file, and the questions that rules may ask of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import libcst as cst

from sb3lint.analysis import trust
from sb3lint.analysis.domain.configuration import Configuration
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.entry_points import run_file
from sb3lint.analysis.events import Call, Event, Load, Setup, Use
from sb3lint.analysis.interpreter import Interpreter
from sb3lint.analysis.libraries.catalogue import equip
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import Value, options
from sb3lint.doubts import Doubt, Doubts
from sb3lint.project.shelf import Answer
from sb3lint.project.versions import Versions
from sb3lint.project.workspace import Project
from sb3lint.sources.document import Document

E = TypeVar("E", bound=Event)

MAX_OTHER_FILES = 12
"""A word that more files mention is too common to say which of them wrote a model."""
MAX_USERS = 40

Summary = Callable[["Analysis"], Iterable[object]]


class Analysis:
    def __init__(
        self,
        document: Document,
        project: Project,
        *,
        watched: Sequence[cst.CSTNode] = (),
        configuration: Configuration | None = None,
    ) -> None:
        self.document = document
        self.project = project
        self.versions = project.versions
        self._variants = {self.versions: self}
        machine = Interpreter(document, project)
        self.configuration = machine.configuration = configuration or machine.configuration
        equip(machine)
        machine.watched = {node: [] for node in watched}
        run_file(machine)
        self.values = machine.watched
        self.doubts = machine.doubts
        self.bounds = list(machine.bounds.values())
        self.unfollowed = machine.unfollowed
        self.notes: dict[Any, Any] = {}
        """What the rules have worked out from it, so as to do that once."""
        self.classes = machine.classes
        self.patched = machine.patched
        self.registrations = list(machine.registry.values())
        self.seen = machine.seen
        self.keys = machine.keys
        self._events: dict[type[Event], list[Event]] = defaultdict(list)
        self._by_node: dict[type[Event], dict[cst.CSTNode, list[Event]]] = {}
        self._order = {event: index for index, event in enumerate(machine.events)}
        for event in machine.events:
            self._events[type(event)].append(event)
        machine.close()
        self.machine: Machine = machine
        """What a trial starts from."""

    def events(self, kind: type[E]) -> list[E]:
        """The events of one class, in the order in which they were seen."""
        return self._events.get(kind, [])  # type: ignore[return-value]

    def after(self, event: Event, kind: type[E]) -> list[E]:
        return [other for other in self.events(kind) if self._order[other] > self._order[event]]

    def before(self, event: Event, kind: type[E]) -> list[E]:
        return [other for other in self.events(kind) if self._order[other] < self._order[event]]

    def at(self, node: cst.CSTNode, kind: type[E]) -> list[E]:
        if kind not in self._by_node:
            self._by_node[kind] = defaultdict(list)
            for event in self.events(kind):
                self._by_node[kind][event.site.node].append(event)
        return self._by_node[kind].get(node, [])  # type: ignore[return-value]

    def values_at(self, node: cst.CSTNode) -> list[Value]:
        """All that an attribute's owner, a call's result, an argument or an unpacking may be."""
        return [option for _, value in self.seen.get(node, ()) for option in options(value)]

    @cached_property
    def _uses(self) -> dict[cst.CSTNode, list[Use]]:
        found = defaultdict(list)
        for use in self.events(Use):
            if use.value.origin is not None:
                found[use.value.origin.node].append(use)
        return found

    def uses(self, value: Value) -> list[Use]:
        """The uses of this value, and of those like it that the same expression gave."""
        found = self._uses.get(value.origin.node, []) if value.origin else []
        return [use for use in found if type(use.value) is type(value)]

    def under(self, versions: Versions) -> Analysis:
        """The same file, with other versions of the libraries."""
        if versions not in self._variants:
            self._variants[versions] = Analysis(
                self.document,
                self.project.under(versions),
                configuration=self.configuration.again(),
            )
        return self._variants[versions]

    @cached_property
    def configured(self) -> Analysis:
        """The same file with the values of its settings; itself, if they can change nothing."""
        is_idle = not any(map(self.events, (Call, Load, Setup)))
        if is_idle or self.configuration.is_applied or not self.configuration.settings:
            return self
        return self.with_settings_but(frozenset())

    @cached_property
    def without_slips(self) -> Analysis:
        """The same file, in which the names behind `Doubt.UNBOUND` are unknown."""
        configuration = replace(self.configuration.again(), mends_slips=False)
        return Analysis(self.document, self.project, configuration=configuration)

    @property
    def lacks_imports(self) -> bool:
        return not self.doubts.isdisjoint((Doubt.UNIMPORTED, Doubt.UNBOUND))

    def with_settings_but(self, left_open: frozenset[object]) -> Analysis:
        configuration = Configuration(self.configuration, left_open)
        return Analysis(self.document, self.project, configuration=configuration)

    def of(self, path: Path) -> Analysis | None:
        """Another file of the project, as it would be checked on its own."""
        document = self.project.document(path)
        if document is self.document:
            return self
        return None if document is None else analysis_of(document, self.project, is_checked=False)

    def shared(self, question: object, ask: Callable[[], bool]) -> bool:
        """An answer that takes many other files. It is kept when their analyses have to go."""
        key, kept = (question, repr(self.project.settings)), self.project.shelf.answers
        if key not in kept:
            kept[key] = Answer(ask(), self.project.inputs)
        self.project.inputs.rest_on(kept[key].inputs)
        return bool(kept[key].value)

    def elsewhere(self, *words: str) -> list[Analysis] | None:
        """The other files that mention all these words; None if there are too many to read."""
        paths = self.project.files_mentioning(*words)
        return None if len(paths) > MAX_OTHER_FILES else list(filter(None, map(self.of, paths)))

    def doubts_at(self, event: Event, *values: Value | None) -> Doubts:
        """What it takes on trust that the event happens, and that these values are as they seem."""
        own = (trust.doubts_of(each, event.exposure) for each in (event.subject, *values) if each)
        return self.doubts.union(event.site.context.doubts, *own)

    def users(self, document: Document) -> Iterator[Analysis]:
        """The nearest of the files that import this one, directly or not."""
        return filter(None, map(self.of, self._user_paths(document)))

    def users_with(
        self, document: Document, summary: Summary, wanted: Collection[object]
    ) -> Iterator[Analysis]:
        """Those whose summary has one of these. It is kept, to spare the others a second run."""
        kept, settings = self.project.shelf.answers, repr(self.project.settings)
        for path in self._user_paths(document):
            key = (summary, self.project.document(path), settings)
            if key not in kept and (user := self.of(path)):
                kept[key] = Answer(frozenset(summary(user)), user.project.inputs)
            if key in kept:
                self.project.inputs.rest_on(kept[key].inputs)
                if not kept[key].value.isdisjoint(wanted) and (user := self.of(path)):
                    yield user

    def _user_paths(self, document: Document) -> Sequence[Path]:
        return (self.project.users_of(document.path) or ())[:MAX_USERS]

    def nodes_reached(self) -> Iterable[cst.CSTNode]:
        """Those that have a value or an event."""
        return chain(self.seen, (event.site.node for event in self._order))

    def world(self, document: Document) -> list[Analysis] | None:
        """A file and every file that can reach it; None if there are too many to read."""
        paths = self.project.users_of(document.path)
        if paths is None or len(paths) > MAX_USERS:
            return None
        found = list(filter(None, map(self.of, (document.path, *paths))))
        is_read = len(found) > len(paths) and not any(each.document.problems for each in found[1:])
        return found if is_read else None

    def outside_callers(self, site: Site) -> list[Analysis] | None:
        """The other files that may call a function on the way to `site`."""
        if site.frame.function is None:
            return []
        world = self.world(site.document)
        return None if world is None else [each for each in world if each is not self]


def analysis_of(document: Document, asker: Project, *, is_checked: bool = True) -> Analysis:
    """It is made once in a run, and does not depend on who asks."""
    found = asker.shelf.analysis(
        (document, repr(asker.settings)),
        lambda: Analysis(document, asker.for_file(document)),
        is_checked=is_checked,
    )
    asker.inputs.rest_on(found.project.inputs)
    return found
