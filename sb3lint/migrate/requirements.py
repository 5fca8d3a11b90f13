"""Lists the changes to a project's requirements and, with `--update-pins`, makes them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sb3lint.findings import Edit
from sb3lint.migrate import locks, pin_edits, pins
from sb3lint.migrate.pins import Declared, Pin
from sb3lint.migrate.survey import View, packages
from sb3lint.project.text import decode
from sb3lint.project.workspace import Workspace
from sb3lint.sources.decoding import decode_text
from sb3lint.sources.document import Document, EditError
from sb3lint.sources.text import Splice

Edits = Callable[[str, bool], Iterable[Splice]]
"""Given a text and whether it is a notebook's cell, whose requirements stand in shell commands."""

_LISTS = (".txt", ".in", ".yml", ".yaml")


@dataclass
class Requirements:
    to_change: list[Pin] = field(default_factory=list)
    changed: list[Pin] = field(default_factory=list)
    locks: dict[Path, str] = field(default_factory=dict)
    """What to do about each."""
    files: dict[Path, tuple[bytes, bytes]] = field(default_factory=dict)
    """The content of each edited file, before and after."""


def review(view: View, *, update: bool) -> Requirements:
    draft, result = view.draft, Requirements()
    documents = list(draft.documents.values())
    by_reader = {each: pins.declared_for(view.workspace, each) for each in documents}
    declared = list({(d.path, d.declaration): d for e in by_reader.values() for d in e}.values())
    contents = {each.path: view.workspace.disk.read(str(each.path)) or b"" for each in declared}
    renewals = {path: locks.renewal(path, data) for path, data in contents.items()}
    editor = _Editor(view)

    for each in (each for each in declared if each.is_outdated):
        is_editable = update and not renewals[each.path]
        if is_editable and not each.declaration.is_fork and editor.update(each):
            result.changed.append(each.pin)
            continue
        result.to_change.append(each.pin)
        if is_editable:
            why = (
                "it is a fork or a local copy"
                if each.declaration.is_fork
                else "its form is unusual"
            )
            draft.add(each.pin.note(f"Change `{each.pin.old}` by hand: {why}", blocking=True))

    # An earlier run may have migrated the code, and left the requirements.
    users = [each for each in documents if update or each is not draft.originals[each.path]]
    for library, user in sorted(pins.missing({e: packages(e) for e in users}, declared).items()):
        if any(_mentions(data, library) for data in (*contents.values(), *editor.lists(user))):
            continue
        anchors = [each for each in by_reader[user] if not renewals[each.path]]
        path = editor.add(library, user, anchors) if update else None
        pin = Pin(library + pins.least(library), path=path)
        (result.changed if path else result.to_change).append(pin)

    if result.to_change or result.changed:
        result.locks = {path: renewal for path, renewal in renewals.items() if renewal}
        for note in pins.obstacles([each for each in declared if not renewals[each.path]]):
            draft.add(note)
    result.to_change = list(dict.fromkeys(result.to_change))
    result.files = editor.files
    return result


def _mentions(data: bytes, library: str) -> bool:
    """No reader looks out for `ale-py`, which two extras bring too."""
    pattern = r"^[^#\n]*(?:\bale[-_]py[^.\w]|gym\w*\[[^]]*\batari\b|baselines3\[[^]]*\bextra)"
    code = re.sub(r"\bimport ale_py", "", decode(data)) + "\n"
    return library == "ale-py" and re.search(pattern, code, re.MULTILINE) is not None


class _Editor:
    """Keeps an edit only if the readers of dependency files then see what it was meant to do."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.files: dict[Path, tuple[bytes, bytes]] = {}

    def update(self, old: Declared) -> bool:
        library, root = old.declaration.library, self._view.project(old.reader).root
        before = self._declared(old.path, old.reader)
        if not old.path.is_relative_to(root):
            return False
        if not _count(before, old):
            return True

        def is_replaced(after: list[Declared]) -> bool:
            is_newer = _count(after, old) < _count(before, old) and _outdated(after) < _outdated(
                before
            )
            return is_newer and _names(after) == _names(before)

        def is_deleted(after: list[Declared]) -> bool:
            return len(before) - len(after) == _count(before, old) - _count(after, old) > 0

        attempts = [(partial(pin_edits.replacements, library), is_replaced)]
        twins = [each for each in before if each.library == old.library and not each.is_outdated]
        if any(each.declaration.marker in ("", old.declaration.marker) for each in twins):
            # In a file with groups, the twin may be in another: there this is the last resort.
            at = 0 if old.path.suffix in _LISTS else 1
            attempts.insert(at, (partial(pin_edits.deletions, library), is_deleted))
        # It may stand twice, in two groups.
        return any(self._try(old.path, old.reader, *each) for each in attempts) and self.update(old)

    def add(self, library: str, user: Document, anchors: list[Declared]) -> Path | None:
        """Beside an RL library that `user` is known to get; failing that, in requirements.txt."""
        usable = [each for each in anchors if pins.least(each.library)]
        usable = [each for each in usable if not re.search("constraint", each.path.name)]
        for anchor in sorted(usable, key=lambda each: each.declaration.is_own):
            if self._add_beside(anchor, library):
                return anchor.path
        path = self._view.project(user).root / "requirements.txt"
        data = self._read(path)
        is_list = data is not None and not re.search(r"(?m)^dependencies:", decode(data))
        if not is_list or locks.renewal(path, data or b""):
            return None
        is_added = self._try(path, user, partial(pin_edits.endings, library), lambda _: True)
        return path if is_added else None

    def lists(self, user: Document) -> list[bytes]:
        return [self._read(self._view.project(user).root / "requirements.txt") or b""]

    def _add_beside(self, anchor: Declared, library: str) -> bool:
        # The readers know only some libraries, so the place is tried out with one that they know.
        probe = "sb3-contrib"
        before = _names(self._declared(anchor.path, anchor.reader))
        tried, real = (
            self._edited(anchor.path, partial(pin_edits.additions, anchor.library, name))
            for name in (probe, library)
        )
        for trial, data in zip(tried, real, strict=False):
            after = _names(self._declared(anchor.path, anchor.reader, trial))
            if after.count(probe) > before.count(probe) and set(after) == {*before, probe}:
                self._keep(anchor.path, data)
                return True
        return False

    def _try(
        self,
        path: Path,
        reader: Document,
        edits: Edits,
        is_right: Callable[[list[Declared]], bool],
    ) -> bool:
        for data in self._edited(path, edits):
            if is_right(self._declared(path, reader, data)):
                self._keep(path, data)
                return True
        return False

    def _edited(self, path: Path, edits: Edits) -> Iterator[bytes]:
        data = self._read(path) or b""
        if path not in self._view.draft.documents and path.suffix != ".py":
            decoded = decode_text(data)
            for splice in edits(decoded.text, False):
                with suppress(EditError):
                    yield decoded.edited([splice])
            return
        document = Document(path, data)
        for block in document.blocks.values():
            for start, end, text in edits(block.value, document.is_notebook):
                with suppress(EditError):
                    edited = document.edited([Edit(block.span(start, end), text)])
                    if not document.is_broken_by(Document(path, edited)):
                        yield edited

    def _declared(self, path: Path, reader: Document, data: bytes | None = None) -> list[Declared]:
        """What this file declares, as it stands or with that content."""
        overlay = {Path(name): each for name, each in self._view.workspace.disk.overlay.items()}
        overlay |= {each: after for each, (_, after) in self.files.items()}
        overlay |= {path: data} if data is not None else {}
        current = Document(reader.path, overlay[reader.path] or b"")
        found = pins.declared_for(Workspace(overlay), current)
        return [each for each in found if each.path == path]

    def _read(self, path: Path) -> bytes | None:
        return (
            self.files[path][1] if path in self.files else self._view.workspace.disk.read(str(path))
        )

    def _keep(self, path: Path, data: bytes) -> None:
        self.files[path] = (
            self.files[path][0] if path in self.files else self._read(path) or b"",
            data,
        )


def _count(declared: list[Declared], old: Declared) -> int:
    return sum(each.pin.old == old.pin.old for each in declared)


def _outdated(declared: list[Declared]) -> int:
    return sum(each.is_outdated for each in declared)


def _names(declared: list[Declared]) -> list[str]:
    return sorted(each.library for each in declared)
