"""A progress bar on standard error, for runs that take long enough to wonder."""

from __future__ import annotations

import os
import sys
import time

from sb3lint.cli import console

_DELAY = 1.0
_REFRESH = 0.1
_WIDTH = 30
_CLEAR = "\r\x1b[K"


class ProgressBar:
    def __init__(self) -> None:
        self._enabled = console.is_terminal(sys.stderr)
        self._next = time.monotonic() + _DELAY
        self._shown = False

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            console.write_text(sys.stderr, _CLEAR)

    def update(self, done: int, total: int) -> None:
        if not self._enabled or time.monotonic() < self._next:
            return
        self._next, self._shown = time.monotonic() + _REFRESH, True
        filled = _WIDTH * done // total
        line = f"Checking {done}/{total} [{'=' * filled:<{_WIDTH}}]"
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        console.write_text(sys.stderr, _CLEAR + line[: columns - 1])
