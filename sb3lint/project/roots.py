"""Where a project begins."""

from __future__ import annotations

import os
from collections.abc import Iterator

from sb3lint.project.disk import Disk

_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", ".git")
# What a project that was downloaded as an archive, without its `.git`, often still has.
_WEAK_MARKERS = ("requirements.txt", "environment.yml", "environment.yaml", "Pipfile")
_SHARED_NAMES = ("site-packages", "dist-packages", "Desktop", "Documents", "Downloads")


def ancestors(folder: str, stop: str | None = None) -> Iterator[str]:
    """`folder`, then each folder above it, as far as `stop`."""
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if folder in (stop, parent):
            return
        folder = parent


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder if folder[-1] == os.sep else folder + os.sep)


def is_shared(folder: str) -> bool:
    """Whether unrelated projects live side by side in `folder`, as they do in a home folder."""
    parent, name = os.path.split(folder)
    return (
        parent == folder
        or name in _SHARED_NAMES
        or folder in (os.path.expanduser("~"), "/tmp", "/private/tmp", "/var/tmp")
        or folder in (os.environ.get(variable) for variable in ("TMPDIR", "TEMP"))
    )


class Roots:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._roots: dict[str, str] = {}
        self._marked: dict[tuple[str, tuple[str, ...]], bool] = {}

    def of(self, folder: str) -> str:
        """The root of the project that the files in `folder` belong to."""
        if folder not in self._roots:
            self._roots[folder] = self._find(folder)
        return self._roots[folder]

    def is_marked(self, folder: str) -> bool:
        return self._holds(folder, _MARKERS)

    def _find(self, folder: str) -> str:
        unshared = []
        for candidate in ancestors(folder):
            if os.path.basename(candidate) in ("site-packages", "dist-packages"):
                break  # an installed package is no part of the project around its environment
            if self.is_marked(candidate):
                return candidate
        for candidate in ancestors(folder):
            if is_shared(candidate):
                break
            if self._holds(candidate, _WEAK_MARKERS):
                return candidate
            unshared.append(candidate)
        for candidate in unshared:
            if not self._holds(candidate, ("__init__.py",)):
                return candidate
        return unshared[-1] if unshared else folder

    def _holds(self, folder: str, names: tuple[str, ...]) -> bool:
        key = (folder, names)
        if key not in self._marked:
            self._marked[key] = any(self._disk.exists(os.path.join(folder, n)) for n in names)
        return self._marked[key]
