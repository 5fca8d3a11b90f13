"""A project as a commit held it, told as what differs from the files on disk.

All else is seen as it is today, so results that rest on nothing changed come from the cache.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sb3lint.changes.git import Repository, Version
from sb3lint.sources.discovery import source_files
from sb3lint.sources.git import EXECUTABLE, SUBMODULE, SYMLINK, Entry
from sb3lint.sources.search import SOURCE_SUFFIXES

# Videos, weights and data sets cannot change a finding, and are most of an RL repository.
_READ_BY_THE_CHECKER = (
    *SOURCE_SUFFIXES,
    *(".pyi", ".toml", ".cfg", ".ini", ".txt", ".in", ".pip", ".lock", ".yml", ".yaml", ".json"),
    *(".python-version", "pipfile"),
)


@dataclass
class Earlier:
    overlay: dict[Path, bytes | None] = field(default_factory=dict)
    """None for a file that was not there."""
    moved: dict[Path, Path] = field(default_factory=dict)
    """The old path of each checked file that had another."""
    untracked: set[Path] = field(default_factory=set)
    """The checked files that git does not track."""
    warnings: list[str] = field(default_factory=list)


def reconstruct(
    repository: Repository, commit: str, files: Collection[Path], added: Collection[Path] | None
) -> Earlier:
    """`files` are those that are checked. Raises `GitError` and `OSError`.

    Untracked files were not there; or, if `added` is given, only those among it.
    """
    links = _links_on_the_way(files)
    real = {file: file.resolve() if links else file for file in files}
    suffixes = {*_READ_BY_THE_CHECKER, *(file.suffix.lower() for file in files)} - {""}
    reader = _Reader(set(map(str, real.values())), tuple(suffixes), with_untracked=added is None)
    reader.read(repository, commit)
    earlier = reader.earlier
    earlier.moved = {
        file: earlier.moved[real[file]] for file in files if real[file] in earlier.moved
    }
    for file in files:
        if str(real[file]) not in reader.tracked and _is_no_tracked_link(file, reader.tracked):
            earlier.untracked.add(file)
            if added is None or file in added:
                earlier.overlay.setdefault(real[file], None)
    for link, target in (*reader.links.items(), *links.items()):
        earlier.overlay |= {
            link / path.relative_to(target): data
            for path, data in earlier.overlay.items()
            if path.is_relative_to(target)
        }
    return earlier


@dataclass
class _Reader:
    """Goes through a repository and its submodules. Its paths are real ones."""

    checked: set[str]
    suffixes: tuple[str, ...]
    with_untracked: bool
    earlier: Earlier = field(default_factory=Earlier)
    tracked: set[str] = field(default_factory=set)
    links: dict[Path, Path] = field(default_factory=dict)
    """The links that still lead where they did."""

    def read(self, repository: Repository, commit: str) -> None:
        top, before = repository.top, repository.differences(commit)
        untracked = []
        for entry in repository.entries:
            if not entry.mode:
                untracked += [entry.name] if self.with_untracked else []
                continue
            self.tracked.add(_joined(top, entry.name))
            if entry.mode == SUBMODULE:
                self._read_submodule(top, entry, before)
            elif entry.mode == SYMLINK:
                self.links[top / entry.name] = Path(os.path.realpath(top / entry.name))
            if not entry.is_watched and os.path.lexists(top / entry.name):
                before.setdefault(entry.name, Version(entry.mode, entry.object))
            elif not entry.is_watched:
                before.pop(entry.name, None)  # outside a sparse checkout, so seen by neither run
        before = {
            name: old
            for name, old in (dict.fromkeys(untracked) | before).items()
            if self._matters(top, name, old)
        }
        contents = repository.contents({name: old for name, old in before.items() if old})
        for name, old in before.items():
            path, data = top / name, contents.get(name)
            if (old is None or old.mode != SYMLINK) and data != _content(path):
                self.earlier.overlay[path] = data
                self.links.pop(path, None)
        for name, old in before.items():
            if old and old.mode == SYMLINK:
                self._read_link(top / name, os.fsdecode(contents[name]))
        self._find_moves(repository, commit, before, untracked)

    def _matters(self, top: Path, name: str, old: Version | None) -> bool:
        if old and old.mode == SUBMODULE:
            return False
        return (
            name.lower().endswith(self.suffixes)
            or _joined(top, name) in self.checked
            or (old is not None and old.mode == SYMLINK)
            or (old is not None and old.mode == EXECUTABLE and not Path(name).suffix)
        )

    def _read_submodule(self, top: Path, entry: Entry, before: dict[str, Version | None]) -> None:
        if not (top / entry.name / ".git").exists():
            return
        submodule = Repository.around(top / entry.name)
        old = before.get(entry.name, Version(SUBMODULE, entry.object))
        commit = None
        if old and old.mode == SUBMODULE and not (commit := submodule.commit(old.object)):
            self.earlier.warnings.append(
                f"--changed-since: submodule {submodule.top} lacks its earlier commit, so what "
                f"depends on it counts as new: run `git fetch --depth=1 origin {old.object}` in it"
            )
        self.read(submodule, commit or submodule.empty_tree())

    def _read_link(self, path: Path, led_to: str) -> None:
        target = Path(os.path.realpath(path.parent / led_to))
        # Where links are not allowed, git writes the target's name into a plain file.
        if self.links.get(path) == target or _content(path) == os.fsencode(led_to):
            return
        self.links.pop(path, None)
        overlay = self.earlier.overlay
        overlay |= dict.fromkeys(source_files(path) if path.is_dir() else ())
        overlay[path] = overlay[target] if target in overlay else _content(target)

    def _find_moves(
        self,
        repository: Repository,
        commit: str,
        before: dict[str, Version | None],
        untracked: Iterable[str],
    ) -> None:
        top = repository.top
        added = [n for n, old in before.items() if not old and _joined(top, n) in self.checked]
        deleted = [n for n, old in before.items() if old and not os.path.lexists(top / n)]
        if not (added and deleted):
            return
        suffixes = {Path(name).suffix for name in added}
        names = {name for name in before if Path(name).suffix in suffixes}
        patterns = {f"*{Path(n).suffix}" if Path(n).suffix else f":(literal){n}" for n in names}
        moves = repository.renames(commit, names.intersection(untracked), patterns)
        self.earlier.moved |= {top / new: top / old for new, old in moves.items() if old in before}


def _links_on_the_way(files: Collection[Path]) -> dict[Path, Path]:
    """The links among the files and their folders, deepest first, each with where it leads."""
    folders = {
        each for folder in {file.parent for file in files} for each in (folder, *folder.parents)
    }
    links = sorted(filter(os.path.islink, (*files, *folders)), reverse=True)
    return {link: link.resolve() for link in links}


def _is_no_tracked_link(file: Path, tracked: Collection[str]) -> bool:
    return str(file.parent.resolve() / file.name) not in tracked


def _joined(top: Path, name: str) -> str:
    """As a string, because `Path` is too slow for every file of a repository."""
    return os.path.join(top, name.replace("/", os.sep))


def _content(path: Path) -> bytes | None:
    with suppress(OSError):
        if path.is_file():
            return path.read_bytes()
    return None
