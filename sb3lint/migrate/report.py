"""The text that a migration ends with."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from sb3lint.migrate.draft import Note
from sb3lint.migrate.pins import Pin
from sb3lint.migrate.run import Migration
from sb3lint.reports.text import BOLD, counted, paint, visible

Label = Callable[[Path], str]


def render(migration: Migration, label: Label, *, written: bool, color: bool) -> str:
    files = counted(len(migration.rewrites), "file")
    changed = [f"{label(r.after.path)}: {', '.join(r.changes)}" for r in migration.rewrites]
    requirements = migration.requirements
    sections = {
        f"{'Migrated' if written else 'Would migrate'} {files}:": changed,
        "To decide:": _notes((each for each in migration.notes if each.blocking), label),
        "To check:": _notes((each for each in migration.notes if not each.blocking), label),
        f"Requirements {'changed' if written else 'that would change'}:": [
            _pin(each, label) for each in requirements.changed
        ],
        "Requirements to change:": [_pin(each, label) for each in requirements.to_change],
        "Lock files to renew:": [f"{label(p)}: {way}" for p, way in requirements.locks.items()],
    }
    blocks = [] if changed else ["Nothing to migrate.\n"]
    blocks += [
        paint(title, BOLD, color) + "".join(f"\n  {visible(row)}" for row in rows) + "\n"
        for title, rows in sections.items()
        if rows
    ]
    return "\n".join(blocks)


def _notes(notes: Iterable[Note], label: Label) -> list[str]:
    return [
        f"{label(note.path)}{f':cell {note.cell}' if note.cell else ''}:{note.line}: {note.message}"
        for note in notes
    ]


def _pin(pin: Pin, label: Label) -> str:
    change = f"{pin.old} -> {pin.new}" if pin.old else f"add {pin.new}"
    return f"{label(pin.path)}{pin.place}: {change}" if pin.path else change
