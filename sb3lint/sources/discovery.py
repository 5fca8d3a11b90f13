"""Finds the scripts and notebooks under the paths that the user named."""

from __future__ import annotations

import os
import stat
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from sb3lint.sources.gitignore import Ignores

SUFFIXES = (".py", ".pyw", ".ipynb")
# Not `env` or `build`: in these projects they are often packages.
EXCLUDED_FOLDERS = frozenset(
    """.bzr .direnv .eggs .git .git-rewrite .hg .ipynb_checkpoints .mypy_cache .nox .pants.d .pixi
    .pyenv .pytest_cache .pytype .ruff_cache .sb3lint_cache .svn .tox .venv .virtual_documents
    .vscode __MACOSX __pycache__ __pypackages__ _build buck-out dist dist-packages node_modules
    site-packages venv""".split()  # noqa: SIM905
)
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})
# Ignored folders hold data sets and logs, often millions of files.
_MAX_SEARCHED_FOLDERS = 20_000
_MAX_SEARCHED_ENTRIES = 500_000


@dataclass(frozen=True)
class Discovered:
    """Absolute paths. `named` are those among `files` that were asked for one by one."""

    files: list[Path]
    named: frozenset[Path]
    errors: list[str]


def discover(
    paths: Iterable[str | Path], *, is_excluded: Callable[[Path], bool], force_exclude: bool
) -> Discovered:
    """The files to check, each once however many links lead to it.

    A named path is taken whatever its name, unless `force_exclude` is set.
    """
    named: list[Path] = []
    found: list[Path] = []
    errors: list[str] = []
    for given in paths:
        path = Path(os.path.abspath(given))
        try:
            mode = os.stat(given).st_mode
        except (OSError, ValueError) as error:
            errors.append(f"{given}: {getattr(error, 'strerror', None) or error}")
            continue
        if force_exclude and is_force_excluded(path, is_excluded):
            continue
        if stat.S_ISDIR(mode):
            found += walk_folder(path, is_excluded, errors.append)
        elif stat.S_ISREG(mode):
            named.append(path)
        else:
            errors.append(f"{given}: Not a regular file")
    files = _distinct(named, found)
    return Discovered(files, frozenset(named).intersection(files), errors)


def source_files(root: Path) -> list[Path]:
    """The scripts and notebooks under `root`, less the default excludes and what Git ignores."""
    return _distinct([], list(walk_folder(Path(os.path.abspath(root)))))


def ignored_source_files(root: Path) -> list[Path]:
    """The scripts and notebooks under `root` that `source_files` leaves out as Git ignores them.

    None is in an environment, a tool's folder or another repository. The search is bounded, and
    takes shallow folders first.
    """
    root = Path(os.path.abspath(root))
    checked = source_files(root)
    found: list[Path] = []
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
        if folder != root and not {".git", *_ENVIRONMENT_MARKERS}.isdisjoint(entries):
            continue
        for name, entry in sorted(entries.items()):
            if not entry.is_dir(follow_symlinks=False):
                found += [folder / name] if _is_source(entry) else []
            elif name not in EXCLUDED_FOLDERS:
                pending.append(folder / name)
    return sorted(set(_distinct(checked, found)).difference(checked))


def is_force_excluded(path: Path, is_excluded: Callable[[Path], bool]) -> bool:
    """Is this absolute path excluded, itself or by a folder below the working directory?"""
    here = Path.cwd()
    for candidate in (path, *path.parents):
        if here.is_relative_to(candidate):
            break
        if is_excluded(candidate) or candidate.name in EXCLUDED_FOLDERS:
            return True
        if any(os.path.exists(candidate / marker) for marker in _ENVIRONMENT_MARKERS):
            return True
    return False


def walk_folder(
    root: Path,
    is_excluded: Callable[[Path], bool] | None = None,
    on_error: Callable[[str], None] | None = None,
) -> Iterator[Path]:
    """Source files under the absolute `root`, shallow ones first. Links to folders are left."""
    pending = deque([(root, Ignores.above(root))])
    while pending:
        folder, ignores = pending.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            if on_error:
                on_error(f"{folder}: {error.strerror}")
            continue
        if folder != root and not _ENVIRONMENT_MARKERS.isdisjoint(entries):
            continue
        if ".git" in entries or ".gitignore" in entries:
            ignores = ignores.entering(folder)
        for name, entry in sorted(entries.items()):
            is_folder = entry.is_dir(follow_symlinks=False)
            if name in EXCLUDED_FOLDERS if is_folder else not _is_source(entry):
                continue
            path = folder / name
            if ignores.match(entry.path, is_folder) or (is_excluded and is_excluded(path)):
                continue
            if is_folder:
                pending.append((path, ignores))
            else:
                yield path


def _is_source(entry: os.DirEntry[str]) -> bool:
    # macOS leaves binary `._name.py` companions on other file systems.
    if not entry.name.endswith(SUFFIXES) or entry.name.startswith("._"):
        return False
    try:
        return entry.is_file()
    except OSError:  # a loop of links
        return False


def _distinct(named: list[Path], found: list[Path]) -> list[Path]:
    """One path for each file: a named one if there is one, else preferably not a link."""
    real_folder = cache(os.path.realpath)
    chosen: dict[str, Path] = {}
    for group in (named, found):
        for is_link, path in sorted((os.path.islink(path), path) for path in group):
            real = (
                os.path.realpath(path)
                if is_link
                else os.path.join(real_folder(os.path.dirname(path)), path.name)
            )
            chosen.setdefault(real, path)
    return sorted(chosen.values())
