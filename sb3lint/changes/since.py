"""`--changed-since`: lint the project as it was, and keep the findings it did not have.

Comparing findings, not changed lines, is what shows a break in a file that nobody touched.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sb3lint.changes import matching, renames
from sb3lint.changes.export import export
from sb3lint.changes.git import Repository
from sb3lint.errors import UsageError
from sb3lint.findings import Finding
from sb3lint.reports.identity import identify
from sb3lint.sources.document import Document

Documents = Callable[[str], Document | None]
Check = Callable[[Sequence[Path]], tuple[list[Finding], Documents]]


@contextmanager
def open_revision(rev: str, paths: Iterable[Path]) -> Iterator[Revision]:
    """The state before the change: the merge base of `rev` and HEAD in the paths' repository."""
    folders = {path if path.is_dir() else path.parent for path in map(Path, paths)} or {Path()}
    repository, *others = sorted(map(Repository.around, folders), key=lambda found: found.top)
    for other in others:
        if not other.top.is_relative_to(repository.top):
            raise UsageError(
                f"--changed-since: {repository.top} and {other.top} are separate repositories: "
                "check one at a time"
            )
    commit = repository.fork_point(rev)
    with tempfile.TemporaryDirectory(prefix="sb3lint-") as scratch:
        yield Revision(repository, commit, Path(scratch).resolve())


@dataclass(frozen=True)
class Revision:
    repository: Repository
    commit: str
    scratch: Path

    def introduced(
        self, findings: Sequence[Finding], document: Documents, check: Check
    ) -> list[Finding]:
        """The findings that the old tree lacks. `check` lints the given files of that tree."""
        if not findings:
            return []
        top = self.repository.top
        files = {path: self._locate(Path(path)) for path in {item.path for item in findings}}
        # The folder keeps its name, which may be that of the package it holds.
        old_top = Path(tempfile.mkdtemp(dir=self.scratch), top.name)
        try:
            export(self.repository, self.commit, old_top, set(files.values()))
            before = _earlier_files(top, old_top, set(files.values()))
        except OSError as error:
            raise UsageError(f"--changed-since: cannot copy the old files: {error}") from error
        if not before:
            return list(findings)

        try:
            earlier, old_document = check(sorted(set(before.values())))
        except UsageError as error:
            cause = str(error).replace(f"{old_top}{os.sep}", "")
            raise UsageError(f"--changed-since: at commit {self.commit[:12]}, {cause}") from error
        new, _ = matching.unmatched(
            [_key(before.get(files[item.path], item.path), item, document) for item in findings],
            [_key(item.path, item, old_document) for item in earlier],
        )
        return [findings[index] for index in new]

    def _locate(self, path: Path) -> Path:
        """The file as the repository names it, whatever links it was reached through."""
        real = path.resolve()
        inside = real.is_relative_to(self.repository.top)
        return real if inside else path.parent.resolve() / path.name


def _earlier_files(top: Path, old_top: Path, files: Collection[Path]) -> dict[Path, Path]:
    """Each file's counterpart in the old tree, if it has one."""
    same = {file: old_top / file.relative_to(top) for file in files if file.is_relative_to(top)}
    kept = {file: old for file, old in same.items() if old.is_file()}
    added = {file: file.read_bytes() for file in same.keys() - kept.keys() if file.is_file()}
    suffixes = {file.suffix for file in added}
    deleted = {
        old: old.read_bytes()
        for folder, _, names in os.walk(old_top)
        for old in (Path(folder, name) for name in names)
        if old.suffix in suffixes
        and not old.is_symlink()
        and not (top / old.relative_to(old_top)).exists()
    }
    return kept | renames.detect(added, deleted)


def _key(path: Path | str, finding: Finding, document: Documents) -> matching.Key:
    identity = identify(finding, document)
    above = below = ""
    if text := document(finding.path):
        span = finding.span
        above = text.line(span.cell, span.line - 1) if span.line > 1 else ""
        below = text.line(span.cell, span.end_line + 1)
    return matching.key(str(path), finding.code, identity.tokens, identity.scope, above, below)
