"""Finds the scripts and notebooks under the paths that the user named."""

from __future__ import annotations

import os
import stat
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path

from sb3lint.sources.search import (
    COMPANION,
    ENVIRONMENT_MARKERS,
    EXCLUDED_FOLDERS,
    SUFFIXES,
    Search,
    Searched,
    is_environment,
    is_source,
)

__all__ = [
    "EXCLUDED_FOLDERS",
    "SUFFIXES",
    "Discovered",
    "Searched",
    "discover",
    "ignored_source_files",
    "is_force_excluded",
    "source_files",
    "sources_below",
]

# pre-commit calls these Python too. No baseline could excuse their syntax, so it is not checked.
_NOT_SEARCHED_FOR = (".gyp", ".gypi", ".pdbrc", "wscript")
# Ignored folders hold data sets and logs, often millions of files.
_MAX_SEARCHED_FOLDERS = 20_000
_MAX_SEARCHED_ENTRIES = 500_000


@dataclass(frozen=True)
class Discovered:
    """Absolute paths. `named` are those among `files` that were asked for one by one."""

    files: list[Path]
    named: frozenset[Path]
    errors: list[str]
    warnings: list[str] = field(default_factory=list)
    searched: Searched = field(default_factory=Searched)


def discover(
    paths: Iterable[str | Path],
    *,
    is_excluded: Callable[[str], bool],
    force_exclude: bool,
    markdown: bool = False,
) -> Discovered:
    """The files to check, each once however many links lead to it.

    A named path is taken whatever its name, unless `force_exclude` is set.
    """
    named: list[str] = []
    found: list[str] = []
    search = Search(is_excluded, markdown=markdown)
    errors = search.errors
    for given in paths:
        path = os.path.abspath(given)
        try:
            mode = os.stat(given).st_mode
        except (OSError, ValueError) as error:
            errors.append(f"{given}: {getattr(error, 'strerror', None) or error}")
            continue
        if force_exclude and is_force_excluded(Path(path), is_excluded):
            continue
        if stat.S_ISDIR(mode):
            found += _search(search, path)
        elif stat.S_ISREG(mode):
            is_foreign = force_exclude and path.endswith(_NOT_SEARCHED_FOR)
            (found if is_foreign else named).append(path)
        else:
            errors.append(f"{given}: Not a regular file")
    files = list(map(Path, _distinct(named, found)))
    asked_for = frozenset(map(Path, named)).intersection(files) if named else frozenset()
    return Discovered(files, asked_for, errors, search.warnings, search.searched)


def source_files(root: Path) -> list[Path]:
    """The scripts and notebooks under `root`, less the default excludes and what Git ignores.

    Those of submodules and nested repositories are among them: they are read, if not checked.
    """
    return list(map(Path, sources_below(os.path.abspath(root), Searched())))


def sources_below(root: str, searched: Searched) -> list[str]:
    """`source_files` for an absolute `root`, as strings."""
    found = searched.sources.get(root) or Search(nested=True, searched=searched).files(root)
    return _distinct([], found) if any(map(os.path.islink, found)) else _in_order(set(found))


def ignored_source_files(root: Path, checked: list[str] | None = None) -> list[Path]:
    """The scripts and notebooks under `root` that `source_files` leaves out as Git ignores them.

    None is in an environment, a tool's folder or another repository. The search is bounded, and
    takes shallow folders first. `checked` is the result of `sources_below`, if that is at hand.
    """
    root = Path(os.path.abspath(root))
    checked = sources_below(str(root), Searched()) if checked is None else checked
    known = set(checked)
    found: list[str] = []
    pending = deque([root])
    room = _MAX_SEARCHED_ENTRIES
    for _ in range(_MAX_SEARCHED_FOLDERS):
        if not pending or not room:
            break
        folder = pending.popleft()
        try:
            with os.scandir(folder) as listing:
                # One huge folder must not use up the room of all the others.
                entries = {entry.name: entry for entry in islice(listing, room // 10 + 1)}
        except OSError:
            continue
        room -= len(entries)
        if folder != root and not {".git", *ENVIRONMENT_MARKERS}.isdisjoint(entries):
            continue
        for name, entry in sorted(entries.items()):
            if not entry.is_dir(follow_symlinks=False):
                found += [entry.path] if entry.path not in known and _is_source(entry.path) else []
            elif name not in EXCLUDED_FOLDERS:
                pending.append(folder / name)
    return sorted(map(Path, set(_distinct(checked, found)) - known)) if found else []


def is_force_excluded(path: Path, is_excluded: Callable[[str], bool]) -> bool:
    """Is this absolute path excluded, itself or by a folder below the working directory?"""
    if path.name.startswith(COMPANION):
        return True
    here = Path.cwd()
    for candidate in (path, *path.parents):
        if here.is_relative_to(candidate):
            break
        if is_excluded(str(candidate)) or candidate.name in EXCLUDED_FOLDERS:
            return True
        if is_environment(str(candidate)):
            return True
    return False


def _search(search: Search, folder: str) -> list[str]:
    search.passed_repositories.clear()
    found = search.files(folder)
    if search.passed_repositories and not found:
        search.warnings.append(
            f"{min(search.passed_repositories)} is another repository: name it to check it"
        )
    return found


def _is_source(path: str) -> bool:
    try:
        return is_source(path)
    except OSError:
        return False


def _distinct(named: list[str], found: list[str]) -> list[str]:
    """One path for each file: a named one if there is one, else preferably not a link."""

    @cache
    def real(path: str) -> tuple[str, bool]:
        """With whether its last part is a link."""
        folder, name = os.path.split(path)
        if not name or os.path.islink(path):
            return os.path.realpath(path), True
        return os.path.join(real(folder)[0], name), False

    chosen: dict[str, str] = {}
    for group in (named, found):
        for path in sorted(_in_order(group), key=lambda path: real(path)[1]):
            chosen.setdefault(real(path)[0], path)
    return _in_order(chosen.values())


def _in_order(paths: Iterable[str]) -> list[str]:
    return sorted(paths, key=lambda path: path.split(os.sep))
