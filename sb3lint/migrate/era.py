"""Which gym a file was written for: the one before 0.26, or 0.26 with its five values."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.migrate.survey import View, method_name, nodes, packages
from sb3lint.project.settings import Settings
from sb3lint.sources.document import Document

_VECTORIZES = re.compile(r"Vec[A-Z]|vec_env|get_env|make_atari_env")
_OLD_LIBRARIES = {"gym", "stable_baselines"}


class Era:
    """A file's own code speaks first, then the project's pins, then the rest of its code."""

    def __init__(self, view: View, settings: Callable[[Document], Settings]) -> None:
        self._view = view
        self._settings = settings
        documents = view.draft.documents.values()
        self._leaning = {document: _leaning(document) for document in documents}
        self.uses_old_library = any(packages(each) & _OLD_LIBRARIES for each in documents)

    def is_old(self, document: Document) -> bool:
        if not self.uses_old_library:
            return False
        if leaning := self._leaning.get(document):
            return leaning < 0
        pinned = self.pinned_gym(document.path)
        return pinned < (0, 26) if pinned else sum(self._leaning.values()) <= 0

    def is_surely_old(self, document: Document) -> bool:
        """Something speaks for it, and nothing against it."""
        pinned = self.pinned_gym(document.path)
        leaning = self._leaning.get(document) or sum(self._leaning.values())
        return self.uses_old_library and (
            pinned < (0, 26) and leaning <= 0 if pinned else leaning < 0
        )

    def is_left_behind(self, document: Document) -> bool:
        """Its own steps take four values, whatever the rest of the project has moved on to."""
        return self._leaning.get(document, 0) < 0

    def pinned_gym(self, path: Path) -> tuple[int, ...] | None:
        document = self._view.draft.originals.get(path)
        if document is None:
            return None
        gym = self._view.project(document, self._settings(document)).versions.gym
        is_settled = gym.declared and not gym.assumed and gym.source != "installed"
        return gym.version if is_settled else None

    def settings(self, document: Document) -> Settings:
        """Those under which the file ran."""
        gym, sb3 = ("0.21", "1.8") if self.is_old(document) else ("0.26", "2.3")
        return replace(
            self._settings(document), gym_version=gym, sb3_version=sb3, gymnasium_version="0.29"
        )


def _leaning(document: Document) -> int:
    """How many more steps give five values than four."""
    if "step" not in document.code:
        return 0
    sizes = [
        syntax.tuple_size(each.targets[0].target)
        for each in nodes(document, cst.Assign)
        if method_name(each.value) == "step"
    ]
    if _VECTORIZES.search(document.code):
        sizes = [size for size in sizes if size != 4]
    for function in nodes(document, cst.FunctionDef):
        if function.name.value == "step":
            sizes += {syntax.tuple_size(each.value) for each in syntax.returns(function)}
    return sizes.count(5) - sizes.count(4)
