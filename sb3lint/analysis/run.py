"""The conclusions about one file, and the questions that rules may ask of them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.entry_points import run_file
from sb3lint.analysis.events import Event, Use
from sb3lint.analysis.interpreter import Interpreter
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import Class, Value, options
from sb3lint.project.versions import Versions
from sb3lint.project.workspace import Project
from sb3lint.sources.document import Document

E = TypeVar("E", bound=Event)

MAX_OTHER_FILES = 12
"""A word that more files mention is too common to say who uses this file's function."""


class Analysis:
    def __init__(
        self,
        document: Document,
        project: Project,
        *,
        watched: Sequence[cst.CSTNode] = (),
        others: dict[Path, Analysis | None] | None = None,
    ) -> None:
        self.document = document
        self.project = project
        self.versions = project.versions
        self._others: dict[Path, Analysis | None] = others or {document.path: self}
        self._variants = {self.versions: self}
        machine = Interpreter(document, project)
        machine.watched = {node: [] for node in watched}
        run_file(machine)
        self.values = machine.watched
        self.pasted = machine.pasted
        """It rests on a library name that the file never imports."""
        self.seen = machine.seen
        self.keys = machine.keys
        self._events: dict[type[Event], list[Event]] = defaultdict(list)
        self._by_node: dict[type[Event], dict[cst.CSTNode, list[Event]]] = {}
        self._order = {event: index for index, event in enumerate(machine.events)}
        for event in machine.events:
            self._events[type(event)].append(event)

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
            self._variants[versions] = Analysis(self.document, self.project.under(versions))
        return self._variants[versions]

    def of(self, path: Path) -> Analysis | None:
        """Another file of the project, as it would be checked on its own."""
        if path not in self._others:
            document = self.project.document(path)
            project = self.project.for_file(document) if document else self.project
            self._others[path] = (
                Analysis(document, project, others=self._others) if document else None
            )
        return self._others[path]

    def elsewhere(self, *words: str) -> list[Analysis] | None:
        """The other files that mention all these words; None if there are too many to read."""
        paths = self.project.files_mentioning(*words)
        return None if len(paths) > MAX_OTHER_FILES else list(filter(None, map(self.of, paths)))

    def is_mentioned(self, word: str) -> bool:
        """In this file, or in any other of the project."""
        return word in self.document.code or bool(self.project.files_mentioning(word))

    def is_unused(self, cls: Class) -> bool:
        """Nothing names this file's class, in a project that has other RL files to do so."""
        own = 1 + self.document.code.count(f"super({cls.name},")
        if (
            cls.origin.document is not self.document
            or syntax.mentions(self.document, cls.name) > own
        ):
            return False
        naming = set(self.project.files_mentioning(cls.name))
        copies = self.project.files_mentioning(f"class {cls.name}(")
        return naming.issubset(copies) and bool(self.project.files_mentioning("stable_baselines3"))

    def outside_callers(self, site: Site) -> list[Analysis] | None:
        """The other files that may call a function of this file on the way to `site`."""
        found: list[Analysis] = []
        for name in dict.fromkeys(self._entry_names(site)):
            path = self.document.path
            module = path.parent.name if path.stem == "__init__" else path.stem
            # A caller names the module, unless a package passes the name on, maybe as another.
            packages = [
                p for p in self.project.files_mentioning(module, name) if p.stem == "__init__"
            ]
            packages += [
                p for p in self.project.files_mentioning(module, "*") if p.stem == "__init__"
            ]
            codes = [d.code for d in map(self.project.document, packages) if d is not None]
            aliases = re.findall(rf"\b{re.escape(name)} as (\w+)", "\n".join(codes))
            for words in [(each,) for each in (name, *aliases)] if packages else [(name, module)]:
                more = self.elsewhere(*words)
                if more is None:
                    return None
                found += more
        return list(dict.fromkeys(found))

    def _entry_names(self, site: Site) -> Iterator[str]:
        for each in site.stack():
            function = each.frame.function
            if function and each.document is self.document and not self.document.is_notebook:
                yield function.owner.name if function.owner else function.name
