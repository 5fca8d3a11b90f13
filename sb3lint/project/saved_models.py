"""Finding the models that a project has saved, which tell what it last ran on."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator

from sb3lint.project.archives import Archives, SavedModel
from sb3lint.project.disk import Disk, digest_of_text
from sb3lint.project.inputs import MODELS, Inputs
from sb3lint.project.roots import is_shared, is_within

_MAX_ENTRIES = 20_000
_MAX_ARCHIVES = 100
_MAX_IN_A_FOLDER = 10
_SKIPPED = ("__pycache__", "node_modules", "site-packages")


class SavedModels:
    """Each project is searched once, the shallowest folders first."""

    def __init__(self, disk: Disk, archives: Archives) -> None:
        self._disk = disk
        self._archives = archives
        self._found: dict[str, tuple[list[str], str]] = {}

    def state(self, root: str) -> str:
        """While it stays the same, so do the project's models."""
        if root not in self._found:
            paths = [
                path for path, _ in zip(self._search(root), range(_MAX_ARCHIVES), strict=False)
            ]
            state = digest_of_text("\0".join(path + self._disk.status(path) for path in paths))
            self._found[root] = (paths, state)
        return self._found[root][1]

    def near(self, folders: Iterable[str], root: str, recorded: Inputs) -> Iterator[SavedModel]:
        """Those below each of the folders in turn, the newest first."""
        recorded.note((MODELS, root), self.state(root))
        left, unrecorded = set(self._found[root][0]), Inputs(self._disk)
        for folder in folders:
            below = {path for path in left if is_within(path, folder)}
            left -= below
            models = (self._archives.read(path, unrecorded) for path in sorted(below))
            yield from sorted(filter(None, models), key=_age, reverse=True)

    def _search(self, root: str) -> Iterator[str]:
        pending, room = deque([] if is_shared(root) else [root]), _MAX_ENTRIES
        while pending and room > 0:
            folder = pending.popleft()
            listing = self._disk.listing(folder)
            room -= len(listing) + 10
            if folder != root and ("pyvenv.cfg" in listing or "conda-meta" in listing):
                continue
            # Checkpoints are numbered, and those of one folder are mostly of one run.
            archives = [name for name in listing if name.endswith(".zip") and not listing[name]]
            for name in sorted(archives, key=_by_number)[-_MAX_IN_A_FOLDER:]:
                yield os.path.join(folder, name)
            inside = (n for n, is_folder in listing.items() if is_folder and n[0] != ".")
            paths = (os.path.join(folder, name) for name in sorted(inside) if name not in _SKIPPED)
            pending += (path for path in paths if not os.path.islink(path))


def _by_number(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)


def _age(model: SavedModel) -> tuple[tuple[int, ...], ...]:
    """By the date inside the archive, which is the same in every clone."""
    version = tuple(map(int, re.findall(r"\d+", model.versions["sb3"])[:3]))
    return model.saved_at[:3], version, model.saved_at
