"""Copying a commit's code and project files to a scratch folder."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from sb3lint.changes.git import SUBMODULE, SYMLINK, Repository, TreeEntry
from sb3lint.errors import UsageError

# Models, videos and data sets cannot change a finding, and are most of an RL repository.
_READ_BY_THE_CHECKER = frozenset(
    {".py", ".pyi", ".pyw", ".ipynb", ".toml", ".cfg", ".ini", ".txt", ".in", ".pip", ".lock"}
    | {".yml", ".yaml", ".gitignore", "pipfile"}
)


def export(repository: Repository, commit: str, target: Path, reported: Collection[Path]) -> None:
    """`reported` are the work tree's files that have findings: these may have any name."""
    (target / ".git").mkdir(parents=True)  # marks the project root, as in the work tree
    files: list[TreeEntry] = []
    links: list[TreeEntry] = []
    for entry in repository.tree(commit):
        if not _stays_inside(entry.path):
            continue
        if entry.mode == SUBMODULE:
            _export_submodule(repository.top / entry.path, entry, target / entry.path, reported)
        elif entry.mode == SYMLINK:
            links.append(entry)
        elif _matters(entry.path) or repository.top / entry.path in reported:
            files.append(entry)

    for entry, data in zip(files, repository.contents(files), strict=True):
        _prepared(target / entry.path).write_bytes(data)
    # An ignored lock file or generated module has no history, so it is no part of the change.
    for name in filter(_matters, repository.ignored_files()):
        source = repository.top / name
        if source.is_file() and source not in reported and not (target / name).exists():
            with contextlib.suppress(OSError):
                shutil.copyfile(source, _prepared(target / name))
    # Links come after their folders and after every file, so nothing is written through one.
    paths = [_prepared(target / entry.path) for entry in links]
    for path, data in zip(paths, repository.contents(links), strict=True):
        with contextlib.suppress(OSError):  # Windows may not allow links
            path.symlink_to(os.fsdecode(data))


def _export_submodule(
    folder: Path, entry: TreeEntry, target: Path, reported: Collection[Path]
) -> None:
    if not (folder / ".git").exists():
        return
    submodule = Repository(folder)
    if submodule.commit(entry.object) is None:
        raise UsageError(
            f"--changed-since: submodule {entry.path!r} lacks its earlier commit "
            f"{entry.object[:12]}: fetch its history"
        )
    export(submodule, entry.object, target, reported)


def _matters(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return (path.suffix or path.name) in _READ_BY_THE_CHECKER


def _stays_inside(name: str) -> bool:
    path = Path(name)
    return not path.anchor and not {"..", ".git"} & set(path.parts)


def _prepared(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
