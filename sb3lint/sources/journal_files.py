"""Finds what a run that was killed while writing has left behind. Every run looks."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

JOURNAL = ".sb3lint-journal"
LOCK = ".sb3lint-lock"


def folders_with_journals(paths: Iterable[str]) -> list[Path]:
    """Among these absolute paths and the folders above them."""
    folders: set[str] = set()
    for path in paths:
        while path not in folders:
            folders.add(path)
            path = os.path.dirname(path)
    return sorted(
        Path(folder)
        for folder in folders
        if any(_is_ours(os.path.join(folder, name)) for name in (JOURNAL, LOCK))
    )


def _is_ours(path: str) -> bool:
    """In a shared folder such as /tmp, another user's journal is not to be obeyed."""
    try:
        owner = os.lstat(path).st_uid
        is_shared = os.stat(os.path.dirname(path)).st_mode & 0o1000
    except (OSError, ValueError):
        return False
    return not is_shared or owner == os.getuid()
