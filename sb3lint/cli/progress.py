"""A progress bar on standard error, for runs that take long enough to wonder."""

from __future__ import annotations

import shutil
import sys
import threading
import time
from typing import Any

from sb3lint.cli import console

_DELAY = 1.0
_LAYOUT = "Checking {n}/{total} [{bar:30}]"


class ProgressBar:
    def __init__(self) -> None:
        self._enabled = console.is_terminal(sys.stderr)
        self._start = time.monotonic() + _DELAY
        self._bar: Any = None

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            # Ctrl-C may have ended the drawing thread while it held tqdm's lock.
            self._bar.set_lock(threading.RLock())
            self._bar.close()

    def update(self, done: int, total: int) -> None:
        if self._bar is not None:
            self._bar.total = total
            self._bar.update(done - self._bar.n)
        elif self._enabled and time.monotonic() >= self._start:
            self._bar = _open_bar(done, total)


def _open_bar(done: int, total: int) -> Any:
    from tqdm import tqdm

    # Workers are forked while it is open: it must start no thread, and share no lock with them.
    tqdm.monitor_interval = 0
    tqdm.set_lock(threading.RLock())
    columns, rows = shutil.get_terminal_size()
    return tqdm(
        initial=done,
        total=total,
        file=sys.stderr,
        bar_format=_LAYOUT,
        ascii=" =",
        ncols=columns - 1,
        nrows=rows,
        miniters=0,
        leave=False,
    )
