"""Deciding whether worker processes pay, and what each is given."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import groupby

from sb3lint.engine.tasks import Outcome, Task, perform
from sb3lint.project.workspace import Workspace
from sb3lint.sources.stack import run_deep

# Below this much source a process, starting one costs more than it saves.
_BYTES_PER_WORKER = 100_000
_BATCHES_PER_WORKER = 6
# Most of a notebook is output, which is not analysed.
_NOTEBOOK_CAP = 20_000


def run_tasks(
    tasks: Sequence[Task], workspace: Workspace, jobs: int | None, take: Callable[[Outcome], object]
) -> None:
    """`take` gets the outcomes, in any order. With `jobs` None, the amount of work decides."""
    weights = {task.path: _weight(task) for task in tasks}
    if jobs is None:
        jobs = min(_usable_cpus(), sum(weights.values()) // _BYTES_PER_WORKER)
    if min(jobs, sum(task.analyse for task in tasks)) < 2:
        if tasks:  # on one deep stack: setting up one for each file costs a millisecond
            run_deep(_perform_here, tasks, workspace, take)
        return

    from pathlib import Path

    from sb3lint.engine.workers import run_in_workers

    overlay = {Path(path): data for path, data in workspace.disk.overlay.items()}
    for outcome in run_in_workers(_batches(tasks, weights, workspace, jobs), overlay, jobs):
        take(outcome)


def _perform_here(
    tasks: Sequence[Task], workspace: Workspace, take: Callable[[Outcome], object]
) -> None:
    for task in tasks:
        take(perform(task, workspace))


def _batches(
    tasks: Sequence[Task], weights: dict[str, int], workspace: Workspace, jobs: int
) -> list[list[Task]]:
    """A project stays together, to share its parsed modules, unless it would hold up the rest."""
    limit = sum(weights.values()) / (jobs * _BATCHES_PER_WORKER)
    batches: list[list[Task]] = []
    for _, group in groupby(tasks, lambda task: workspace.roots.of(os.path.dirname(task.path))):
        load = limit
        for task in group:
            if load >= limit:
                batches.append([])
                load = 0
            batches[-1].append(task)
            load += weights[task.path]
    return sorted(batches, key=lambda batch: -sum(weights[task.path] for task in batch))


def _weight(task: Task) -> int:
    size = 0
    with suppress(OSError):
        size = os.path.getsize(task.path)
    if task.path.endswith(".ipynb"):
        size = min(size, _NOTEBOOK_CAP)
    return 500 + (size if task.analyse else size // 20)


def _usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
