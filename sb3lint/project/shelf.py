"""The trees and analyses that the files of a run share, so that each is made once."""

from __future__ import annotations

import gc
import sys
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from sb3lint.project.inputs import Inputs
    from sb3lint.sources.document import Document

# In the allocator's blocks, which come to about a hundred bytes each.
_ROOM = 2_000_000
_ROOM_FOR_OTHERS = 700_000


class Answer(NamedTuple):
    """A small result, with what it rests on."""

    value: bool
    inputs: Inputs


class Shelf:
    """Analyses compare each other's nodes, so no document goes unless all of them do."""

    def __init__(self) -> None:
        self.documents: dict[str, tuple[Document, str]] = {}
        """By path, each with its digest."""
        self.analyses: dict[object, Any] = {}
        self._root = ""
        self.floor: int | None = None
        """The blocks that were in use when it was last empty."""

    def make_room(self, root: str) -> None:
        """Before work on a file of this project, when nothing holds on to what is here."""
        if self.floor is None:
            self.floor = sys.getallocatedblocks()
        is_same, self._root = root == self._root, root
        if sys.getallocatedblocks() - self.floor < (_ROOM if is_same else _ROOM_FOR_OTHERS):
            return
        if is_same:
            large = [key for key, each in self.analyses.items() if not isinstance(each, Answer)]
            fitting = len(large) * _ROOM // (3 * (sys.getallocatedblocks() - self.floor))
            for key in large[: len(large) - fitting]:
                del self.analyses[key]
            gc.collect()
            if sys.getallocatedblocks() - self.floor < _ROOM * 0.8:
                return
        self.documents.clear()
        self.analyses.clear()
        gc.collect()
        self.floor = sys.getallocatedblocks()


def collect_rarely() -> None:
    """For a process of our own: its objects live until a shelf is cleared, which collects them."""
    gc.set_threshold(_ROOM * 2)
