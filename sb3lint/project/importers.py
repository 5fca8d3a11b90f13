"""The import graph, read backwards: which files can reach a module."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain

from sb3lint.project import modules
from sb3lint.project.disk import Disk
from sb3lint.project.imports import imported_names

_RUNS_A_FILE = re.compile(r"%run\b|\brun_path\(|\bspec_from_file_location\(|\bexec\(")
_WORDS_THAT_RUN = ("%run", "run_path(", "spec_from_file_location(", "exec(")
_SUFFIX = re.compile(r"\.(?:py|ipynb)")
_TAIL = 12
"""A file that is run is looked up by so many characters before its suffix."""
_MAX_SEARCHES = 100
"""Searching every text for so many names costs as much as reading all the imports once."""

Target = str | tuple[str, ...]
"""A module's path without `.py`; or, where an import could mean several, how their paths end."""


class Importers:
    """Where an import could mean several files, it counts for each. `code` is by path."""

    def __init__(self, disk: Disk, root: str, code: Mapping[str, str]) -> None:
        self._root = root
        self._code = code
        self._order = {path: number for number, path in enumerate(code)}
        self._kind_of = partial(modules.module_kind, disk)
        self._imports: dict[str, dict[str, set[Target]]] = {}
        self._links: dict[str, dict[Target, list[str]]] = {}

    def of(self, paths: Iterable[str]) -> Iterator[str]:
        """The files that import one of these, directly or not; the nearest first."""
        found = list(paths)
        seen = set(found)
        followed: set[Target] = set()
        run: set[str] = set()
        for path in found:
            new: set[str] = set()
            if (name := os.path.basename(path)) not in run:
                run.add(name)
                new.update(self._running(name))
            for target, importers in self._importing(path):
                if target not in followed:
                    followed.add(target)
                    new.update(importers)
            nearest = sorted(new - seen, key=self._order.__getitem__)
            yield from nearest
            found += nearest
            seen |= new

    def _importing(self, path: str) -> Iterator[tuple[Target, Sequence[str]]]:
        """Each way to import the file, with those that take it."""
        if not path.endswith(".py"):
            return
        stem = _stem(path)
        parts = tuple(stem.split(os.sep))
        if links := self._links_to(parts[-1]):
            targets: list[Target] = [stem, *(parts[n:] for n in range(1, len(parts)))]
            yield from ((target, links[target]) for target in targets if target in links)

    def _links_to(self, name: str) -> dict[Target, list[str]]:
        """The importers of the modules that are called `name`."""
        if name not in self._links:
            links = defaultdict(list)
            for importer in self._candidates(name):
                for target in self._imports_of(importer).get(name, ()):
                    links[self._resolved(target, importer)].append(importer)
            self._links[name] = links
        return self._links[name]

    def _candidates(self, name: str) -> Iterable[str]:
        if len(self._links) >= _MAX_SEARCHES:
            return self._by_imported_name.get(name, ())
        folder = name + os.sep
        return (path for path, code in self._code.items() if name in code or folder in path)

    @cached_property
    def _by_imported_name(self) -> dict[str, list[str]]:
        importers = defaultdict(list)
        for path in self._code:
            for name in self._imports_of(path):
                importers[name].append(path)
        return importers

    def _imports_of(self, importer: str) -> dict[str, set[Target]]:
        """Each module that its imports name or pass through, by the module's own name."""
        if importer not in self._imports:
            targets = self._imports[importer] = defaultdict(set)
            for dotted in imported_names(self._code[importer]):
                parts = tuple(dotted.lstrip(".").split("."))
                if level := len(dotted) - len(dotted.lstrip(".")):
                    base = modules.relative_base(os.path.dirname(importer), level)
                    for n in range(len(parts) + 1):
                        stem = os.path.join(base, *parts[:n])
                        targets[os.path.basename(stem)].add(stem)
                else:
                    for n, name in enumerate(parts, 1):
                        targets[name].add(parts[:n])
        return self._imports[importer]

    def _resolved(self, target: Target, importer: str) -> Target:
        if isinstance(target, str) or "sys.path" in self._code[importer]:
            return target
        folder = os.path.dirname(importer)
        bases = modules.search_path(self._root, folder, folder)
        found = modules.find_module(target, bases, self._root, self._kind_of)
        return _stem(found) if found and found.endswith(".py") else target

    def _running(self, name: str) -> Iterator[str]:
        """The files that run others by their paths, and have this file name in them."""
        suffix = _SUFFIX.search(name)
        tail = name[: suffix.start()][-_TAIL:] if suffix else ""
        return (path for path in self._runners.get(tail, ()) if name in self._code[path])

    @cached_property
    def _runners(self) -> dict[str, set[str]]:
        """Under each tail of what stands before a suffix in them, and all under the empty one."""
        runners = defaultdict(set)
        for path, code in self._code.items():
            if any(word in code for word in _WORDS_THAT_RUN) and _RUNS_A_FILE.search(code):
                for end in chain([0], (match.start() for match in _SUFFIX.finditer(code))):
                    for start in range(max(end - _TAIL, 0), end + 1):
                        runners[code[start:end]].add(path)
        return runners


def _stem(path: str) -> str:
    return path.removesuffix(".py").removesuffix(os.sep + "__init__")
