"""Hiding the findings that are in a baseline, or that an earlier revision had too."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sb3lint.cli.invocation import Invocation
from sb3lint.engine.runner import Result, Runner
from sb3lint.engine.selection import NOT_CHECKED
from sb3lint.findings import Finding
from sb3lint.sources.document import Document

if TYPE_CHECKING:
    from sb3lint.changes.baseline import Baseline

Documents = Callable[[str], Document | None]


@dataclass(frozen=True)
class NotInBaseline:
    """Keeps a rewriter away from accepted findings."""

    baselines: Sequence[tuple[Baseline, frozenset[Path]]]

    def __call__(self, document: Document, findings: list[Finding]) -> list[Finding]:
        for baseline, files in self.baselines:
            if document.path in files:
                new, _ = baseline.unmatched(findings, {str(document.path): document}.get)
                return [findings[index] for index in new]
        return findings


class OnlyNew:
    """Made before the run, so that a damaged baseline or a bad revision stops it at once."""

    def __init__(self, invocation: Invocation) -> None:
        self._invocation = invocation
        self._baselines = _load_baselines(invocation)
        self._revision = None
        if invocation.flags.changed_since is not None:
            from sb3lint.changes.since import Revision

            paths = [invocation.base / name for name in invocation.paths]
            self._revision = Revision.open(invocation.flags.changed_since, paths)

    def keep(self, runner: Runner) -> NotInBaseline | None:
        """A rewriter sees one file, so it is told which findings are accepted in other files."""
        if not self._baselines:
            return None
        result = runner.check(self._invocation.found.files, self._invocation.found.named)
        everything = [*result.findings, *result.unsure]
        return NotInBaseline(
            [
                (each.relocated(everything, runner.document), files)
                for each, files in self._baselines
            ]
        )

    def apply(self, result: Result, runner: Runner) -> None:
        document = runner.document
        everything = [*result.findings, *result.unsure, *result.echoes]
        new = set(map(id, everything))
        selected = partial(self._selected, document)
        for baseline, files in self._baselines:
            covered = [finding for finding in everything if Path(finding.path) in files]
            kept, obsolete = baseline.partition(covered, document, files, selected)
            new -= set(map(id, covered)) - set(map(id, kept))
            result.warnings += [f"obsolete baseline entry: {entry}" for entry in obsolete]
        if self._revision is not None:
            new &= set(map(id, self._revision.introduced(result, runner, self._invocation.found)))
        result.hidden = sum(id(finding) not in new for finding in result.findings)
        result.unsure = [finding for finding in result.unsure if id(finding) in new]
        result.findings = [finding for finding in result.findings if id(finding) in new]

    def _selected(self, document: Documents, path: Path) -> frozenset[str]:
        """The rules that the file was checked for. Unless it was named, its syntax may not be."""
        codes = self._invocation.configuration.for_file(str(path)).codes(str(path))
        text = None if path in self._invocation.found.named else document(str(path))
        return codes - {NOT_CHECKED} if text and not text.is_surely_valid else codes


def _load_baselines(invocation: Invocation) -> list[tuple[Baseline, frozenset[Path]]]:
    """Each with the files that it covers: projects checked together keep their own."""
    covered: dict[Path, list[Path]] = {}
    if invocation.flags.baseline is not None:
        covered[invocation.base / invocation.flags.baseline] = invocation.found.files
    else:
        for file in invocation.found.files:
            profile = invocation.configuration.for_file(str(file))
            if path := invocation.path_option("baseline", profile):
                covered.setdefault(path, []).append(file)
    if not covered:
        return []
    from sb3lint.changes import baseline

    return [(baseline.load(path), frozenset(files)) for path, files in covered.items()]
