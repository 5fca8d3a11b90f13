"""Results that stay valid while everything they rest on stays the same.

An entry holds a file's outcome, the digest of its content and settings, and each question that its
analysis put to the disk with the answer it got. It is used only if all still get the same answers.
"""

from __future__ import annotations

import os
from bisect import bisect_left
from functools import lru_cache
from itertools import filterfalse
from typing import Any, TypeVar

from sb3lint.engine import serial, store
from sb3lint.engine.tasks import Outcome, Task
from sb3lint.project.disk import digest_of_text
from sb3lint.project.workspace import Workspace

_T = TypeVar("_T")


class Cache:
    """One file per project, in `folder`. With no folder, it lasts for the rounds of one run."""

    def __init__(self, folder: str | None) -> None:
        self._folder = folder
        self._projects: dict[str, ProjectCache] = {}
        self.stamps: dict[str, str] = {}
        self.scans: dict[str, list[str]] = {}
        self._fallback: Cache | None = None

    def for_earlier_state(self) -> Cache:
        """It reads this cache too but writes its own files, so that neither evicts the other."""
        earlier = Cache(self._folder and os.path.join(self._folder, "earlier.cache"))
        earlier.stamps, earlier.scans, earlier._fallback = self.stamps, dict(self.scans), self
        return earlier

    def open(self, root: str, workspace: Workspace) -> ProjectCache:
        project = self._projects.get(root)
        if project is None:
            data = store.read(self._folder, root) if self._folder else None
            project = self._projects[root] = ProjectCache(data)
            for path, stamp in project.stamps.items():
                self.stamps.setdefault(path, stamp)
            for path, scan in project.scans.items():
                self.scans.setdefault(path, scan)
        project.attach(workspace)
        project.fallback = self._fallback.open(root, workspace) if self._fallback else None
        return project

    def compact(self) -> None:
        """Drop the facts that no result rests on any more, or they pile up from edit to edit."""
        for root, project in self._projects.items():
            if project.changed:
                self._projects[root] = ProjectCache(project.dump({}, {}))

    def save(self) -> None:
        if self._folder is None:
            return
        stamped, scanned = sorted(self.stamps), sorted(self.scans)
        for root, project in self._projects.items():
            stamps, scans = _below(root, stamped, self.stamps), _below(root, scanned, self.scans)
            if project.changed or stamps != project.stamps or scans != project.scans:
                store.write(self._folder, root, project.dump(stamps, scans))


class ProjectCache:
    """Files share most of their facts, so entries refer to them by number."""

    def __init__(self, data: dict[str, Any] | None) -> None:
        data = data or {}
        self.stamps: dict[str, str] = data.get("stamps", {})
        self.scans: dict[str, list[str]] = data.get("scans", {})
        self.changed = False
        self.fallback: ProjectCache | None = None
        self._entries: dict[str, list[Any]] = data.get("entries", {})
        self._facts: list[list[str]] = data.get("facts", [])
        self._numbers: dict[tuple[str, ...], int] = {}
        self._held: set[int] = set()
        self._broken: set[int] = set()

    def attach(self, workspace: Workspace) -> None:
        """From now on, facts are checked against what `workspace` sees."""
        self._workspace = workspace
        self._held, self._broken = set(), set()

    def get(self, task: Task) -> Outcome | None:
        return self._own(task) or (self.fallback.get(task) if self.fallback else None)

    def _own(self, task: Task) -> Outcome | None:
        entry = self._entries.get(task.path)
        if entry is None:
            return None
        key, facts, findings, unknown_receivers, bounds_hit, warnings, echoes = entry
        digest = self._workspace.disk.digest(task.path)
        if key != _key(task, digest) or not self._all_hold(facts):
            return None
        found = [serial.load(finding) for finding in findings]
        outcome = Outcome(task.path, digest, found, unknown_receivers, bounds_hit)
        outcome.warnings, outcome.echoes = warnings, list(map(serial.load, echoes))
        return outcome

    def put(self, task: Task, outcome: Outcome) -> None:
        if not outcome.digest:
            return
        self._entries[task.path] = [
            _key(task, outcome.digest),
            [self._number((answer, *question)) for question, answer in outcome.answers.items()],
            [serial.dump(finding) for finding in outcome.findings],
            outcome.unknown_receivers,
            outcome.bounds_hit,
            outcome.warnings,
            list(map(serial.dump, outcome.echoes)),
        ]
        self.changed = True

    def dump(self, stamps: dict[str, str], scans: dict[str, list[str]]) -> dict[str, Any]:
        """Without the files that are gone, and the facts that nothing refers to any more."""
        present = set(filter(os.path.exists, {*self._entries, *stamps, *scans}))
        numbers: dict[tuple[str, ...], int] = {}
        entries = {}
        for path, (key, facts, *outcome) in self._entries.items():
            if path in present:
                kept = [numbers.setdefault(tuple(self._facts[n]), len(numbers)) for n in facts]
                entries[path] = [key, kept, *outcome]
        return {
            "entries": entries,
            "facts": list(numbers),
            "stamps": {path: stamp for path, stamp in stamps.items() if path in present},
            "scans": {path: scan for path, scan in scans.items() if path in present},
        }

    def _number(self, fact: tuple[str, ...]) -> int:
        if fact not in self._numbers:
            self._numbers[fact] = len(self._facts)
            self._facts.append(list(fact))
        return self._numbers[fact]

    def _all_hold(self, numbers: list[int]) -> bool:
        if not self._broken.isdisjoint(numbers):
            return False
        for number in filterfalse(self._held.__contains__, numbers):
            answer, *question = self._facts[number]
            current = self._workspace.confirm(tuple(question), answer)
            if current is None:
                self._broken.add(number)
                return False
            self._held.add(number)
            if current != answer:
                self._facts[number][0] = current
                self.changed = True
        return True


def _key(task: Task, digest: str) -> str:
    settings = task.settings
    versions = (
        settings.sb3_version,
        settings.gym_version,
        settings.gymnasium_version,
        settings.python,
    )
    mode = task.analyse or (False, task.check_syntax)
    return digest_of_text(repr((digest, versions, settings.factories, _listed(task.codes), mode)))


@lru_cache(maxsize=32)
def _listed(codes: frozenset[str]) -> str:
    return " ".join(sorted(codes))


def _below(root: str, paths: list[str], table: dict[str, _T]) -> dict[str, _T]:
    prefix = os.path.join(root, "")
    end = prefix[:-1] + chr(ord(os.sep) + 1)
    return {
        path: table[path] for path in paths[bisect_left(paths, prefix) : bisect_left(paths, end)]
    }
