"""The requirements to change. They are listed, never edited: lock files belong to their tools."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from packaging.specifiers import SpecifierSet

from sb3lint.knowledge.history import NEWEST
from sb3lint.migrate.survey import View, packages
from sb3lint.project.inputs import Inputs
from sb3lint.project.manifests.declarations import Declaration
from sb3lint.project.roots import ancestors
from sb3lint.sources.document import Document

_SUCCESSORS = {"gym": "gymnasium", "stable-baselines": "stable-baselines3"}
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


@dataclass(frozen=True)
class Pin:
    new: str
    old: str = ""
    """Empty if it is to be added."""
    path: Path | None = None
    place: str = ""
    """The line, as ":3", if it is known."""


def pins(view: View) -> list[Pin]:
    draft = view.draft
    found: dict[Pin, None] = {}
    declared, needed = set(), set()
    for path, document in draft.documents.items():
        root = view.project(document).root
        folders = ancestors(str(path.parent), str(root))
        inputs = Inputs(view.workspace.disk)
        for source in view.workspace.manifests.sources(document, folders, str(root), inputs):
            for declaration in source:
                library = _SUCCESSORS.get(declaration.library, declaration.library)
                declared.add(library)
                if _must_change(declaration):
                    old = declaration.library + declaration.specifier
                    found[Pin(_wanted(library), old, *_place(declaration, document, root))] = None
        if document is not draft.originals[path]:
            needed |= {name for module, name in _PACKAGES.items() if module in packages(document)}
    # SB3 brings Gymnasium with it.
    missing = needed - declared - ({"gymnasium"} if "stable-baselines3" in declared else set())
    return [*found, *(Pin(_wanted(name)) for name in sorted(missing))]


def _wanted(library: str) -> str:
    newest = _NEWEST.get(library)
    return f"{library}>={newest[0]}.{newest[1]}" if newest else library


def _must_change(declaration: Declaration) -> bool:
    if declaration.library in _SUCCESSORS:
        return True
    if declaration.library not in _NEWEST:
        return False
    major, minor, _ = _NEWEST[declaration.library]
    series = [f"{major}.{minor}.{patch}" for patch in range(10)]
    return not any(
        any(SpecifierSet(each).filter(series)) for each in declaration.specifier.split("||")
    )


def _place(declaration: Declaration, document: Document, root: Path) -> tuple[Path, str]:
    if document.is_notebook and document.path.name in declaration.source:
        word = re.escape(declaration.library).replace(r"\-", "[-_]")
        for cell, block in document.blocks.items():
            for number, line in enumerate(block.value.split("\n"), 1):
                if re.search(rf"\binstall\b.*\b{word}\b", line):
                    return document.path, f":cell {cell}:{number}"
        return document.path, ""
    name = re.sub(r":\d+$", "", declaration.source)
    return Path(os.path.normpath(root / name)), declaration.source[len(name) :]
