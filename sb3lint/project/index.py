"""What imports cannot reach: which of a project's files import a module, or mention words."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from sb3lint.project.disk import Disk, digest_of_text
from sb3lint.project.importers import Importers
from sb3lint.project.roots import is_shared, is_within
from sb3lint.sources.discovery import SUFFIXES, Searched, ignored_source_files, sources_below
from sb3lint.sources.document import Document

_MAX_FOLDERS = 2_000
_MAX_FILES = 10_000
_MAX_CHARACTERS = 100_000_000


class Index:
    """Built on first use. Of a root that is no project, only the files directly in it count."""

    def __init__(self, disk: Disk, root: str, searched: Searched, *, marked: bool) -> None:
        self._searched = searched
        self._disk = disk
        self._root = root
        self._marked = marked
        self._answers: dict[tuple[str, ...], tuple[str, ...]] = {}

    @cached_property
    def files(self) -> tuple[str, ...]:
        disk, root = self._disk, self._root
        if not self._is_walked:
            names = (name for name, is_folder in disk.listing(root).items() if not is_folder)
            files = {os.path.join(root, name) for name in names if name.endswith(SUFFIXES)}
        else:
            files = set(self._on_disk)
            files.update(p for p in disk.overlay if p.endswith(SUFFIXES) and is_within(p, root))
            files.difference_update(p for p, data in disk.overlay.items() if data is None)
        if len(files) > _MAX_FILES:
            files = set(sorted(files, key=lambda path: (path.count(os.sep), path))[:_MAX_FILES])
        return tuple(sorted(files))

    @cached_property
    def state(self) -> str:
        """A digest of all the files: while it stays the same, so does every answer."""
        return digest_of_text("\0".join(path + self._disk.digest(path) for path in self.files))

    def mentioning(self, words: tuple[str, ...]) -> tuple[str, ...]:
        if words not in self._answers:
            self._answers[words] = tuple(
                path for path, code in self._code.items() if all(word in code for word in words)
            )
        return self._answers[words]

    def importers_outside(self, paths: Sequence[str]) -> Iterable[str]:
        """The files that import one of these, and are not among them; the nearest first."""
        if len(paths) * 2 < len(self.files):
            return self._importers.of(paths)
        given = set(paths)
        others = self._read([path for path in self.files if path not in given])
        return Importers(self._disk, self._root, others).of(paths) if others else []

    def users(self, path: str) -> list[str]:
        """Every file that imports this one, directly or not, even one that Git ignores."""
        return list(self._users.of([path]))

    @cached_property
    def state_with_ignored(self) -> str:
        digests = (path + self._disk.digest(path) for path in self._ignored)
        return digest_of_text("\0".join([self.state, *digests]))

    @cached_property
    def is_whole(self) -> bool:
        """No file was left out for the project's size."""
        return len(self.files) < _MAX_FILES and len(self._code) == len(self.files)

    @cached_property
    def _is_walked(self) -> bool:
        disk, root = self._disk, self._root
        return not (disk.isolated or is_shared(root)) and (self._marked or _is_small(root))

    @cached_property
    def _ignored(self) -> list[str]:
        if not self._is_walked:
            return []
        return list(map(str, ignored_source_files(Path(self._root), self._on_disk)))

    @cached_property
    def _on_disk(self) -> list[str]:
        return sources_below(self._root, self._searched)

    @cached_property
    def _importers(self) -> Importers:
        return Importers(self._disk, self._root, self._code)

    @cached_property
    def _users(self) -> Importers:
        if not self._ignored:
            return self._importers
        return Importers(self._disk, self._root, self._code | self._read(self._ignored))

    @cached_property
    def _code(self) -> dict[str, str]:
        return self._read(self.files)

    def _read(self, paths: Sequence[str]) -> dict[str, str]:
        code, room = {}, _MAX_CHARACTERS
        for path in paths:
            data = self._disk.read(path)
            text = "" if data is None else Document(Path(path), data).code
            if len(text) <= room:
                code[path] = text
                room -= len(text)
        return code


def _is_small(root: str) -> bool:
    for count, (_, folders, files) in enumerate(os.walk(root)):
        if count > _MAX_FOLDERS:
            return False
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = [] if is_environment else [f for f in folders if not f.startswith(".")]
    return True
