"""`--changed-since`: lint the project as it was, and keep the findings it did not have.

Comparing findings, not changed lines, is what shows a break in a file that nobody touched.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sb3lint.changes import matching
from sb3lint.changes.earlier import Earlier, reconstruct
from sb3lint.changes.git import Repository
from sb3lint.engine.runner import Result, Runner
from sb3lint.errors import UsageError
from sb3lint.findings import Finding
from sb3lint.reports.identity import identify
from sb3lint.sources.discovery import Discovered
from sb3lint.sources.document import Document
from sb3lint.sources.git import GitError


@dataclass(frozen=True)
class Revision:
    """The state before the change. While a merge is concluded, each of its sides is one."""

    repository: Repository
    commits: Sequence[str]

    @classmethod
    def open(cls, revision: str, paths: Iterable[Path]) -> Revision:
        folders = {path if path.is_dir() else path.parent for path in paths}
        with _as_usage_error():
            repository, *others = sorted(map(Repository.around, folders), key=lambda r: r.top)
            for other in others:
                if not other.top.is_relative_to(repository.top):
                    raise GitError(
                        f"{repository.top} and {other.top} are separate repositories: "
                        "check one at a time"
                    )
            return cls(repository, repository.starts(revision))

    def introduced(self, result: Result, runner: Runner, found: Discovered) -> list[Finding]:
        """Those of the result's findings, sure or not, that no earlier state has.

        Under a hook, untracked files are no part of the change: their findings leave the result.
        """
        new = [*result.findings, *result.unsure]
        is_hook = self.repository.is_in_hook or os.environ.get("PRE_COMMIT") == "1"
        for commit in self.commits:
            if not new:
                break
            with _as_usage_error():
                named = found.named if is_hook else None
                earlier = reconstruct(self.repository, commit, found.files, named)
            result.warnings += earlier.warnings
            if is_hook:
                outside = set(map(str, earlier.untracked - found.named))
                result.findings = [each for each in result.findings if _is_inside(each, outside)]
                result.unsure = [each for each in result.unsure if _is_inside(each, outside)]
            lacking = set(map(id, _lacking(earlier, result, runner, found)))
            new = [finding for finding in new if id(finding) in lacking]
        return new


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except (GitError, OSError) as error:
        raise UsageError(f"--changed-since: {error}") from error


def _is_inside(finding: Finding, outside: Collection[str]) -> bool:
    only_from_outside = finding._twins and all(twin.path in outside for twin in finding._twins)
    return finding.path not in outside and not only_from_outside


def _lacking(earlier: Earlier, today: Result, runner: Runner, found: Discovered) -> list[Finding]:
    edited = set(map(str, (*earlier.overlay, *runner.unsaved)))
    if not edited:
        return []
    then = {file: earlier.moved.get(file, file) for file in found.files}
    files = [old for old in then.values() if earlier.overlay.get(old, b"") is not None]
    old_runner = runner.earlier(earlier.overlay, earlier.moved)
    old = old_runner.check(files, [then[file] for file in found.named])
    moved = {str(new): str(old) for new, old in earlier.moved.items()}

    def compare(findings: list[Finding], known: list[Finding]) -> list[Finding]:
        # Most files and their findings are as they were, and need not be read to see that.
        same = {matching.place(each) for each in known if each.path not in edited}
        same.intersection_update(map(matching.place, findings))
        findings = [each for each in findings if matching.place(each) not in same]
        if not findings:
            return []
        places = matching.places([each for each in known if matching.place(each) not in same])
        keys = [_key(each.path, each, old_runner.document) for each in places]
        new, _ = matching.unmatched_findings(
            findings,
            lambda each: _key(moved.get(each.path, each.path), each, runner.document),
            keys,
        )
        return [findings[index] for index in new]

    # A finding that the change made sure was never shown before.
    return compare(today.findings, old.findings) + compare(today.unsure, old.findings + old.unsure)


def _key(path: str, finding: Finding, document: Callable[[str], Document | None]) -> matching.Key:
    identity = identify(finding, document)
    above = below = ""
    if text := document(finding.path):
        span = finding.span
        above = text.line(span.cell, span.line - 1) if span.line > 1 else ""
        below = text.line(span.cell, span.end_line + 1)
    return matching.key(path, finding.code, identity.tokens, identity.scope, above, below)
