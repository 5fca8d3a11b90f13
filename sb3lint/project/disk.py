"""The files as one run sees them: listings and digests are taken once."""

from __future__ import annotations

import errno
import io
import os
import stat
import time
from collections.abc import Mapping
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO

# File systems round their clocks, FAT to two seconds. A file this young could change again
# without its status changing, so its status vouches for nothing.
_SETTLED_NS = 2_500_000_000
_MAX_BYTES = 1 << 30


def digest_of(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()


def digest_of_text(text: str) -> str:
    return digest_of(text.encode("utf-8", "surrogatepass"))


class Disk:
    """Paths are absolute strings, because `Path` is too slow for a run that is fully cached."""

    def __init__(self, overlay: Mapping[Path, bytes | None], *, isolated: bool = False) -> None:
        self.overlay = {os.path.abspath(path): data for path, data in overlay.items()}
        self.isolated = isolated
        self.stamps: dict[str, str] = {}
        """By path, "STATUS DIGEST": while the status holds, the file need not be read again."""
        self._digests: dict[str, str] = {}
        self._listings: dict[str, dict[str, bool]] = {}

    def load(self, path: str) -> bytes:
        """The file's content. Raises `OSError`."""
        data = self.overlay.get(path)
        if data is None:
            if path in self.overlay or self.isolated:
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
            return self._load_and_stamp(path)
        self._digests[path] = digest_of(data)
        return data

    def read(self, path: str) -> bytes | None:
        try:
            return self.load(path)
        except (OSError, ValueError):
            self._digests[path] = ""
            return None

    def digest(self, path: str) -> str:
        """Of the content as last read; empty if the file cannot be read."""
        if path not in self._digests:
            status, _, digest = self.stamps.get(path, "").partition(" ")
            if status and path not in self.overlay and status == _current_status(path):
                self._digests[path] = digest
            else:
                self.read(path)
        return self._digests[path]

    def open(self, path: str) -> BinaryIO:
        """For a file too large to read whole; `status` tells if it changed. Raises `OSError`."""
        if path in self.overlay or self.isolated:
            return io.BytesIO(self.load(path))
        if not os.path.isfile(path):
            raise OSError(errno.EINVAL, "Not a regular file")
        return open(path, "rb")

    def status(self, path: str) -> str:
        """Stays the same only while the file does, and is found without reading it."""
        if path in self.overlay or self.isolated:
            return self.digest(path)
        try:
            status, now = os.stat(path), time.time_ns()
        except (OSError, ValueError):
            return ""
        return _describe(status) if _is_settled(status, now) else f"changing at {now}"

    def exists(self, path: str) -> bool:
        if path in self.overlay:
            return self.overlay[path] is not None
        return not self.isolated and os.path.exists(path)

    def listing(self, folder: str) -> Mapping[str, bool]:
        """The folder's entries, each with whether it is a folder."""
        listing = self._listings.get(folder)
        if listing is None:
            listing = self._listings[folder] = {} if self.isolated else _list(folder)
            prefix = os.path.join(folder, "")
            for path, data in self.overlay.items():
                if path.startswith(prefix):
                    name, below, _ = path[len(prefix) :].partition(os.sep)
                    if data is not None:
                        listing[name] = bool(below)
                    elif not below:
                        listing.pop(name, None)
        return listing

    def _load_and_stamp(self, path: str) -> bytes:
        now = time.time_ns()
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "Not a regular file")
        if status.st_size > _MAX_BYTES:
            raise OSError(errno.EFBIG, "Larger than 1 GB")
        with open(path, "rb") as file:
            data = file.read()
        digest = self._digests[path] = digest_of(data)
        if _is_settled(status, now):
            self.stamps[path] = f"{_describe(status)} {digest}"
        else:
            self.stamps.pop(path, None)
        return data


def _is_settled(status: os.stat_result, now: int) -> bool:
    return now - max(status.st_mtime_ns, status.st_ctime_ns) > _SETTLED_NS


def _describe(status: os.stat_result) -> str:
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _current_status(path: str) -> str:
    try:
        return _describe(os.stat(path))
    except OSError:
        return ""


def _list(folder: str) -> dict[str, bool]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: _is_folder(entry) for entry in entries}
    except (OSError, ValueError):
        return {}


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a symlink loop
        return False
