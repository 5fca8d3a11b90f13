"""The trees and analyses that the files of a run share, so that each is made once.

An analysis is full of cycles, and the collector costs as much for what stays as for what goes.
So most analyses are collected young, while older objects are left alone.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:
    from sb3lint.project.inputs import Inputs
    from sb3lint.sources.document import Document

_T = TypeVar("_T")

# In the allocator's blocks, which come to about a hundred bytes each.
_ROOM = 2_400_000
_BATCH = 300_000
_YOUNG, _ALL = 0, 2


class Answer(NamedTuple):
    """A small result, with what it rests on."""

    value: Any
    inputs: Inputs


class Shelf:
    """Analyses compare each other's nodes, so no document goes unless all of them do."""

    def __init__(self) -> None:
        self.documents: dict[str, tuple[Document, str]] = {}
        """By path, each with its digest."""
        self.answers: dict[object, Answer] = {}
        """They take many analyses to find, and stay as long as the documents."""
        self._analyses: dict[object, Any] = {}
        self._consulted: set[object] = set()
        self._checked: set[object] = set()
        self._root = ""
        # The blocks in use when it was last empty, and after the last collection.
        self._floor = self._level = 0
        self._has_old = False

    def analysis(self, key: object, make: Callable[[], _T], *, is_checked: bool) -> _T:
        """It is of the file that is being checked, or else of one that this file consults."""
        if key not in self._analyses:
            if not is_checked and self._floor and self._is_overfull():
                self._thin_out()
            self._analyses[key] = make()
        (self._checked if is_checked else self._consulted).add(key)
        found: _T = self._analyses[key]
        return found

    def make_room(self, root: str) -> None:
        """Before work on a file of this project, when nothing holds on to what is here."""
        blocks = sys.getallocatedblocks()
        is_same, self._root = root == self._root, root
        if not self._floor:
            self._floor = self._level = blocks
        elif not is_same and blocks - self._floor > _BATCH:
            self._clear()
        elif blocks - self._level > _BATCH:
            self._drop(self._checked - self._consulted, _YOUNG)
            if self._level - self._floor > _ROOM and self._analyses:
                self._thin_out()
            if self._level - self._floor > _ROOM:
                self._clear()

    def inherit(self, earlier: Shelf, digest_of: Callable[[str], str]) -> None:
        """Take over the parsed documents of an earlier state, where the content is the same."""
        for path, kept in earlier.documents.items():
            if kept[1] == digest_of(path):
                self.documents[path] = kept
        self._root, self._floor, self._level = earlier._root, earlier._floor, earlier._level
        self._has_old = True

    def _is_overfull(self) -> bool:
        """While a rule holds on to what it consults, collecting again and again is futile."""
        blocks = sys.getallocatedblocks()
        return blocks - self._floor > _ROOM and blocks - self._level > _ROOM // 3

    def _drop(self, keys: set[object], generation: int) -> None:
        self._analyses = {key: each for key, each in self._analyses.items() if key not in keys}
        gc.collect(generation)
        self._level, self._has_old = sys.getallocatedblocks(), True

    def _thin_out(self) -> None:
        """At most half of the analyses stay, of files that are still to be checked."""
        waiting = [key for key in self._analyses if key not in self._checked]
        self._drop(self._checked.union(waiting[len(self._analyses) // 2 :]), _ALL)

    def _clear(self) -> None:
        for kept in (self.documents, self.answers, self._analyses, self._consulted, self._checked):
            kept.clear()
        gc.collect(_ALL if self._has_old else _YOUNG)
        self._floor = self._level = sys.getallocatedblocks()
        self._has_old = False


def collect_rarely() -> None:
    """For a process of our own: its objects live until a shelf collects them."""
    gc.set_threshold(_ROOM * 2)
