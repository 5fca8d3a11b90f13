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

from sb3lint.sources.document import MARKDOWN_SUFFIXES
from sb3lint.sources.gitignore import Ignores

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
_SHEBANG = re.compile(rb"#!.*\bpy(?:thon[\d.]*)?(?:\s|$)")


def is_source(path: str, *, executable: bool = False, markdown: bool = False) -> bool:
    """Is it a script or a notebook, by its name or its `#!` line? Raises `OSError`.

    Of the files with other suffixes, only those that are known to be `executable` are opened.
    """
    name = os.path.basename(path)
    by_name = name.lower().endswith(SOURCE_SUFFIXES + (MARKDOWN_SUFFIXES if markdown else ()))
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


def is_environment(folder: Path) -> bool:
    return any(os.path.exists(os.path.join(folder, marker)) for marker in ENVIRONMENT_MARKERS)


@dataclass
class Search:
    """Links to folders are never followed. A repository within another is entered if `nested`."""

    is_excluded: Callable[[Path], bool] = lambda _: False
    nested: bool = False
    markdown: bool = False
    suffixes: tuple[str, ...] = ()
    """If given, the files that end so are found in place of sources."""
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    passed_repositories: list[Path] = field(default_factory=list)

    def files(self, root: Path) -> Iterator[Path]:
        """The sources under the absolute `root`. A file may come twice."""
        real = root.resolve()
        top = next((each for each in (real, *real.parents) if os.path.exists(each / ".git")), None)
        if top is None:
            yield from self._walk(root, in_repository=False)
            return
        from sb3lint.sources import git

        try:
            yield from self._ask_git(root, real.relative_to(top))
            if real != top and git.is_ignored(real):
                # Whoever names an ignored folder wants what is in it.
                yield from self._walk(root, in_repository=False)
        except git.GitError as error:
            if not error.is_outside_repository:
                self.warnings.append(
                    f"{root}: going by .gitignore, so tracked files that it matches are not "
                    f"checked: {error}"
                )
            yield from self._walk(root, in_repository=not error.is_outside_repository)

    def _ask_git(self, root: Path, from_top: Path) -> Iterator[Path]:
        from sb3lint.sources import git

        @cache
        def entered(name: str) -> Path | None:
            above, _, own = name.rpartition("/")
            parent = entered(above) if above else root
            if parent is None or own in EXCLUDED_FOLDERS:
                return None
            folder = parent / own
            skip = os.path.islink(folder) or self.is_excluded(folder) or is_environment(folder)
            return None if skip else folder

        listing = git.list_files(root, EXCLUDED_FOLDERS)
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
            if folder := entered(above) if above else root:
                yield from self._source(folder, name, executable=entry.mode == git.EXECUTABLE)

    def _walk(self, root: Path, *, in_repository: bool) -> Iterator[Path]:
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
                if not entry.is_dir(follow_symlinks=False):
                    found = self._source(folder, name)
                    yield from (path for path in found if not ignores.match(entry.path, False))
                elif not (
                    name in EXCLUDED_FOLDERS
                    or ignores.match(entry.path, True)
                    or self.is_excluded(folder / name)
                ):
                    pending.append((folder / name, ignores))

    def _inner_repository(self, folder: Path) -> Iterator[Path]:
        if not os.path.exists(folder / ".git"):
            return  # a submodule that is not checked out
        if self.nested:
            yield from self.files(folder)
        else:
            self.passed_repositories.append(folder)

    def _source(self, folder: Path, name: str, *, executable: bool = False) -> Iterator[Path]:
        full = os.path.join(folder, name)
        try:
            if self.suffixes:
                wanted = name.lower().endswith(self.suffixes) and os.path.isfile(full)
            else:
                wanted = is_source(full, executable=executable, markdown=self.markdown)
        except OSError as error:
            # Not for a file that was deleted, or a link that leads nowhere.
            wanted = isinstance(error, PermissionError) and name.endswith(SUFFIXES)
        if wanted and not self.is_excluded(path := folder / name):
            yield path
