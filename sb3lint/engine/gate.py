"""Which files are worth parsing.

Whatever a rule reports rests on an RL library, so a file counts if it names one, or if its imports
lead to a project file that does, or it imports an installed package of envs.
Where the gate is unsure, it lets the file through.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sb3lint.engine.scan import EDITS_PATH, MENTIONS_RL, PLAIN, scan
from sb3lint.project import modules
from sb3lint.project.roots import is_within
from sb3lint.project.settings import Settings
from sb3lint.project.workspace import Workspace
from sb3lint.sources.document import Document

_LONG_WALK = 2_000

Importable = Mapping[str, Sequence[str]]
"""From a top-level name to the folders that hold it."""


class _Node(NamedTuple):
    verdict: str
    files: list[str]
    """Every file that its imports could mean, not only the first."""
    absolute: dict[str, list[str]]
    """Its absolute imports by top-level name: other folders on the path can answer these too."""


class _View(NamedTuple):
    """How imports resolve for the files of one folder, which therefore share their dead ends."""

    extra: Importable
    dead_ends: set[str]
    is_widest: bool


class Gate:
    """`scans` holds, by path, what a file's content was seen to have; the cache keeps it."""

    def __init__(self, workspace: Workspace, scans: dict[str, list[str]]) -> None:
        self._workspace = workspace
        self._scans = scans
        self._graphs: dict[tuple[str, str], _ImportGraph] = {}

    def passes(self, path: str, settings: Settings, document: Document | None = None) -> bool:
        """`document` stands in for the file's content on disk."""
        factories = " ".join(sorted({name.rpartition(".")[2] for name in settings.factories}))
        root = self._workspace.roots.of(os.path.dirname(path))
        graph = self._graphs.get((root, factories))
        if graph is None:
            graph = _ImportGraph(self._workspace, root, factories, self._scans)
            self._graphs[root, factories] = graph
        if graph.leads_to_rl(path, document):
            return True
        environment = self._workspace.environment(os.path.dirname(path), str(settings.python or ""))
        packages = self._workspace.packages(environment)
        return packages is not None and any(map(packages.named, graph.imported_by(path)))


class _ImportGraph:
    def __init__(
        self, workspace: Workspace, root: str, factories: str, scans: dict[str, list[str]]
    ) -> None:
        self._workspace = workspace
        self._disk = workspace.disk
        self._root = root
        self._factories = factories
        self._scans = scans
        self._nodes: dict[str, _Node] = {}
        self._files: dict[tuple[str, str], list[str]] = {}
        self._views: dict[str, _View] = {}
        self._widest: dict[str, _View] = {}
        self._widest_helps = True
        self._steps = 0

    def leads_to_rl(self, path: str, document: Document | None) -> bool:
        if document is not None:
            self._nodes[path] = self._link(path, *scan(document, self._factories.split()))
        verdict = self._node(path).verdict
        if verdict == MENTIONS_RL:
            return True
        home = os.path.dirname(path)
        # Each folder has its own view, so a large package is walked again and again. The widest
        # view is shared, and what is a dead end there is one in every view.
        if self._steps > _LONG_WALK and self._widest_helps:
            self._widest_helps = self._follow(path, self._widest_view(home)) == PLAIN
            if self._widest_helps:
                return False
        if home not in self._views:
            self._views[home] = _View(self._importable([home]), set(), False)
        verdict = self._follow(path, self._views[home])
        if verdict == EDITS_PATH:
            verdict = self._follow(path, self._widest_view(home))
        return verdict == MENTIONS_RL

    def imported_by(self, path: str) -> Iterable[str]:
        """The top-level names that the file imports."""
        return self._node(path).absolute.keys()

    def _follow(self, path: str, view: _View) -> str:
        """The first verdict that matters among the files that `path` imports, directly or not."""
        seen, pending = {path}, [path]
        while pending:
            self._steps += 1
            node = self._node(pending.pop())
            if node.verdict == MENTIONS_RL or (node.verdict == EDITS_PATH and not view.is_widest):
                return node.verdict
            found = set(node.files)
            for top in node.absolute.keys() & view.extra.keys():
                found.update(self._resolve(view.extra[top], node.absolute[top]))
            new = found - seen - view.dead_ends
            seen |= new
            pending += new
        view.dead_ends.update(seen)
        return PLAIN

    def _node(self, path: str) -> _Node:
        if path not in self._nodes:
            self._nodes[path] = self._link(path, *self._scan(path))
        return self._nodes[path]

    def _scan(self, path: str) -> list[str]:
        known = self._scans.get(path)
        if known is None or known[0] != self._disk.digest(path) + self._factories:
            data = self._disk.read(path)
            if data is None:
                return [MENTIONS_RL, ""]
            found = scan(Document(Path(path), data), self._factories.split())
            known = self._scans[path] = [self._disk.digest(path) + self._factories, *found]
        return known[1:]

    def _link(self, path: str, verdict: str, imports: str) -> _Node:
        node = _Node(verdict, [], {})
        folder = os.path.dirname(path)
        for dotted in imports.split():
            name = dotted.lstrip(".")
            if name == dotted:
                node.absolute.setdefault(name.partition(".")[0], []).append(name)
                continue
            base = modules.relative_base(folder, len(dotted) - len(name))
            if is_within(base, self._root):
                node.files.extend(self._resolve([base], ["__init__", name]))
        if node.absolute:
            for base in modules.search_path(self._root, folder, folder):
                listing = self._disk.listing(base)
                for top, names in node.absolute.items():
                    if top in listing or top + ".py" in listing:
                        node.files.extend(self._resolve([base], names))
            parent, own_name = os.path.split(self._root)
            if own_name in node.absolute and "__init__.py" in self._disk.listing(self._root):
                node.files.extend(self._resolve([parent], node.absolute[own_name]))
        return node

    def _resolve(self, bases: Iterable[str], names: Sequence[str]) -> Iterator[str]:
        for base in bases:
            for name in names:
                if (base, name) not in self._files:
                    self._files[base, name] = list(modules.files_along(self._disk, base, name))
                yield from self._files[base, name]

    def _widest_view(self, home: str) -> _View:
        """Whatever was put on `sys.path`, it is one of the folders that lead to the code."""
        more = "" if home in self._folders else home
        if more not in self._widest:
            folders = self._folders | {home}
            self._widest[more] = _View(self._importable(folders), set(), True)
        return self._widest[more]

    @cached_property
    def _folders(self) -> set[str]:
        folders = {self._root}
        for path in self._workspace.index(self._root).files:
            while (path := os.path.dirname(path)) not in folders:
                folders.add(path)
        return folders

    def _importable(self, folders: Iterable[str]) -> Importable:
        importable: dict[str, list[str]] = {}
        for folder in folders:
            for name, is_folder in self._disk.listing(folder).items():
                if is_folder or name.endswith(".py"):
                    importable.setdefault(name.removesuffix(".py"), []).append(folder)
        return importable
