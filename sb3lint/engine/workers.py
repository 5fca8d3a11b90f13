"""Spreading tasks over processes.

`concurrent.futures` would do, but when one of its workers dies it fails every pending task and
cannot say which file was to blame.
"""

from __future__ import annotations

import gc
import multiprocessing
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from sb3lint.engine.tasks import Outcome, Task, failed, perform
from sb3lint.project.shelf import collect_rarely
from sb3lint.project.workspace import Workspace
from sb3lint.sources.stack import run_deep

Overlay = Mapping[Path, bytes | None]

# Windows waits for at most 64 handles at once, and Python keeps some of those for itself.
_MAX_ON_WINDOWS = 61


def run_in_workers(
    batches: Sequence[Sequence[Task]], overlay: Overlay, jobs: int
) -> Iterator[Outcome]:
    """Give each batch to the next free worker, and yield outcomes as they arrive."""
    context = _context()
    if sys.platform == "win32":
        jobs = min(jobs, _MAX_ON_WINDOWS)
    waiting = deque(batches)
    busy: dict[Connection, _Worker] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                worker = _Worker(context, overlay, list(busy))
                busy[worker.connection] = worker
                worker.assign(waiting.popleft())
            ready = wait(list(busy))
            for worker in [worker for connection, worker in busy.items() if connection in ready]:
                task = worker.tasks.popleft()
                try:
                    outcome = worker.connection.recv()
                except (EOFError, OSError):
                    outcome = failed(task.path, _cause_of_death(busy.pop(worker.connection).stop()))
                    if worker.tasks:
                        waiting.appendleft(list(worker.tasks))
                else:
                    if not worker.tasks and waiting:
                        worker.assign(waiting.popleft())
                    elif not worker.tasks:
                        busy.pop(worker.connection).stop()
                yield outcome
    finally:
        for worker in busy.values():
            worker.stop()


class _Worker:
    def __init__(self, context: Any, overlay: Overlay, siblings: list[Connection]) -> None:
        self.tasks: deque[Task] = deque()
        self.connection, far_end = context.Pipe()
        inherited = [self.connection, *siblings] if context.get_start_method() == "fork" else []
        self._process = context.Process(
            target=_serve, args=(far_end, inherited, overlay), daemon=True
        )
        self._process.start()
        far_end.close()

    def assign(self, batch: Sequence[Task]) -> None:
        self.tasks.extend(batch)
        # If the worker is already dead, the next `recv` says so.
        with suppress(OSError):
            self.connection.send(batch)

    def stop(self) -> int:
        """Its exit code. Workers never write files, so they can be ended at any moment."""
        self._process.kill()
        self._process.join()
        self.connection.close()
        return int(self._process.exitcode)


def _context() -> Any:
    method = multiprocessing.get_start_method(allow_none=True)
    if method is None:
        method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    if method == "fork":
        import_module("sb3lint.checker")  # once, instead of once in each worker
    return multiprocessing.get_context(method)


def _serve(
    connection: Connection,
    inherited: list[Connection],
    overlay: Overlay,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # While a worker holds the parent's ends, nobody notices that the parent has gone.
    for parent_end in inherited:
        parent_end.close()
    gc.freeze()
    collect_rarely()
    run_deep(_work, connection, Workspace(overlay))


def _work(connection: Connection, workspace: Workspace) -> None:
    with suppress(EOFError, OSError):
        while True:
            for task in connection.recv():
                connection.send(perform(task, workspace))


def _cause_of_death(exit_code: int) -> str:
    names = {-int(number): number.name for number in signal.Signals}
    cause = names.get(exit_code, f"exit code {exit_code}")
    return f"The process that checked this file died ({cause})"
