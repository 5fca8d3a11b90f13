"""Which file an import means."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from sb3lint.project.disk import Disk
from sb3lint.project.roots import ancestors, is_within

MODULE, PACKAGE, FOLDER = "module", "package", "folder"


def module_kind(disk: Disk, stem: str) -> str:
    """What `stem`, a path without `.py`, can be imported as; empty if nothing."""
    folder, _, name = stem.rpartition(os.sep)
    listing = disk.listing(folder if os.sep in folder else os.path.dirname(stem))
    is_folder = listing.get(name, False)
    if is_folder and "__init__.py" in disk.listing(stem):
        return PACKAGE
    if listing.get(name + ".py") is False:
        return MODULE
    return FOLDER if is_folder else ""


@lru_cache(maxsize=256)
def search_path(root: str, importer_folder: str, checked_folder: str) -> tuple[str, ...]:
    """The folders in which an absolute import is looked for, in order."""
    folders = [importer_folder, checked_folder]
    if is_within(importer_folder, root):
        folders += ancestors(importer_folder, root)
    folders += [root, os.path.join(root, "src")]
    return tuple(dict.fromkeys(folders))


def relative_base(importer_folder: str, level: int) -> str:
    for _ in range(level - 1):
        importer_folder = os.path.dirname(importer_folder)
    return importer_folder


def find_module(
    parts: Sequence[str], bases: Iterable[str], root: str, kind_of: Callable[[str], str]
) -> str | None:
    """The first file that `parts` name from one of `bases`; failing that, the first folder."""
    namespace = None
    for base in bases:
        stem = os.path.join(base, *parts)
        if not is_within(stem, root):
            continue
        kind = kind_of(stem)
        if kind == PACKAGE:
            return os.path.join(stem, "__init__.py")
        if kind == MODULE and parts and stem != root:
            return stem + ".py"
        if kind == FOLDER or not parts:
            namespace = namespace or stem
    return namespace


def files_along(disk: Disk, base: str, name: str) -> Iterator[str]:
    """The files that `import a.b.c` runs."""
    for part in name.split("."):
        listing = disk.listing(base)
        base = os.path.join(base, part)
        if listing.get(part + ".py") is False:
            yield base + ".py"
        if not listing.get(part):
            return
        if "__init__.py" in disk.listing(base):
            yield os.path.join(base, "__init__.py")
