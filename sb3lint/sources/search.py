"""Searching one folder for sources: by asking git in a repository, and by walking elsewhere."""

from __future__ import annotations

import os
import re
import stat
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sb3lint.sources.document import MARKDOWN_SUFFIXES
from sb3lint.sources.gitignore import Ignores

if TYPE_CHECKING:
    from sb3lint.sources.git import Listing

SUFFIXES = (".py", ".pyw", ".ipynb")
# Not `env` or `build`: in these projects they are often packages.
EXCLUDED_FOLDERS = frozenset(
    """.bzr .direnv .eggs .git .git-rewrite .hg .ipynb_checkpoints .mypy_cache .nox .pants.d .pixi
    .pyenv .pytest_cache .pytype .ruff_cache .sb3lint_cache .svn .tox .venv .virtual_documents
    .vscode __MACOSX __pycache__ __pypackages__ _build buck-out dist dist-packages node_modules
    site-packages venv""".split()  # noqa: SIM905
)
ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})
# macOS leaves binary `._name.py` companions on other file systems.
COMPANION = "._"
SOURCE_SUFFIXES = (*SUFFIXES, ".pyt", ".tac", ".wsgi")
_ALL_SUFFIXES = SOURCE_SUFFIXES + MARKDOWN_SUFFIXES
_SHEBANG = re.compile(rb"#!.*\bpy(?:thon[\d.]*)?(?:\s|$)")


def is_source(path: str, *, executable: bool = False, markdown: bool = False) -> bool:
    """Is it a script or a notebook, by its name or its `#!` line? Raises `OSError`.

    Of the files with other suffixes, only those that are known to be `executable` are opened.
    """
    name = os.path.basename(path)
    by_name = name.lower().endswith(_ALL_SUFFIXES if markdown else SOURCE_SUFFIXES)
    if name.startswith(COMPANION) or not (by_name or executable or "." not in name):
        return False
    if not by_name and not os.access(path, os.X_OK):
        return False
    if not stat.S_ISREG(os.stat(path).st_mode):
        return False
    if by_name:
        return True
    with open(path, "rb") as file:
        return _SHEBANG.match(file.readline(200)) is not None


def is_environment(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, marker)) for marker in ENVIRONMENT_MARKERS)


class Searched:
    """By folder, what the searches of one run can take over from each other."""

    def __init__(self) -> None:
        self.listings: dict[str, Listing] = {}
        self.sources: dict[str, list[str]] = {}
        """From the searches that left nothing out."""


@dataclass
class Search:
    """Links to folders are never followed. A repository within another is entered if `nested`.

    Paths are absolute strings, because `Path` is too slow for a run that is fully cached.
    """

    is_excluded: Callable[[str], bool] = lambda _: False
    nested: bool = False
    markdown: bool = False
    suffixes: tuple[str, ...] = ()
    """If given, the files that end so are found in place of sources."""
    searched: Searched = field(default_factory=Searched)
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    passed_repositories: list[Path] = field(default_factory=list)
    _left_out: int = 0

    def files(self, root: str) -> list[str]:
        """The sources under `root`. A file may come twice."""
        left_out = self._left_out
        found = list(self._search(root))
        if self._left_out == left_out and not (self.markdown or self.suffixes):
            self.searched.sources[root] = found
        return found

    def _search(self, root: str) -> Iterator[str]:
        real = os.path.realpath(root)
        top = _top_of_repository(real)
        if top is None:
            yield from self._walk(root, in_repository=False)
            return
        from sb3lint.sources import git

        try:
            yield from self._ask_git(root, Path(real).relative_to(top))
            if real != top and self.searched.listings[root].is_ignored:
                # Whoever names an ignored folder wants what is in it.
                yield from self._walk(root, in_repository=False)
        except git.GitError as error:
            if not error.is_outside_repository:
                self.warnings.append(
                    f"{root}: going by .gitignore, so tracked files that it matches are not "
                    f"checked: {error}"
                )
            yield from self._walk(root, in_repository=not error.is_outside_repository)

    def _ask_git(self, root: str, from_top: Path) -> Iterator[str]:
        from sb3lint.sources import git

        @cache
        def entered(name: str) -> str | None:
            above, _, own = name.rpartition("/")
            parent = entered(above) if above else root
            if parent is None or own in EXCLUDED_FOLDERS:
                return None
            folder = os.path.join(parent, own)
            skip = os.path.islink(folder) or self._skips(folder) or is_environment(folder)
            return None if skip else folder

        if root not in self.searched.listings:
            self.searched.listings[root] = git.list_files(Path(root), EXCLUDED_FOLDERS)
        listing = self.searched.listings[root]
        for name, reason in listing.unreadable:
            if from_top in Path(name).parents:
                folder = entered(Path(name).relative_to(from_top).as_posix())
                self.errors += [f"{folder}: {reason}"] if folder else []
        for entry in listing.entries:
            if entry.is_repository:
                if entry.name != "./" and (folder := entered(entry.name.removesuffix("/"))):
                    yield from self._inner_repository(folder)
                continue
            above, _, name = entry.name.rpartition("/")
            executable = entry.mode == git.EXECUTABLE
            if not (executable or self._may_be_wanted(name)):
                continue
            if folder := entered(above) if above else root:
                path = os.path.join(folder, name)
                if self._is_wanted(path, executable=executable):
                    yield path

    def _walk(self, root: str, *, in_repository: bool) -> Iterator[str]:
        pending = deque([(root, Ignores.above(root))])
        while pending:
            folder, ignores = pending.popleft()
            try:
                with os.scandir(folder) as listing:
                    entries = {entry.name: entry for entry in listing}
            except OSError as error:
                self.errors.append(f"{folder}: {error.strerror}")
                continue
            if folder != root and not ENVIRONMENT_MARKERS.isdisjoint(entries):
                continue
            if folder != root and ".git" in entries:
                yield from self._inner_repository(folder) if in_repository else self.files(folder)
                continue
            if ".gitignore" in entries:
                ignores = ignores.entering(folder)
            for name, entry in entries.items():
                path = entry.path
                if not entry.is_dir(follow_symlinks=False):
                    is_wanted = self._may_be_wanted(name) and self._is_wanted(path)
                    if is_wanted and not ignores.match(path, False):
                        yield path
                elif not (
                    name in EXCLUDED_FOLDERS or ignores.match(path, True) or self._skips(path)
                ):
                    pending.append((path, ignores))

    def _inner_repository(self, folder: str) -> Iterator[str]:
        if not os.path.exists(os.path.join(folder, ".git")):
            return  # a submodule that is not checked out
        if self.nested:
            yield from self.files(folder)
        else:
            self.passed_repositories.append(Path(folder))
            self._left_out += 1

    def _skips(self, path: str) -> bool:
        is_excluded = self.is_excluded(path)
        self._left_out += is_excluded
        return is_excluded

    def _may_be_wanted(self, name: str) -> bool:
        """Most of a project's files are data, which their names rule out."""
        return "." not in name or name.lower().endswith(self.suffixes or _ALL_SUFFIXES)

    def _is_wanted(self, path: str, *, executable: bool = False) -> bool:
        try:
            if self.suffixes:
                wanted = path.lower().endswith(self.suffixes) and os.path.isfile(path)
            else:
                wanted = is_source(path, executable=executable, markdown=self.markdown)
        except OSError as error:
            # Not for a file that was deleted, or a link that leads nowhere.
            wanted = isinstance(error, PermissionError) and path.endswith(SUFFIXES)
        return wanted and not self._skips(path)


def _top_of_repository(folder: str) -> str | None:
    """The nearest folder with a `.git`. Git itself passes over one that has no `HEAD` in it."""
    while True:
        git = os.path.join(folder, ".git")
        if os.path.exists(git) and not _lacks_head(git):
            return folder
        folder, name = os.path.split(folder)
        if not name:
            return None


def _lacks_head(git: str) -> bool:
    return os.path.isdir(git) and not os.path.lexists(os.path.join(git, "HEAD"))
