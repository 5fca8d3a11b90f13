"""Replaces several files together or not at all, even if the process is killed.

A journal names the files. Then each gets two copies beside it, of its new content and of its old.
Only then are the new ones renamed into place, so that finishing and undoing both take nothing but
renames. What is on disk tells how far a killed run got, and what has been edited since.
"""

from __future__ import annotations

import json
import os
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from sb3lint.sources.journal_files import JOURNAL, LOCK
from sb3lint.sources.writing import Replacement, WriteError, explained, replace_file, signals_held

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Recovery:
    """What became of a run that was killed. The messages are one line each."""

    message: str = ""
    report: str = ""
    """What that run would have printed, if it has now been finished."""
    conflicts: Sequence[str] = ()


@dataclass(frozen=True)
class _Entry:
    path: Path
    name: str
    """Of the two copies."""
    before: str
    after: str

    @property
    def target(self) -> Path:
        return Path(os.path.realpath(self.path))

    @property
    def new(self) -> Path:
        return self.target.with_name(f".sb3lint-{self.name}.new")

    @property
    def old(self) -> Path:
        return self.target.with_name(f".sb3lint-{self.name}.old")

    def can_become(self, *, new: bool) -> bool:
        """Without losing an edit. An edited file can only stay on the side that it is on."""
        content = _digest_of(self.path)
        if content in (self.before, self.after):
            return content == self._wanted(new)[1] or self._is_due(new)
        if self.new.exists():
            return not new
        return new or not self.old.exists()

    def become(self, *, new: bool) -> None:
        if self._is_due(new):
            os.replace(self._wanted(new)[0], self.target)

    def drop_copies(self) -> None:
        # In this order: an old copy without a new one means that the file was replaced.
        self.old.unlink(missing_ok=True)
        self.new.unlink(missing_ok=True)

    def _wanted(self, new: bool) -> tuple[Path, str]:
        return (self.new, self.after) if new else (self.old, self.before)

    def _is_due(self, new: bool) -> bool:
        copy, digest = self._wanted(new)
        return _digest_of(self.path) == self._wanted(not new)[1] and _digest_of(copy) == digest


def replace_files(
    replacements: Sequence[Replacement], action: str, report: str = "", named: Sequence[Path] = ()
) -> None:
    """Raises `WriteError`. After that, as after a signal to stop, every file is as it was.

    `action` names the work in messages, and `report` is printed if a later run has to finish it.
    A later run finds the journal from any of the files, or from a `named` path.
    """
    replacements = [each for each in replacements if each.new != each.old]
    if len(replacements) < 2:
        for each in replacements:
            replace_file(*each)
        return
    for each in replacements:
        each.check()
    token = secrets.token_hex(4)
    entries = [
        _Entry(each.path, f"{token}-{number}", _digest(each.old), _digest(each.new))
        for number, each in enumerate(replacements)
    ]
    homes = _by_home(entries, named)
    with signals_held() as stopped, ExitStack() as locks:
        for home in sorted(homes):
            locks.enter_context(_locked(home))
            if os.path.lexists(home / JOURNAL):
                raise WriteError(f"{home / JOURNAL}: another run was interrupted; run this again")
        try:
            for home, own in homes.items():
                _write_journal(home, own, action, report)
            for each, entry in zip(replacements, entries, strict=True):
                each.stage(entry.new, each.new)
                each.stage(entry.old, each.old)
            for each, entry in zip(replacements, entries, strict=True):
                each.install(entry.new)
                if stopped:
                    raise WriteError("stopped by a signal")
        except BaseException:
            # If even this fails, the journal stays for the next run.
            with suppress(OSError):
                for entry in entries:
                    entry.become(new=False)
                _close(homes)
            raise
        with suppress(OSError):
            _close(homes)


def recover(home: Path) -> Recovery:
    """Undo the run that left a journal here; finish it if undoing would lose an edit.

    Waits for a run that is still writing. Raises `WriteError`.
    """
    journal = home / JOURNAL
    with signals_held(), _locked(home), explained(journal):
        if not journal.exists() or not journal.stat().st_size:
            journal.unlink(missing_ok=True)
            return Recovery()
        action, report, entries = _read_journal(home)
        is_undone = all(entry.can_become(new=False) for entry in entries)
        stuck = [] if is_undone else [each for each in entries if not each.can_become(new=True)]
        for entry in entries:
            entry.become(new=not is_undone)
        if waiting := [each for each in stuck if each.new.exists()]:
            return Recovery(conflicts=[_conflict(each, action) for each in waiting])
        _close({home: entries})
    if is_undone:
        return Recovery(f"an interrupted {action} was undone")
    # A user who has merged a conflict by hand, and deleted its copy, has dealt with that file.
    missed = [str(each.path) for each in stuck if _digest_of(each.path) == each.before]
    if missed:
        names = ", ".join(missed)
        return Recovery(conflicts=[f"an interrupted {action} was finished, except in {names}"])
    return Recovery(f"an interrupted {action} was finished, keeping your later edits", report)


def _conflict(entry: _Entry, action: str) -> str:
    return (
        f"{entry.path}: edited after an interrupted {action} that had not reached it. Carry over "
        f"the changes in {entry.new} by hand, then delete that file"
    )


def _by_home(entries: Sequence[_Entry], named: Sequence[Path]) -> dict[Path, list[_Entry]]:
    """A journal goes in the folder that holds all the files, or as near to it as it can."""
    try:
        common = Path(os.path.commonpath([*named, *(entry.path.parent for entry in entries)]))
    except ValueError:  # on different Windows drives
        common = Path()
    homes: dict[Path, list[_Entry]] = {}
    for entry in entries:
        usable = (
            folder
            for folder in reversed(entry.path.parents[:-1])
            if len(folder.parts) >= len(common.parts) and os.access(folder, os.W_OK)
        )
        homes.setdefault(next(usable, entry.path.parent), []).append(entry)
    return homes


@contextmanager
def _locked(home: Path) -> Iterator[None]:
    lock = FileLock(home / LOCK, timeout=_PATIENCE_SECONDS)
    with explained(home / LOCK):
        try:
            lock.acquire()
        except Timeout:
            raise WriteError(f"{home}: another sb3lint is still writing here") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows refuses, but there the release removes it
            (home / LOCK).unlink()
        lock.release()


def _write_journal(home: Path, entries: Sequence[_Entry], action: str, report: str) -> None:
    files = [[e.path.relative_to(home).as_posix(), e.name, e.before, e.after] for e in entries]
    with explained(home / JOURNAL), open(home / JOURNAL, "xb") as stream:
        stream.write(json.dumps({"action": action, "report": report, "files": files}).encode())
        stream.flush()
        os.fsync(stream.fileno())


def _read_journal(home: Path) -> tuple[str, str, list[_Entry]]:
    journal = home / JOURNAL
    try:
        data = json.loads(journal.read_bytes())
        entries = [_Entry(home / path, *rest) for path, *rest in data["files"]]
        for entry in entries:
            is_inside = entry.path.is_relative_to(home) and ".." not in entry.path.parts
            if not (is_inside and re.fullmatch(r"[0-9a-f]+-\d+", entry.name)):
                raise ValueError
        return str(data["action"]), str(data["report"]), entries
    except (ValueError, TypeError, KeyError, RecursionError):
        raise WriteError(
            f"{journal} is damaged. A run was interrupted, and may have rewritten only some of "
            "its files: check them, then delete it"
        ) from None


def _close(homes: dict[Path, list[_Entry]]) -> None:
    for home, entries in homes.items():
        for entry in entries:
            entry.drop_copies()
        (home / JOURNAL).unlink(missing_ok=True)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def _digest_of(path: Path) -> str | None:
    return _digest(path.read_bytes()) if path.is_file() else None
