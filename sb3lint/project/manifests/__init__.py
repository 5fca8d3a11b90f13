"""The files in which a project declares its dependencies."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from sb3lint.project import inputs
from sb3lint.project.disk import Disk
from sb3lint.project.inputs import Inputs

if TYPE_CHECKING:
    from sb3lint.project.manifests.declarations import Declaration
    from sb3lint.sources.document import Document

# In order of precedence: the file names, and the module and function that read them.
_READERS = (
    (r"\.python-version", "python", "read_version_file"),
    (r"(uv|poetry|pdm)\.lock|pylock(\.[^.]+)?\.toml", "toml_files", "read_lock"),
    (r"pipfile\.lock", "toml_files", "read_pipfile_lock"),
    (r"pixi\.lock|conda-lock\.ya?ml", "conda", "read_lock"),
    (r"requirements\.txt", "pip", "read"),
    (r"(.*(requirement|constraint).*|reqs?([-_.].*)?)\.(txt|in)", "pip", "read"),
    (r"pyproject\.toml", "toml_files", "read_pyproject"),
    (r"pixi\.toml", "toml_files", "read_pixi"),
    (r"pipfile", "toml_files", "read_pipfile"),
    (r"setup\.cfg", "setuptools", "read_cfg"),
    (r"setup\.py", "setuptools", "read_script"),
    (r"environment\.ya?ml", "conda", "read"),
    (r".*(env|conda|requirement|dependenc).*\.ya?ml", "conda", "read"),
    (r"(.*conda.*|env(ironment)?|spec[-_](file|list)|package[-_]list)\.txt", "pip", "read"),
)
_NAMES = re.compile(
    "|".join(f"(?P<r{rank}>{pattern})" for rank, (pattern, _, _) in enumerate(_READERS))
)
_CONDA_YAML = re.compile(r"^dependencies:", re.MULTILINE)
_FOLDERS = ("requirements", "dependencies", "deps", "conda", "docker", "install", "setup")
_SUFFIXES = (
    ".lock",
    ".toml",
    ".txt",
    ".in",
    "pipfile",
    ".cfg",
    "setup.py",
    ".yml",
    ".yaml",
    "-version",
)


def _rank(name: str) -> int | None:
    folder, name = os.path.split(name.lower())
    name = f"{folder}-{name}" if folder == "requirements" else name
    match = _NAMES.fullmatch(name) if name.endswith(_SUFFIXES) else None
    return int(match.lastgroup[1:]) if match and match.lastgroup else None


def list_manifests(disk: Disk, folder: str) -> list[str]:
    """The dependency files of a folder, then of its subfolders for them, by precedence."""
    listing = disk.listing(folder)
    ranked = [(0, _rank(name), name) for name, is_folder in listing.items() if not is_folder]
    for below in (name for name in listing if listing[name] and name.lower() in _FOLDERS):
        inside = disk.listing(os.path.join(folder, below))
        paths = [os.path.join(below, name) for name in inside if not inside[name]]
        ranked += [(int(below != "requirements"), _rank(path), path) for path in paths]
    return [name for *_, name in sorted(each for each in ranked if each[1] is not None)]


class Manifests:
    """Reads each folder's dependency files once."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._folders: dict[tuple[str, str], tuple[list[list[Declaration]], Inputs]] = {}

    def sources(
        self, document: Document, folders: Iterable[str], root: str, recorded: Inputs
    ) -> list[list[Declaration]]:
        """What each source declares, the nearest to `document` first."""
        sources = []
        if document.pip_installs:
            from sb3lint.project.manifests.pip import read_install_lines

            sources.append(read_install_lines(document.pip_installs, document.path.name))
        if "# /// script" in document.code:
            from sb3lint.project.manifests.python import read_header

            sources.append(read_header(document, root, recorded))
        for folder in folders:
            if (folder, root) not in self._folders:
                self._folders[folder, root] = self._read_folder(folder, root)
            found, read = self._folders[folder, root]
            recorded.absorb(read)
            sources += found
        return sources

    def _read_folder(self, folder: str, root: str) -> tuple[list[list[Declaration]], Inputs]:
        from sb3lint.project.manifests.declarations import Manifest

        read = Inputs(self._disk)
        names = list_manifests(self._disk, folder)
        read.note((inputs.MANIFESTS, folder), "\0".join(names))
        sources = []
        for name in names:
            _, module, function = _READERS[_rank(name) or 0]
            manifest = Manifest(os.path.join(folder, name), root, read)
            try:
                if module == "pip" and _CONDA_YAML.search(manifest.text):
                    # `conda env export > requirements.txt`
                    module = "conda"
                sources.append(getattr(import_module(f"{__name__}.{module}"), function)(manifest))
            except ValueError as error:
                manifest.warn(f"not used for versions: {error}")
        return sources, read
