"""Replaces a file's content completely or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sb3lint.sources.document import Document

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


class WriteError(Exception):
    """The file was left as it was. The message is one line that names it and says why."""


class Replacement(NamedTuple):
    path: Path
    old: bytes
    new: bytes
    is_code: bool = True

    @property
    def target(self) -> Path:
        return Path(os.path.realpath(self.path))

    def check(self) -> None:
        """Raise the `WriteError` that can be foreseen."""
        old, new = Document(self.path, self.old), Document(self.path, self.new)
        if self.is_code and old.is_broken_by(new):
            raise WriteError(f"{self.path}: not written: the result would not parse")
        with explained(self.path):
            target = self.target
            # A rename would succeed on a read-only file, and root may write to anything.
            if not target.stat().st_mode & 0o222 or not os.access(target, os.W_OK):
                raise WriteError(f"{self.path}: not written: the file is read-only")
            if not os.access(target.parent, os.W_OK):
                raise WriteError(f"{self.path}: not written: its folder is read-only")
            self._check_unchanged()

    def stage(self, draft: Path, data: bytes) -> None:
        """Make a new file that can take the target's place: it has the same mode and owner."""
        with explained(self.path), open(draft, "xb", opener=_private) as stream:
            _copy_attributes(self.target, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())

    def install(self, draft: Path) -> None:
        with explained(self.path):
            self._check_unchanged()
            os.replace(draft, self.target)

    def _check_unchanged(self) -> None:
        if self.path.read_bytes() != self.old:
            raise WriteError(f"{self.path}: not written: the file changed after it was read")


def replace_file(path: Path, old: bytes, new: bytes, is_code: bool = True) -> None:
    """Put `new` in place of `old`, keeping the file's mode and owner and any symlink to it."""
    if new == old:
        return
    replacement = Replacement(path, old, new, is_code)
    replacement.check()
    draft = replacement.target.with_name(f".sb3lint-{secrets.token_hex(4)}.tmp")
    with signals_held():
        try:
            replacement.stage(draft, new)
            replacement.install(draft)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"{path}: not written: {error.strerror or error}") from error


@contextmanager
def signals_held() -> Iterator[list[int]]:
    """Requests to stop take effect when the block ends. Until then they gather in the list."""
    received: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in (getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)):
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                handlers[number] = signal.signal(number, lambda sent, _: received.append(sent))
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _copy_attributes(source: Path, draft: Path) -> None:
    status = source.stat()
    if hasattr(os, "chown"):
        # Only root can give a file away, but a member of its group can keep the group.
        for owner in (status.st_uid, -1):
            with suppress(OSError):
                os.chown(draft, owner, status.st_gid)
                break
    # Some mounts (Windows shares, cloud drives) have no modes to set. The write that follows
    # renews the modification time, which is copied along with the extended attributes.
    with suppress(OSError):
        shutil.copystat(source, draft)
