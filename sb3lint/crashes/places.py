"""Finds a traceback's frames in the files that are here, even if it is from another machine."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sb3lint.crashes.tracebacks import Frame
from sb3lint.findings import Span
from sb3lint.project.workspace import Workspace
from sb3lint.sources.document import Document


class Place(NamedTuple):
    path: str
    cell: int | None
    line: int

    def is_in(self, path: str, span: Span) -> bool:
        return (self.path, self.cell) == (
            path,
            span.cell,
        ) and span.line <= self.line <= span.end_line


def locate(frame: Frame, workspace: Workspace, files: Callable[[], Sequence[Path]]) -> Place | None:
    """A file counts only if it still holds the frame's code. The line may have moved."""
    for path in _candidates(frame, files):
        if (document := workspace.document(str(path))) and (found := _find(frame, document)):
            return found
    return None


def _candidates(frame: Frame, files: Callable[[], Sequence[Path]]) -> Iterator[Path]:
    named = PurePosixPath(frame.path)
    if not frame.is_cell:
        if os.path.isfile(own := os.path.abspath(os.path.expanduser(frame.path))):
            yield Path(own)
        alike = (path for path in files() if path.name == named.name)
        yield from sorted(alike, key=lambda path: -_common_ending(path.parts, named.parts))
    if frame.code:
        # Cells have no file name, and the code in a question has none either.
        kinds = (".ipynb", ".md") if frame.is_cell else (".md",)
        yield from (path for path in files() if path.suffix.lower() in kinds)


def _common_ending(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((n for n, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))


def _find(frame: Frame, document: Document) -> Place | None:
    path, wanted = str(document.path), frame.code.split()
    if not wanted:
        is_script = not (document.is_notebook or document.is_markdown)
        return Place(path, None, frame.line) if frame.line and is_script else None
    places = [
        Place(path, cell, number)
        for cell, block in document.blocks.items()
        for code in [document.code if document.is_markdown else block.value]
        for number, line in enumerate(code.replace("\r\n", "\n").split("\n"), 1)
        if line.split() == wanted
    ]
    return min(places, key=lambda place: abs(place.line - (frame.line or 0)), default=None)
