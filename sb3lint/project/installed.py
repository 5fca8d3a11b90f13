"""Which libraries some folders of packages hold. Only metadata is read: nothing is imported."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from sb3lint.project.origins import is_fork

_NAMES = r"(gym|gymnasium|stable[-_.]baselines3?|sb3[-_.]contrib|sbx[-_.]rl)"
_METADATA = re.compile(
    rf"{_NAMES}(?:-(\d[^-]*).*)?\.(dist-info|egg-info|egg-link|egg)", re.IGNORECASE
)
_CONDA_RECORD = re.compile(rf"{_NAMES}-(\d[^-]*)-[^-]*\.json")
_MAX_CHARACTERS = 200_000


class Installed(NamedTuple):
    version: str
    is_fork: bool = False
    """It is an editable install, or comes from a repository other than the library's own."""


@cache
def installed_versions() -> dict[str, str]:
    """Those beside sb3lint, by distribution name."""
    return {name: each.version for name, each in installed_in(library_folders()).items()}


def library_folders() -> list[str]:
    # `python -m` puts the working directory on the path, and findings must not depend on it.
    here = os.getcwd()
    return [
        folder
        for folder in sys.path
        if os.path.isabs(folder) and (folder != here or folder.endswith("-packages"))
    ]


def installed_in(folders: Iterable[str], conda_records: str = "") -> dict[str, Installed]:
    """Names of folders mostly suffice, and spare importing `importlib.metadata`."""
    found: dict[str, Installed] = {}
    records = filter(None, map(_CONDA_RECORD.fullmatch, names_in(conda_records)))
    # Conda's records come last: they stay as they were when pip replaces a package.
    for name, each in chain(*map(_in_folder, folders), ((m[1], Installed(m[2])) for m in records)):
        if re.match(r"\d{1,9}(?!\d)", each.version):
            found.setdefault(re.sub("[_.]", "-", name.lower()), each)
    return found


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def text_of(path: str) -> str:
    """The beginning of a metadata file; empty if there is none."""
    try:
        if os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                return file.read(_MAX_CHARACTERS)
    except OSError:
        pass
    return ""


def _in_folder(folder: str) -> Iterator[tuple[str, Installed]]:
    for match in filter(None, map(_METADATA.fullmatch, names_in(folder))):
        name, version, kind = match.groups()
        path = os.path.join(folder, match[0])
        if kind == "egg-link":
            checkout = os.path.join(folder, text_of(path).partition("\n")[0].strip())
            path = os.path.join(checkout, f"{name.replace('-', '_')}.egg-info")
        is_changed = kind == "egg-link" or _is_from_elsewhere(path)
        yield name, Installed(version or _version_inside(path), is_changed)


def _version_inside(path: str) -> str:
    files = (os.path.join(path, "PKG-INFO"), os.path.join(path, "METADATA"), path)
    version = re.search(r"^Version: *(\S+)", "".join(map(text_of, files)), re.MULTILINE)
    return version[1] if version else ""


def _is_from_elsewhere(path: str) -> bool:
    """By the `direct_url.json` of PEP 610. Conda's builds have one that names their folder."""
    text = text_of(os.path.join(path, "direct_url.json"))
    if not text:
        return False
    import json

    try:
        origin = json.loads(text)
        url = ("git+" if "vcs_info" in origin else "") + origin["url"]
        return bool(origin.get("dir_info", {}).get("editable")) or is_fork(url)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False
