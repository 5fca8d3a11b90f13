"""Checking and rewriting a set of files."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sb3lint.engine.cache import Cache, ProjectCache
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.gate import Gate
from sb3lint.engine.schedule import run_tasks
from sb3lint.engine.selection import UNUSED_NOQA
from sb3lint.engine.tasks import Change, Outcome, Rewriter, Task
from sb3lint.findings import Finding
from sb3lint.project.workspace import Workspace
from sb3lint.sources.document import Document

# Each round follows a fix from one file into the next; real chains are two or three long.
_MAX_ROUNDS = 20


@dataclass
class Result:
    """`findings` are sorted, and refer to the contents after `changes`."""

    findings: list[Finding] = field(default_factory=list)
    unknown_receivers: int = 0
    hidden: int = 0
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    @property
    def settled(self) -> int:
        return sum(change.settled for change in self.changes)

    def add(self, outcome: Outcome) -> None:
        self.findings += outcome.findings
        self.unknown_receivers += outcome.unknown_receivers
        self.warnings += outcome.warnings
        if outcome.error:
            self.errors.append(outcome.error)

    def sort(self) -> Result:
        self.findings.sort(key=lambda finding: finding.order)
        self.warnings = sorted(set(self.warnings))
        self.errors = sorted(set(self.errors))
        return self


class Runner:
    """With `jobs` None, the work decides; `progress` gets the files done, and the total."""

    def __init__(
        self,
        configuration: Configuration,
        *,
        cache_folder: str | None = None,
        jobs: int | None = 1,
        overlay: Mapping[Path, bytes | None] | None = None,
        isolated: bool = False,
        use_gate: bool = True,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._configuration = configuration
        self._cache = Cache(cache_folder)
        self._jobs = jobs
        self._overlay = dict(overlay or {})
        self._isolated = isolated
        self._use_gate = use_gate
        self._progress = progress
        self._look_again()

    def check(self, files: Sequence[Path], named: Collection[Path] = ()) -> Result:
        """The syntax of a `named` file is checked even if it has nothing to do with RL."""
        try:
            return self._check(files, named)[0]
        finally:
            self._cache.save()

    def rewrite(
        self,
        files: Sequence[Path],
        named: Collection[Path],
        rewriter: Rewriter,
        concerns: Callable[[Finding], bool],
        *,
        write: bool,
    ) -> Result:
        """Rewrite the files whose findings it `concerns`, until that changes nothing more.

        All files of a round see the others as they were before it, so their order does not matter.
        """
        changes: dict[str, Change] = {}
        errors: list[str] = []
        tried: set[tuple[str, bytes]] = set()
        frozen: set[str] = set()
        result, tasks = self._check(files, named)
        for _ in range(_MAX_ROUNDS):
            paths = {finding.path for finding in result.findings if concerns(finding)} - frozen
            todo = [replace(task, rewriter=rewriter) for task in tasks if task.path in paths]
            changed = False
            for outcome in list(self._run(todo)):
                change, error = outcome.change, outcome.error
                if change and (change.path, change.after) not in tried:
                    tried.add((change.path, change.before))
                    error = self._apply(change, write)
                    if error is None:
                        changed = True
                        changes[change.path] = _joined(changes.get(change.path), change)
                if error:
                    errors.append(error)
                    frozen.add(outcome.path)
            if not changed and not errors:
                break
            self._look_again()
            result, tasks = self._check(files, named)
            if not changed:
                break
        self._cache.save()
        result.errors += errors
        result.changes = [changes[path] for path in sorted(changes)]
        return result.sort()

    def document(self, path: str) -> Document | None:
        """The content that the latest findings refer to."""
        try:
            return self._workspace.load(path)[0]
        except (OSError, ValueError):
            return None

    def _look_again(self) -> None:
        self._workspace = Workspace(self._overlay, isolated=self._isolated)
        self._workspace.disk.stamps = self._cache.stamps

    def _check(self, files: Sequence[Path], named: Collection[Path]) -> tuple[Result, list[Task]]:
        result = Result()
        tasks: list[Task] = []
        missed: dict[str, tuple[Task, ProjectCache]] = {}
        gate = Gate(self._workspace, self._cache.scans)
        named_paths = set(map(str, named))
        for root, paths in self._by_project(files).items():
            cache = self._cache.open(root, self._workspace)
            for path in paths:
                if task := self._task(path, gate, path in named_paths):
                    tasks.append(task)
                    if outcome := cache.get(task):
                        result.add(outcome)
                    else:
                        missed[path] = (task, cache)
        for outcome in self._run([task for task, _ in missed.values()]):
            task, cache = missed[outcome.path]
            cache.put(task, outcome)
            result.add(outcome)
        return result.sort(), tasks

    def _by_project(self, files: Sequence[Path]) -> dict[str, list[str]]:
        projects: dict[str, list[str]] = {}
        for path in map(str, files):
            projects.setdefault(self._workspace.roots.of(os.path.dirname(path)), []).append(path)
        return projects

    def _task(self, path: str, gate: Gate, is_named: bool) -> Task | None:
        profile = self._configuration.for_file(path)
        codes = profile.codes(path)
        if not codes:
            return None
        if not self._use_gate or gate.passes(path, profile.settings):
            return Task(path, profile.settings, codes)
        if is_named or UNUSED_NOQA in codes:
            return Task(path, profile.settings, codes, analyse=False, check_syntax=is_named)
        return None

    def _run(self, tasks: Sequence[Task]) -> Iterator[Outcome]:
        for done, outcome in enumerate(run_tasks(tasks, self._workspace, self._jobs), 1):
            if self._progress:
                self._progress(done, len(tasks))
            yield outcome

    def _apply(self, change: Change, write: bool) -> str | None:
        """The reason, if it could not be done."""
        if not write:
            self._overlay[Path(change.path)] = change.after
            return None
        from sb3lint.sources.writing import WriteError, replace_file

        try:
            replace_file(Path(change.path), change.before, change.after)
        except WriteError as error:
            return str(error)
        return None


def _joined(earlier: Change | None, later: Change) -> Change:
    if earlier is None:
        return later
    return Change(later.path, earlier.before, later.after, earlier.settled + later.settled)
