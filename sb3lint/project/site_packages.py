"""The view from inside an installed package of envs, for as far as a budget allows."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from sb3lint.project import inputs, modules
from sb3lint.project.packages import Package
from sb3lint.project.shelf import Shelf
from sb3lint.project.workspace import Project
from sb3lint.sources.document import Document

_MAX_CHARACTERS = 400_000


class SitePackages(Project):
    """`document` is a few lines that use `packages`. Imports lead only to such packages."""

    def __init__(self, outer: Project, document: Document, packages: Sequence[Package]) -> None:
        super().__init__(outer._workspace, document, outer.settings, {}, Shelf())
        self.versions, self.environment = outer.versions, None
        self._packages, self._used = outer.packages, packages
        self._room = _MAX_CHARACTERS

    def document(self, path: Path) -> Document | None:
        is_new = os.path.abspath(path) not in self._documents
        if is_new and self._room <= 0:
            return None
        document = super().document(path)
        self._room -= len(document.code) if document and is_new else 0
        return document

    def files_mentioning(self, *words: str) -> tuple[Path, ...]:
        texts = (each for package in self._used for each in package.texts.items())
        return tuple(Path(path) for path, text in texts if all(word in text for word in words))

    def _find_module(
        self, name: str, importer: Path, level: int, extra: tuple[Path, ...]
    ) -> Path | None:
        parts = name.split(".") if name else []
        if level:
            base = modules.relative_base(str(importer.parent), level)
        elif package := parts and self._packages and self._packages.named(parts[0]):
            base = package.home
        else:
            return None
        found = modules.find_module(parts, [base], base, self.inputs.module_kind)
        return None if found is None else Path(found)


def package_named(project: Project, top: str) -> Package | None:
    """An installed package of envs. The cache hears of whatever the answer rests on."""
    if project.environment is None or project.packages is None:
        return None
    package, disk = project.packages.named(top), project.inputs.disk
    folders = project.environment.folders
    # An install changes the folder that holds it; an editable package changes by itself.
    editable = package.files if package and package.home not in folders else ()
    for path in (*folders, *editable):
        if (inputs.STATUS, path) not in project.inputs.answers:
            project.inputs.note((inputs.STATUS, path), disk.status(path))
    return package
