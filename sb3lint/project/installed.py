"""The versions installed beside sb3lint. Only metadata is read: nothing is imported."""

from __future__ import annotations

import os
import re
import sys
from functools import cache

_METADATA = re.compile(
    r"(gym|gymnasium|stable[_.]baselines3?)(?:-(\d[^-]*).*)?\.(?:dist|egg)-info", re.IGNORECASE
)


@cache
def installed_versions() -> dict[str, str]:
    """By distribution name. Names of folders suffice, and spare importing `importlib.metadata`."""
    versions: dict[str, str] = {}
    for folder in _library_folders():
        try:
            names = sorted(os.listdir(folder))
        except OSError:
            continue
        for match in filter(None, map(_METADATA.fullmatch, names)):
            version = match[2] or _version_inside(os.path.join(folder, match[0]))
            if version:
                versions.setdefault(re.sub("[_.]", "-", match[1].lower()), version)
    return versions


def _library_folders() -> list[str]:
    # `python -m` puts the working directory on the path, and findings must not depend on it.
    here = os.getcwd()
    return [
        folder
        for folder in sys.path
        if os.path.isabs(folder) and (folder != here or folder.endswith("-packages"))
    ]


def _version_inside(path: str) -> str | None:
    from importlib.metadata import Distribution

    return next(iter(Distribution.at(path).metadata.get_all("Version") or ()), None)
