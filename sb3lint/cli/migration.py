"""`--migrate`: work out every change, then write all of the files or none."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from sb3lint.cli import console
from sb3lint.cli.invocation import Invocation
from sb3lint.cli.recovery import settle_interrupted_runs
from sb3lint.errors import UsageError
from sb3lint.migrate import report, run
from sb3lint.reports.diff import unified
from sb3lint.reports.report import Report
from sb3lint.sources.document import Document
from sb3lint.sources.journal import replace_files
from sb3lint.sources.writing import Replacement, WriteError

_UNRELATED = ("--fix", "--baseline", "--changed-since", "--output-format", "--output-file")


def migrate(invocation: Invocation) -> int:
    invocation.refuse("--migrate", *_UNRELATED, "--statistics", "--select", "--ignore")
    if invocation.stdin_path:
        raise UsageError("--migrate works on a project's files, not on standard input")
    settle_interrupted_runs(invocation)
    paths = [Path(os.path.abspath(path)) for path in invocation.paths]
    migration = run.migrate(
        _read(invocation),
        lambda document: invocation.configuration.for_file(str(document.path)).settings,
        [path for path in paths if path.is_dir()],
        invocation.configuration.is_excluded,
        update_pins=bool(invocation.flags.update_pins),
    )
    names = Report((), lambda _: None, invocation.base, 0)

    def label(path: Path) -> str:
        return names.relative(str(path))

    preview = bool(invocation.option("diff"))
    if preview:
        color = console.wants_color(invocation.flags.color, sys.stdout)
        diffs = (unified(r.before, r.after, label(r.after.path), color) for r in migration.rewrites)
        console.write_bytes(sys.stdout, "".join(diffs).encode("utf-8", "surrogateescape"))
    else:
        _write(migration, report.render(migration, label, written=True, color=False), paths)
    stream = sys.stderr if preview else sys.stdout
    color = console.wants_color(invocation.flags.color, stream)
    console.write_text(stream, report.render(migration, label, written=not preview, color=color))
    is_open = any(note.blocking for note in migration.notes) or (preview and migration.rewrites)
    return int(bool(is_open) and not invocation.option("exit-zero"))


def _read(invocation: Invocation) -> list[Document]:
    """All of the files: callers that were left out would break when their env is migrated."""
    found = invocation.found
    for warning in found.warnings:
        console.warning(warning)
    if found.errors:
        raise UsageError(f"{found.errors[0]}; nothing was migrated")
    try:
        return [Document(Path(os.path.abspath(path)), path.read_bytes()) for path in found.files]
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}; nothing was migrated") from None


def _write(migration: run.Migration, text: str, named: Sequence[Path]) -> None:
    files = [
        Replacement(r.before.path, r.before.data, r.after.data, r.is_code)
        for r in migration.rewrites
    ]
    try:
        replace_files(files, "migration", text, named)
    except WriteError as error:
        raise UsageError(f"{error}; nothing was migrated") from None
