"""Before anything else, a run sees to the files of an earlier one that was killed while writing."""

from __future__ import annotations

import os
import sys

from sb3lint.cli import console
from sb3lint.cli.invocation import Invocation
from sb3lint.errors import UsageError
from sb3lint.reports.text import visible
from sb3lint.sources.journal_files import JOURNAL, folders_with_journals


def settle_interrupted_runs(invocation: Invocation) -> None:
    if invocation.stdin_path:
        return
    folders = {os.path.dirname(path) for path in invocation.found.files}
    homes = folders_with_journals(folders.union(map(os.path.abspath, invocation.paths)))
    if not homes:
        return
    if invocation.flags.diff:
        for journal in filter(os.path.exists, (home / JOURNAL for home in homes)):
            raise UsageError(
                f"{journal}: a run was interrupted while writing, and --diff writes nothing. "
                "Run sb3lint once without it"
            )
        return

    from sb3lint.sources.journal import recover
    from sb3lint.sources.writing import WriteError

    conflicts: list[str] = []
    for home in homes:
        try:
            recovery = recover(home)
        except WriteError as error:
            raise UsageError(str(error)) from None
        if recovery.message:
            console.warning(recovery.message)
        for line in recovery.report.splitlines():
            console.write_text(sys.stderr, visible(line) + "\n")
        conflicts += recovery.conflicts
    if conflicts:
        for conflict in conflicts[:-1]:
            console.error(conflict)
        raise UsageError(conflicts[-1])
