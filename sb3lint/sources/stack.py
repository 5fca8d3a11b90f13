"""Room for deep recursion: LibCST recurses once for every `elif` and every `+`."""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

_T = TypeVar("_T")

# Address space only: pages are touched as they are needed. Windows refuses 256 MiB or more.
_STACK_BYTES = 255 * 1024 * 1024
_RECURSION_LIMIT = 100_000

_lock = threading.Lock()
_limits: list[int] = []


def _with_room_for_frames(call: Callable[[], _T]) -> _T:
    return call()


# CPython keeps frames in small chunks, and maps and unmaps one each time that a call crosses the
# end of another. A frame of just over a megabyte gets a chunk of two, and leaves the rest free.
_with_room_for_frames.__code__ = _with_room_for_frames.__code__.replace(co_stacksize=1 << 17)


class _DeepThread(threading.Thread):
    def __init__(self, call: Callable[[], Any]) -> None:
        super().__init__(name="sb3lint-deep", daemon=True)
        self.call = call
        self.result: Any = None
        self.error: BaseException | None = None
        self.finished = threading.Event()
        self.cancelled = False

    def run(self) -> None:
        # The limit belongs to the process, so the last thread to leave puts it back.
        with _lock:
            _limits.append(sys.getrecursionlimit())
            sys.setrecursionlimit(max(_RECURSION_LIMIT, _limits[0]))
        try:
            if not self.cancelled:
                self.result = _with_room_for_frames(self.call)
        except BaseException as error:
            self.error = error
        finally:
            with _lock:
                sys.setrecursionlimit(_limits.pop())
            self.finished.set()

    def launch(self) -> None:
        with _lock:
            usual = threading.stack_size(_STACK_BYTES)
            try:
                self.start()
            finally:
                threading.stack_size(usual)

    def cancel(self) -> None:
        """Stop the work: a thread that is still inside the native parser aborts a normal exit."""
        import ctypes

        # A thread that is interrupted as it starts has no ident yet, and runs later.
        self.cancelled = True
        if self.ident is not None and not self.finished.is_set():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self.ident), ctypes.py_object(SystemExit)
            )
            self.finished.wait(timeout=5)


def run_deep(function: Callable[..., _T], *args: Any) -> _T:
    """Call `function` on a large stack, with a recursion limit to match.

    Results and exceptions pass through. A call from inside another costs nothing.
    """
    if isinstance(thread := threading.current_thread(), _DeepThread):
        if thread.cancelled:  # the first exception was lost, as one in a finalizer is
            raise SystemExit
        return function(*args)
    thread = _DeepThread(lambda: function(*args))
    try:
        thread.launch()
        # Windows delivers Ctrl-C only between waits.
        while not thread.finished.wait(timeout=0.2):
            pass
    except BaseException:
        thread.cancel()
        raise
    thread.join()
    if thread.error is not None:
        raise thread.error
    result: _T = thread.result
    return result


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and little garbage: looking for some can double its time."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
