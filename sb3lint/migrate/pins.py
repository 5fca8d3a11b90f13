"""The requirements that a migration outdates."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from sb3lint.knowledge.history import LAST_BEFORE_PYTHON, LAST_SB3_BEFORE_TORCH, NEWEST
from sb3lint.migrate.draft import Note
from sb3lint.project.inputs import Inputs
from sb3lint.project.manifests.declarations import PYTHON, Declaration
from sb3lint.project.roots import ancestors
from sb3lint.project.workspace import Workspace
from sb3lint.sources.document import Document

SUCCESSORS = {"gym": "gymnasium", "stable-baselines": "stable-baselines3"}
_NEWEST = {
    "gymnasium": NEWEST["gymnasium"],
    "stable-baselines3": NEWEST["sb3"],
    "sb3-contrib": NEWEST["sb3"],
}
_PACKAGES = {
    "gymnasium": "gymnasium",
    "stable_baselines3": "stable-baselines3",
    "sb3_contrib": "sb3-contrib",
    "ale_py": "ale-py",
}
_LEAST = {PYTHON: max(LAST_BEFORE_PYTHON["sb3"]), "torch": max(LAST_SB3_BEFORE_TORCH)}


@dataclass(frozen=True)
class Pin:
    new: str
    old: str = ""
    """Empty if it is to be added."""
    path: Path | None = None
    place: str = ""
    """The line, as ":3", if it is known."""

    def note(self, message: str, *, blocking: bool) -> Note:
        *cell, line = map(int, re.findall(r"\d+", self.place) or "1")
        return Note(self.path or Path(), cell[0] if cell else 0, line, message, blocking)


@dataclass(frozen=True)
class Declared:
    declaration: Declaration
    path: Path
    place: str
    reader: Document
    """A script or a notebook that it holds for."""

    @property
    def library(self) -> str:
        """Its name today."""
        return SUCCESSORS.get(self.declaration.library, self.declaration.library)

    @property
    def is_outdated(self) -> bool:
        library, specifier = self.declaration.library, self.declaration.specifier
        if library not in _NEWEST:
            return library in SUCCESSORS
        major, minor, _ = _NEWEST[library]
        return not _admits(specifier, [f"{major}.{minor}.{patch}" for patch in range(10)])

    @property
    def pin(self) -> Pin:
        old = self.declaration.library + self.declaration.specifier
        return Pin(self.library + least(self.library), old, self.path, self.place)


def least(library: str) -> str:
    newest = _NEWEST.get(library)
    return f">={newest[0]}.{newest[1]}" if newest else ""


def declared_for(workspace: Workspace, document: Document) -> list[Declared]:
    """The nearest first."""
    folder = str(document.path.parent)
    root = workspace.roots.of(folder)
    folders, inputs = ancestors(folder, root), Inputs(workspace.disk)
    return [
        Declared(each, *_place(each, document, root), document)
        for source in workspace.manifests.sources(document, folders, root, inputs)
        for each in source
    ]


def missing(
    imports: Mapping[Document, set[str]], declared: Sequence[Declared]
) -> dict[str, Document]:
    """The libraries that nothing declares, each with a file that imports it."""
    names = {each.library for each in declared}
    # SB3 brings Gymnasium with it.
    names |= {"gymnasium"} if "stable-baselines3" in names else set()
    return {
        library: document
        for document, modules in imports.items()
        for module, library in _PACKAGES.items()
        if module in modules and library not in names
    }


def obstacles(declared: Sequence[Declared]) -> Iterator[Note]:
    """Pins of Python and of torch under which the new requirements cannot be installed."""
    has_sb3 = any(each.library == "stable-baselines3" for each in declared)
    for each in declared:
        needed = _LEAST.get(each.library) if has_sb3 or each.library == PYTHON else None
        if needed is None:
            continue
        major, minor = needed[:2]
        later = [f"{major}.{minor + n}.{patch}" for n in range(12) for patch in range(25)]
        if not _admits(each.declaration.specifier, later):
            message = f"The new requirements need {each.library}>={major}.{minor}"
            yield each.pin.note(f"{message}, not {each.pin.old}", blocking=False)


def _admits(specifier: str, versions: Sequence[str]) -> bool:
    try:
        return any(any(SpecifierSet(each).filter(versions)) for each in specifier.split("||"))
    except InvalidSpecifier:  # only Python's has not been checked
        return True


def _place(declaration: Declaration, document: Document, root: str) -> tuple[Path, str]:
    if document.is_notebook and document.path.name in declaration.source:
        word = re.escape(declaration.library).replace(r"\-", "[-_]")
        for cell, block in document.blocks.items():
            for number, line in enumerate(block.value.split("\n"), 1):
                if re.search(rf"\binstall\b.*\b{word}\b", line):
                    return document.path, f":cell {cell}:{number}"
        return document.path, ""
    name = re.sub(r":\d+$", "", declaration.source)
    return Path(os.path.normpath(os.path.join(root, name))), declaration.source[len(name) :]
