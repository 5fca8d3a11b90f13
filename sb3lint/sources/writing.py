"""Replaces a file's content completely or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from sb3lint.sources.document import Document


class WriteError(Exception):
    """The file was left as it was. The message is one line that names it and says why."""


def replace_file(path: Path, old: bytes, new: bytes) -> None:
    """Put `new` in place of `old`, keeping the file's mode and owner and any symlink to it."""
    if new == old:
        return
    if Document(path, old).is_broken_by(Document(path, new)):
        raise WriteError(f"{path}: not written: the result would not parse")
    target = os.path.realpath(path)
    try:
        status = os.stat(target)
        # A rename would succeed on a read-only file, and root may write to anything.
        if not status.st_mode & 0o222 or not os.access(target, os.W_OK):
            raise WriteError(f"{path}: not written: the file is read-only")
        descriptor, draft = tempfile.mkstemp(".tmp", ".sb3lint-", os.path.dirname(target))
        try:
            with open(descriptor, "wb") as stream:
                _copy_attributes(target, draft, status)
                stream.write(new)
                stream.flush()
                os.fsync(descriptor)
            if Path(target).read_bytes() != old:
                raise WriteError(f"{path}: not written: the file changed after it was read")
            os.replace(draft, target)
        except BaseException:
            with suppress(OSError):
                os.unlink(draft)
            raise
    except OSError as error:
        raise WriteError(f"{path}: not written: {error.strerror or error}") from error


def _copy_attributes(source: str, draft: str, status: os.stat_result) -> None:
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
