"""Where a run's report goes, and in what form."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from pathlib import Path

from sb3lint import reports
from sb3lint.cli import console
from sb3lint.cli.invocation import Invocation
from sb3lint.engine.runner import Result
from sb3lint.errors import UsageError
from sb3lint.reports.report import Report
from sb3lint.sources.discovery import SUFFIXES
from sb3lint.sources.document import Document

FORMATS_FOR_PEOPLE = ("full", "concise")


class Output:
    """With `source_on_stdout`, standard output is taken, and the report goes to standard error."""

    def __init__(self, invocation: Invocation, *, source_on_stdout: bool = False) -> None:
        self._invocation = invocation
        self._format = invocation.output_format
        self._stream = sys.stderr if source_on_stdout else sys.stdout
        self._file: str | None = invocation.flags.output_file
        if self._file == "-":
            self._file = None
        if self._file is not None:
            is_named = os.path.abspath(self._file) in map(os.path.abspath, invocation.paths)
            if (is_named or self._file.endswith(SUFFIXES)) and os.path.isfile(self._file):
                raise UsageError(f"--output-file would overwrite the source file {self._file}")
            if not self._file or os.path.isdir(self._file):
                raise UsageError(f"--output-file needs the name of a file, not `{self._file}`")
        stream = None if self._file else self._stream
        self.color = console.wants_color(invocation.flags.color, stream)

    def report(self, result: Result, document: Callable[[str], Document | None]) -> None:
        invocation = self._invocation
        for_people = self._format in FORMATS_FOR_PEOPLE
        report = Report(
            result.findings,
            document,
            invocation.base,
            files=len(invocation.found.files),
            fixed=result.settled,
            unknown_receivers=result.unknown_receivers,
            unsafe_fixes=bool(invocation.option("unsafe-fixes")),
            color=self.color and for_people,
            hidden=result.hidden,
            unsure=result.unsure,
            bounds_hit=result.bounds_hit,
        )
        if invocation.flags.statistics:
            from sb3lint.reports import statistics

            if for_people:
                self.write(statistics.render(report))
                return
            console.write_text(sys.stderr, statistics.render(report))
        text = reports.render(self._format, report)
        self.write(text if for_people else text.encode("utf-8", "backslashreplace"))

    def diff(self, result: Result) -> None:
        from sb3lint.reports.diff import unified

        names = Report((), lambda _: None, self._invocation.base, 0)
        text = "".join(
            unified(
                Document(Path(change.path), change.before),
                Document(Path(change.path), change.after),
                names.relative(change.path),
                self.color,
            )
            for change in result.changes
        )
        self.write(text if self.color else text.encode("utf-8", "surrogateescape"))

    def write(self, content: str | bytes) -> None:
        if self._file is not None:
            data = (
                content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
            )
            try:
                Path(self._file).parent.mkdir(parents=True, exist_ok=True)
                Path(self._file).write_bytes(data)
            except OSError as error:
                raise UsageError(f"cannot write {self._file}: {error.strerror}") from None
        elif isinstance(content, str):
            console.write_text(self._stream, content)
        else:
            console.write_bytes(self._stream, content)
