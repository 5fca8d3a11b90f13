"""Running git, and asking it which files a folder holds."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

EXECUTABLE, SYMLINK, SUBMODULE = "100755", "120000", "160000"

# What a hook inherits, and what holds only for the folder and the command that started it.
_INHERITED = re.compile(r"GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|\w+_PATHSPECS)")
_UNREADABLE = re.compile(r"^warning: could not open directory '(.*)/': (.*)$", re.MULTILINE)


class GitError(Exception):
    @property
    def is_outside_repository(self) -> bool:
        return "not a git repository" in str(self)


class Entry(NamedTuple):
    """`mode` and `object` are the index's, and empty for what is untracked."""

    name: str
    mode: str
    object: str
    is_watched: bool
    """False if git was told not to look at the file, or the checkout is sparse and lacks it."""

    @property
    def is_repository(self) -> bool:
        return self.mode == SUBMODULE or self.name.endswith("/")


@dataclass(frozen=True)
class Listing:
    folder: Path
    entries: list[Entry]
    unreadable: list[tuple[str, str]]
    """Each folder that git could not open, from the top of the repository, with the reason."""

    @cached_property
    def is_ignored(self) -> bool:
        """The folder, by the rules alone. It must be below the top of its repository."""
        real = self.folder.resolve()
        command = ("check-ignore", "--quiet", "--no-index", f"./{real.name}")
        return run(real.parent, *command, accept=(0, 1)).returncode == 0


def run(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    accept: Collection[int] = (0,),
) -> subprocess.CompletedProcess[bytes]:
    """Raises `GitError` unless the exit code is one to `accept`."""
    kept = {name: value for name, value in os.environ.items() if not _INHERITED.fullmatch(name)}
    try:
        result = subprocess.run(
            # A file system monitor is a program that the checked repository may name.
            ["git", "-C", os.fspath(folder), "-c", "core.fsmonitor=", *arguments],
            input=stdin,
            capture_output=True,
            env={**kept, "LC_ALL": "C", **(variables or {})},
            check=False,
        )
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from error
    if result.returncode not in accept:
        cause = " ".join(result.stderr.decode(errors="replace").split())
        raise GitError(f"git failed: {cause or f'exit {result.returncode}'}")
    return result


def list_files(
    folder: Path, skipped: Collection[str], variables: Mapping[str, str] | None = None
) -> Listing:
    """What is tracked, and what is neither ignored nor in a folder with a `skipped` name."""
    above = folder.resolve().parts
    result = run(
        folder,
        *("ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard"),
        *(f"--exclude={name}/" for name in skipped if name not in above),
        variables=variables,
    )
    entries = []
    for row in os.fsdecode(result.stdout).split("\0")[:-1]:
        if row[0] == "?":
            entries.append(Entry(row[2:], "", "", True))
        else:
            details, _, name = row.partition("\t")
            tag, mode, content, _ = details.split()
            entries.append(Entry(name, mode, content, tag in "HM"))
    return Listing(folder, entries, _UNREADABLE.findall(result.stderr.decode(errors="replace")))
