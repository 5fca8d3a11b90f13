"""The project as it is being rewritten, in memory, with what there is to tell about it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import libcst as cst

from sb3lint.findings import Edit, Span
from sb3lint.fixes.apply import with_edits
from sb3lint.fixes.editor import Editor, NoFix
from sb3lint.sources.document import Document


@dataclass(frozen=True, order=True)
class Note:
    """Something for a person to look at. The line is that of the migrated file."""

    path: Path
    cell: int
    """0 in a script."""
    line: int
    message: str
    blocking: bool
    """The code will not work until someone decides; otherwise a choice was made for them."""


@dataclass(frozen=True)
class _Change:
    title: str
    span: Span
    edits: Sequence[Edit]


class Draft:
    """Changes are collected against the present documents, and made together by `commit`."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.originals = {document.path: document for document in documents}
        self.documents = dict(self.originals)
        self.made: dict[Path, Counter[str]] = defaultdict(Counter)
        self._pending: dict[Path, list[_Change]] = defaultdict(list)
        self._notes: list[tuple[Document, Span, str, bool]] = []
        self._placed: set[Note] = set()

    def owns(self, document: Document) -> bool:
        return self.documents.get(document.path) is document

    @contextmanager
    def change(self, document: Document, node: cst.CSTNode, title: str) -> Iterator[Editor]:
        """One change, made whole or not at all. One that cannot be made goes in the report."""
        editor = Editor(document)
        try:
            yield editor
        except NoFix:
            self._refuse(document, document.span(node), title)
        else:
            self.propose(document, document.span(node), title, editor.edits)

    def propose(self, document: Document, span: Span, title: str, edits: Sequence[Edit]) -> None:
        if edits and self.owns(document):
            self._pending[document.path].append(_Change(title, span, edits))
        elif edits:
            self.decide(document, span, f"This file needs migrating too ({title}): name it as well")

    def decide(self, document: Document, at: cst.CSTNode | Span, message: str) -> None:
        self._notes.append((document, _span(document, at), message, True))

    def tell(self, document: Document, at: cst.CSTNode | Span, message: str) -> None:
        if self.owns(document):
            self._notes.append((document, _span(document, at), message, False))

    def add(self, note: Note) -> None:
        """About a file that holds no code."""
        self._placed.add(note)

    def commit(self, *, will_retry: bool = False) -> bool:
        """Make the pending changes, and say whether any file changed."""
        pending, self._pending = self._pending, defaultdict(list)
        changed = False
        for path, changes in pending.items():
            document = self.documents[path]
            accepted, edited = _apply(document, changes)
            self.made[path].update(change.title for change in accepted)
            for change in changes:
                if change not in accepted and not will_retry:
                    self._refuse(document, change.span, change.title)
            if edited.data != document.data:
                self.documents[path] = edited
                changed = True
        return changed

    def notes(self) -> list[Note]:
        found = set(self._placed)
        for document, span, message, blocking in self._notes:
            final = self.documents.get(document.path, document)
            line = _moved(document, final, span)
            found.add(Note(document.path, span.cell or 0, line, message, blocking))
        return sorted(found)

    def _refuse(self, document: Document, span: Span, title: str) -> None:
        self.decide(document, span, f"Port this by hand; its shape defeats the rewrite ({title})")


def _span(document: Document, at: cst.CSTNode | Span) -> Span:
    return at if isinstance(at, Span) else document.span(at)


def _apply(document: Document, changes: Sequence[_Change]) -> tuple[list[_Change], Document]:
    apart: list[_Change] = []
    for change in changes:
        taken = [edit for other in apart for edit in other.edits]
        if not any(_overlap(a.span, b.span) for a in change.edits for b in taken if a != b):
            apart.append(change)
    if edited := _edited(document, apart):
        return apart, edited
    sound: list[_Change] = []
    for change in apart:
        if _edited(document, [*sound, change]):
            sound.append(change)
    return sound, _edited(document, sound) or document


def _overlap(a: Span, b: Span) -> bool:
    return a.start < b.end and b.start < a.end


def _edited(document: Document, changes: Sequence[_Change]) -> Document | None:
    return with_edits(document, [change.edits for change in changes])


def _moved(before: Document, after: Document, span: Span) -> int:
    """Where a line of an earlier text has ended up."""
    if before is after or span.cell not in before.blocks:
        return span.line
    old, new = (each.blocks[span.cell].value.split("\n") for each in (before, after))
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if start < span.line <= end:
            if end - start == new_end - new_start:
                return new_start + span.line - start
            wanted = old[span.line - 1]
            return 1 + max(
                range(new_start, new_end),
                key=lambda index: SequenceMatcher(None, wanted, new[index]).ratio(),
                default=min(new_start, len(new) - 1),
            )
    return span.line
