"""The Python environment that a project runs in. Nothing in it is ever run."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sb3lint.errors import UsageError
from sb3lint.project.installed import Installed, installed_in, names_in, text_of
from sb3lint.project.roots import ancestors, is_shared

_USUAL_NAMES = (".venv", "venv", os.path.join(".pixi", "envs", "default"))
_ACTIVE = ("VIRTUAL_ENV", "CONDA_PREFIX")
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")
_VERSIONED = re.compile(r"(?:python|pypy)(3)\.(\d{1,3})")


class Environment(NamedTuple):
    source: str
    """For people: "the environment .venv", "the active environment /opt/conda"."""
    python: tuple[int, ...] | None
    folders: tuple[str, ...]
    """Where its packages are."""
    libraries: Mapping[str, Installed]
    is_own: bool = False
    """It is the active one, and sb3lint itself runs in it."""


def locate(python: str, base: str) -> str:
    """The full path of what `--python` names, from the folder `base`. Raises `UsageError`."""
    path = os.path.abspath(os.path.join(base, os.path.expanduser(python)))
    if not os.path.exists(path) and os.path.basename(python) == python:
        import shutil

        path = os.path.abspath(shutil.which(python) or path)
    if not os.path.exists(path):
        raise UsageError(f"`python` names {path}, which does not exist")
    if _at(path, "") is None:
        raise UsageError(
            f"`python` names {path}, which is no Python environment: give an interpreter, or a"
            " folder with its site-packages"
        )
    return path


def find(given: str, start: str, root: str) -> Environment | None:
    """The given one; else the nearest to `start`, or the active one, that holds an RL library."""
    if given:
        return _at(given, f"the environment {given}")
    return next((each for each in _candidates(start, root) if each and each.libraries), None)


def _candidates(start: str, root: str) -> Iterator[Environment | None]:
    for folder in ancestors(start):
        if is_shared(folder):
            break
        # A workspace's members, and a `src` without a project file, share the one above them.
        for name in dict.fromkeys((*_USUAL_NAMES, *(_folders_in(root) if folder == root else ()))):
            prefix = os.path.join(folder, name)
            if any(os.path.exists(os.path.join(prefix, n)) for n in ("pyvenv.cfg", "conda-meta")):
                yield _at(prefix, f"the environment {os.path.relpath(prefix, root)}")
        if os.path.exists(os.path.join(folder, ".git")):
            break
    for prefix in filter(None, map(os.environ.get, _ACTIVE)):
        if active := _at(os.path.abspath(prefix), f"the active environment {prefix}"):
            yield active._replace(is_own=os.path.realpath(prefix) == os.path.realpath(sys.prefix))


def _folders_in(root: str) -> list[str]:
    return sorted(next(os.walk(root), ("", [], []))[1])


def _at(path: str, source: str) -> Environment | None:
    if os.path.basename(path) in _PACKAGE_FOLDERS and os.path.isdir(path):
        return Environment(source, _python_in(path), (path,), installed_in([path]))
    is_program = not os.path.isdir(path)
    if is_program and not re.match(r"python|pypy", os.path.basename(path), re.IGNORECASE):
        return None
    # A virtual environment's interpreter is a link to another's, so the link itself comes first.
    for each in dict.fromkeys((path, os.path.realpath(path))):
        prefix = _prefix_of(os.path.dirname(each) if is_program else each)
        settings = dict(re.findall(r"(?m)^([\w-]+) *= *(.*?)\s*$", text_of(f"{prefix}/pyvenv.cfg")))
        records = os.path.join(prefix, "conda-meta")
        python = _python_of(settings, records)
        python = python or (_python_in(os.path.realpath(path)) if is_program else None)
        folders = _package_folders(prefix, python)
        if folders or settings or os.path.isdir(records):
            python = python or next(filter(None, map(_python_in, folders)), None)
            if settings.get("include-system-site-packages") == "true" and "home" in settings:
                folders += _package_folders(_prefix_of(settings["home"]), python)
            return Environment(source, python, tuple(folders), installed_in(folders, records))
    return None


def _prefix_of(folder: str) -> str:
    parent, name = os.path.split(folder)
    return parent if name in ("bin", "Scripts") else folder


def _python_of(settings: Mapping[str, str], records: str) -> tuple[int, ...] | None:
    stated = settings.get("version") or settings.get("version_info") or ""
    packages = (name.removeprefix("python-") for name in names_in(records))
    matches = (re.match(r"(3)\.(\d{1,3})\b", text) for text in (stated, *packages))
    return next(((3, int(match[2])) for match in matches if match), None)


def _python_in(path: str) -> tuple[int, ...] | None:
    versions = _VERSIONED.findall(path)
    return (3, int(versions[-1][1])) if versions else None


def _package_folders(prefix: str, python: tuple[int, ...] | None) -> list[str]:
    """In the layouts of POSIX, Debian and Windows."""
    homes = []
    for library in (os.path.join("local", "lib"), "lib", "lib64"):
        names = [name for name in names_in(os.path.join(prefix, library)) if _VERSIONED.match(name)]
        chosen = python or max(filter(None, map(_python_in, names)), default=None)
        homes += [os.path.join(library, name) for name in names if _python_in(name) == chosen]
    homes += [os.path.join("lib", "python3"), "Lib", "lib"]
    folders = (os.path.join(prefix, home, name) for home in homes for name in _PACKAGE_FOLDERS)
    return list(filter(os.path.isdir, folders))
