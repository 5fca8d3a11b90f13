"""Checking and rewriting a set of files."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from sb3lint.engine import callers
from sb3lint.engine.cache import Cache, ProjectCache
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.gate import Gate
from sb3lint.engine.schedule import run_tasks
from sb3lint.engine.selection import UNUSED_NOQA
from sb3lint.engine.tasks import Change, Outcome, Rewriter, Task, perform
from sb3lint.findings import Finding
from sb3lint.project.settings import Settings
from sb3lint.project.workspace import Project, Workspace
from sb3lint.sources.discovery import Searched
from sb3lint.sources.document import Document

# Each round follows a fix from one file into the next; real chains are two or three long.
_MAX_ROUNDS = 20


@dataclass
class Result:
    """`findings` are sorted, and refer to the contents after `changes`."""

    findings: list[Finding] = field(default_factory=list)
    unsure: list[Finding] = field(default_factory=list)
    """Those that the settings do not ask for."""
    echoes: list[Finding] = field(default_factory=list)
    """Calls that lead to a mistake which stands in a file that was not checked."""
    unknown_receivers: int = 0
    bounds_hit: int = 0
    hidden: int = 0
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)

    @property
    def settled(self) -> int:
        return sum(change.settled for change in self.changes)

    def add(self, outcome: Outcome, settings: Settings) -> None:
        for finding in outcome.findings:
            (self.unsure if finding.doubts and not settings.unsure else self.findings).append(
                finding
            )
        self.bounds_hit += outcome.bounds_hit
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
    """With `jobs` None, the work decides; `progress` gets the files done, and the total.

    `searched` is from the search for the files, if it has just been made.
    """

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
        searched: Searched | None = None,
    ) -> None:
        self._configuration = configuration
        self._cache = Cache(cache_folder)
        self._jobs = jobs
        self._overlay = dict(overlay or {})
        self._isolated = isolated
        self._use_gate = use_gate
        self._progress = progress
        self._look_again()
        self._workspace.searched = searched or Searched()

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
            outcomes: list[Outcome] = []
            self._run(todo, outcomes.append)
            for outcome in outcomes:
                change, error = outcome.change, outcome.error
                if change and (change.path, change.after) not in tried:
                    tried.add((change.path, change.before))
                    self._overlay[Path(change.path)] = change.after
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
        made = [changes[path] for path in sorted(changes)]
        if write and made:
            from sb3lint.engine.saving import save

            made, refusals = save(made, self._workspace)
            if refusals:
                errors += refusals
                for path in changes:
                    del self._overlay[Path(path)]
                self._look_again()
                result, _ = self._check(files, named)
        self._cache.save()
        result.errors += errors
        result.changes = made
        return result.sort()

    def document(self, path: str) -> Document | None:
        """The content that the latest findings refer to."""
        return self._workspace.document(path)

    @property
    def unsaved(self) -> Collection[Path]:
        """The files whose content is not taken from the disk."""
        return self._overlay.keys()

    def earlier(self, overlay: Mapping[Path, bytes | None], moved: Mapping[Path, Path]) -> Runner:
        """A runner for another state of the files. It has today's settings, and reuses results."""
        runner = Runner(self._configuration.before(moved), jobs=self._jobs, overlay=overlay)
        runner._cache = self._cache.for_earlier_state()
        runner._look_again()
        return runner

    def project(self, document: Document, settings: Settings) -> Project:
        return self._workspace.project(document, settings)

    def refresh(self, configuration: Configuration, overlay: Mapping[Path, bytes | None]) -> None:
        """Go on with the files as they are now, keeping the trees and results that still hold."""
        earlier = self._workspace
        self._configuration, self._overlay = configuration, dict(overlay)
        self._cache.compact()
        self._look_again()
        self._workspace.inherit(earlier)

    def _look_again(self) -> None:
        self._workspace = Workspace(self._overlay, isolated=self._isolated)
        self._workspace.disk.stamps = self._cache.stamps

    def _check(self, files: Sequence[Path], named: Collection[Path]) -> tuple[Result, list[Task]]:
        result = Result()
        checked, named_paths = set(map(str, files)), set(map(str, named))
        tasks: dict[str, Task] = {}
        outcomes: dict[str, Outcome] = {}
        missed: dict[str, ProjectCache] = {}
        gate = Gate(self._workspace, self._cache.scans)
        for root, paths in self._by_project(files).items():
            cache = self._cache.open(root, self._workspace)
            others = [
                path
                for path in self._workspace.index(root).importers_outside(paths)
                if path not in checked and not self._configuration.is_excluded_below(path, root)
            ]
            result.bounds_hit += len(others) > callers.MAX_CALLERS
            for path in (*paths, *others[: callers.MAX_CALLERS]):
                if task := self._task(path, gate, path in named_paths):
                    tasks[path] = task
                    if outcome := cache.get(task):
                        outcomes[path] = outcome
                    else:
                        missed[path] = cache

        def keep(outcome: Outcome) -> None:
            missed[outcome.path].put(tasks[outcome.path], outcome)
            outcomes[outcome.path] = outcome

        self._run([tasks[path] for path in missed], keep)
        self._place(tasks, outcomes, checked)
        for path in checked & outcomes.keys():
            result.add(outcomes[path], tasks[path].settings)
        if echoes := [each for outcome in outcomes.values() for each in outcome.echoes]:
            result.findings = callers.with_echoes(result.findings, echoes)
            result.unsure = callers.with_echoes(result.unsure, echoes)
            result.echoes = [
                replace(each, _aliases=())
                for each in echoes
                if each.path in checked and checked.isdisjoint(a.path for a in each._aliases)
            ]
        return result.sort(), [task for path, task in tasks.items() if path in checked]

    def _place(
        self, tasks: dict[str, Task], outcomes: dict[str, Outcome], checked: set[str]
    ) -> None:
        """Move each finding that a call causes to the helper's line, where that is checked too."""

        def moves(twin: Finding) -> bool:
            profile = self._configuration.for_file(twin.path)
            return twin.path in checked and twin.code in profile.codes(twin.path)

        moved = []
        for outcome in outcomes.values():
            outcome.findings = [
                each
                for each in outcome.findings
                if not callers.is_silenced_at(each._aliases, self.document)
            ]
            if any(finding._twins for finding in outcome.findings):
                moved += [each for each in outcome.findings if any(map(moves, each._twins))]
                outcome.findings = callers.on_calls(
                    each
                    for each in outcome.findings
                    if not any(map(moves, each._twins))
                    and not callers.is_silenced_at(each._twins, self.document)
                )
        for path, caused in callers.caused(moved).items():
            profile = self._configuration.for_file(path)
            idle = Task(path, profile.settings, profile.codes(path), False, check_syntax=False)
            task = tasks[path] = replace(tasks.get(path, idle), caused=tuple(caused))
            outcome = outcomes.setdefault(path, Outcome(path))
            if UNUSED_NOQA in task.codes:
                # Only the check itself can tell which comments these findings put to use.
                again = perform(task, self._workspace).findings
                outcome.findings = [
                    *(each for each in outcome.findings if each.code != UNUSED_NOQA),
                    *(each for each in again if each.code == UNUSED_NOQA),
                ]
            if document := self.document(path):
                from sb3lint.sources import noqa

                outcome.findings = callers.joined(outcome.findings, noqa.suppress(document, caused))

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

    def _run(self, tasks: Sequence[Task], keep: Callable[[Outcome], None]) -> None:
        done = count(1)

        def take(outcome: Outcome) -> None:
            keep(outcome)
            if self._progress:
                self._progress(next(done), len(tasks))

        run_tasks(tasks, self._workspace, self._jobs, take)


def _joined(earlier: Change | None, later: Change) -> Change:
    if earlier is None:
        return later
    return Change(later.path, earlier.before, later.after, earlier.settled + later.settled)
