"""The import graph, read backwards: which files can reach a module."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from sb3lint.project import modules
from sb3lint.project.disk import Disk
from sb3lint.project.imports import imported_names

_RUNS_A_FILE = re.compile(r"%run\b|\brun_path\(|\bspec_from_file_location\(|\bexec\(")


class Importers:
    """Where an import could mean several files, it counts for each. `code` is by path."""

    def __init__(self, disk: Disk, root: str, code: Mapping[str, str]) -> None:
        self._root = root
        self._code = code
        self._kind_of = partial(modules.module_kind, disk)
        self._names: dict[str, set[str]] = {}
        self._direct: dict[str, list[str]] = {}

    def of(self, paths: Iterable[str]) -> list[str]:
        """The files that import one of these, directly or not; the nearest first."""
        found = list(paths)
        seen, given = set(found), len(found)
        for path in found:
            if path not in self._direct:
                self._direct[path] = list(self._importing(path))
            new = [each for each in self._direct[path] if each not in seen]
            seen.update(new)
            found += new
        return found[given:]

    def _importing(self, path: str) -> Iterator[str]:
        stem = os.path.splitext(path)[0].removesuffix(os.sep + "__init__")
        name, inside = os.path.basename(stem), stem + os.sep
        for other, code in self._code.items():
            if not (name in code or inside in other) or other == path:
                continue
            runs_it = os.path.basename(path) in code and _RUNS_A_FILE.search(code)
            if runs_it or (path.endswith(".py") and self._imports(other, stem)):
                yield other

    def _imports(self, importer: str, stem: str) -> bool:
        code, folder = self._code[importer], os.path.dirname(importer)
        if importer not in self._names:
            self._names[importer] = imported_names(code)
        for dotted in self._names[importer]:
            parts = dotted.lstrip(".").split(".")
            if level := len(dotted) - len(dotted.lstrip(".")):
                base = modules.relative_base(folder, level)
                if any(os.path.join(base, *parts[:n]) == stem for n in range(len(parts) + 1)):
                    return True
            elif (name := os.path.basename(stem)) in parts:
                ends = (parts[: n + 1] for n, part in enumerate(parts) if part == name)
                if any(self._may_mean(each, stem, folder, code) for each in ends):
                    return True
        return False

    def _may_mean(self, parts: list[str], stem: str, folder: str, code: str) -> bool:
        if not stem.endswith(os.path.join(os.sep, *parts)):
            return False
        bases = modules.search_path(self._root, folder, folder)
        found = modules.find_module(parts, bases, self._root, self._kind_of)
        if found is None or not found.endswith(".py") or "sys.path" in code:
            return True
        return found in (f"{stem}.py", os.path.join(stem, "__init__.py"))
