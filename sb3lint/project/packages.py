"""Which of an environment's packages are built on gym or Gymnasium, told from their text."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from sb3lint.project.disk import Disk
from sb3lint.project.installed import names_in, text_of
from sb3lint.project.shelf import Answer

_GLANCED_AT = 12
_MAX_FILES = 300
_MAX_FOLDERS = 60
_IMPORTS_A_GYM = re.compile(r"^[ \t]*(?:import|from) gym(?:nasium)?\b", re.MULTILINE)
_CLASS = re.compile(r"^class (\w+)\(([^)]*)", re.MULTILINE)
_MAPPING = re.compile(r"^MAPPING\b.*", re.MULTILINE)


class Package:
    def __init__(self, home: str, files: Sequence[str]) -> None:
        self.home = home
        """The folder that it is imported from."""
        self.files = files

    @cached_property
    def texts(self) -> Mapping[str, str]:
        return {path: text_of(path) for path in self.files}

    @cached_property
    def env_classes(self) -> frozenset[str]:
        """The names of those that may derive from an env class. Only these are worth parsing."""
        bases: dict[str, set[str]] = {}
        for text in self.texts.values():
            for name, listed in _CLASS.findall(text):
                bases.setdefault(name, set()).update(re.findall(r"\w+", listed))
        found = {base for each in bases.values() for base in each if "Env" in base}
        while more := {name for name in bases.keys() - found if bases[name] & found}:
            found |= more
        return frozenset(found & bases.keys())


class Packages:
    def __init__(self, disk: Disk, folders: Sequence[str]) -> None:
        self._disk = disk
        self._folders = folders
        self._found: dict[str, Package | None] = {}
        self.envs: dict[object, Answer] = {}
        """What is known of each env that has been made from them."""

    def named(self, top: str) -> Package | None:
        """None unless it is installed, and one of its first files imports a gym."""
        if top not in self._found:
            self._found[top] = None if top in sys.stdlib_module_names else self._find(top)
        return self._found[top]

    def _find(self, top: str) -> Package | None:
        from sb3lint.knowledge.bystanders import is_bystander

        for home in () if is_bystander(top) else (*self._folders, *self._editable):
            listing = self._disk.listing(home)
            if listing.get(top):
                files = list(islice(self._files(os.path.join(home, top)), _MAX_FILES))
            elif f"{top}.py" in listing:
                files = [os.path.join(home, f"{top}.py")]
            else:
                continue
            first = sorted(files[1:], key=lambda path: "env" not in path[len(home) :])
            texts = map(text_of, [*files[:1], *first][:_GLANCED_AT])
            return Package(home, files) if any(map(_IMPORTS_A_GYM.search, texts)) else None
        return None

    def _files(self, package: str) -> Iterator[str]:
        """The shallowest first, and `__init__.py` before the rest of its folder."""
        pending = [package]
        for folder in islice(pending, _MAX_FOLDERS):
            listing = self._disk.listing(folder)
            for name in sorted(listing, key=lambda name: (name != "__init__.py", name)):
                if not listing[name] and name.endswith(".py"):
                    yield os.path.join(folder, name)
                elif listing[name] and name.isidentifier() and name != "__pycache__":
                    pending.append(os.path.join(folder, name))

    @cached_property
    def _editable(self) -> list[str]:
        """The folders that `.pth` files, and setuptools' finders, add to the path."""
        homes = []
        for folder in self._folders:
            for name in names_in(folder):
                if name.endswith(".pth"):
                    lines = text_of(os.path.join(folder, name)).splitlines()
                    paths = (x.strip() for x in lines if x and not x.startswith(("#", "import")))
                    homes += [os.path.normpath(os.path.join(folder, path)) for path in paths]
                elif name.startswith("__editable__") and name.endswith(".py"):
                    mapping = "".join(_MAPPING.findall(text_of(os.path.join(folder, name))))
                    paths = (x.replace("\\\\", "\\") for x in re.findall(r"': '([^']+)'", mapping))
                    homes += map(os.path.dirname, paths)
        return homes
