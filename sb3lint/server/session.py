"""The engine, kept warm between edits. It gives each open file what `sb3lint FILE` would."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from sb3lint import checker
from sb3lint.changes import baseline
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.rewriters import ApplyFixes
from sb3lint.engine.runner import Result, Runner
from sb3lint.findings import Finding, Span
from sb3lint.project.settings import Settings
from sb3lint.server.buffers import Source
from sb3lint.sources.discovery import is_force_excluded
from sb3lint.sources.document import Document


class Session:
    """For one thread. `progress` is called after each analysis, and may raise to end a check."""

    def __init__(
        self, overrides: Settings, base: Path, baseline: Path | None, progress: Callable[[], None]
    ) -> None:
        self._configuration = Configuration(overrides, base)
        self._baseline = baseline
        self._runner = Runner(
            self._configuration, progress=lambda done, total: progress() if done < total else None
        )
        self._open: dict[str, Source] = {}

    def look(self, sources: Sequence[Source]) -> None:
        """From now on, see these buffers over what is on disk now."""
        self._open = {str(source.path): source for source in sources}
        overlay = {source.path: source.data for source in sources}
        earlier = self._configuration
        self._configuration = Configuration(earlier.overrides, earlier.base, overlay=overlay)
        self._runner.refresh(self._configuration, overlay)

    def source(self, path: str) -> Source | None:
        return self._open.get(path)

    def document(self, path: str) -> Document | None:
        return self._runner.document(path)

    def check(self, source: Source) -> Result:
        """Raises `UsageError` for a wrong setting, as the methods below do."""
        if not self._is_checked(source):
            return Result()
        result = self._runner.check([source.path])
        if document := self.document(str(source.path)):
            new = self._not_in_baseline(document, [*result.findings, *result.unsure])
            result.findings = [finding for finding in result.findings if finding in new]
        return result

    def fixed(self, source: Source) -> bytes | None:
        """The file after all its safe fixes, which later calls see too; None if it has none."""
        if not self._is_checked(source):
            return None
        fixer = ApplyFixes(False, self._not_in_baseline)
        result = self._runner.rewrite([source.path], (), fixer, fixer.concerns, write=False)
        return result.changes[0].after if result.changes else None

    def reveal(self, source: Source, point: Span) -> tuple[Span, str] | None:
        document = self.document(str(source.path))
        if document is None or not source.is_code:
            return None
        settings = self._configuration.for_file(str(source.path)).settings
        return checker.reveal_at(document, self._runner.project(document, settings), point)

    def _is_checked(self, source: Source) -> bool:
        return source.is_code and not is_force_excluded(
            source.path, self._configuration.is_excluded
        )

    def _not_in_baseline(self, document: Document, findings: list[Finding]) -> list[Finding]:
        config = self._configuration.for_file(str(document.path)).config
        path = self._baseline
        if path is None and config.path and "baseline" in config.options:
            path = Path(config.path).parent / config.options["baseline"]
        if path is None or not findings:
            return findings
        new, _ = baseline.load(path).unmatched(findings, partial(self._either, document))
        return [findings[index] for index in new]

    def _either(self, current: Document, path: str) -> Document | None:
        return current if path == str(current.path) else self.document(path)
