"""Reading a git repository. Nothing here changes its index, its work tree or its history."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sb3lint.errors import UsageError

SYMLINK = "120000"
SUBMODULE = "160000"

# Git sets these for its hooks, where they hold only for the top folder.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_DEEPEN = "run `git fetch --unshallow`, or check out with `fetch-depth: 0` or `GIT_DEPTH: 0`"


@dataclass(frozen=True)
class TreeEntry:
    mode: str
    object: str
    path: str


@dataclass(frozen=True)
class Repository:
    top: Path

    @classmethod
    def around(cls, path: Path) -> Repository:
        path = path.absolute()
        folder = next(folder for folder in (path, *path.parents) if folder.is_dir())
        result = _run(folder, "rev-parse", "--show-toplevel")
        if result.returncode == 0:
            return cls(Path(os.fsdecode(result.stdout.removesuffix(b"\n"))).resolve())
        if b"not a git repository" in result.stderr:
            raise UsageError(f"--changed-since: {folder} is not inside a git repository")
        raise _failure(result)

    def fork_point(self, revision: str) -> str:
        """The commit where HEAD's history left that of `revision`."""
        commit = self.commit(revision)
        if commit is None:
            hint = f"the clone is shallow, so {_DEEPEN}" if self._is_shallow() else None
            if self.commit(f"origin/{revision}"):
                hint = f"did you mean {'origin/' + revision!r}?"
            hint = hint or "name one commit, branch or tag, and fetch it first"
            raise UsageError(f"--changed-since: unknown revision {revision!r}: {hint}")
        result = _run(self.top, "merge-base", commit, "HEAD")
        if result.returncode == 1:
            hint = f" in this shallow clone: {_DEEPEN}" if self._is_shallow() else ""
            raise UsageError(f"--changed-since: {revision!r} and HEAD share no commit{hint}")
        if result.returncode:
            raise _failure(result)
        return result.stdout.decode().strip()

    def commit(self, revision: str) -> str | None:
        # Two steps, because a suffix would become part of a revision such as `:/message`.
        for suffix in ("", "^{commit}"):
            if revision.startswith(("-", "^")) or "\0" in revision:
                return None
            result = _run(self.top, "rev-parse", "--verify", "--quiet", revision + suffix)
            if result.returncode:
                return None
            revision = result.stdout.decode().strip()
        return revision

    def tree(self, commit: str) -> Iterator[TreeEntry]:
        for row in self._output("ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
            details, _, path = row.partition(b"\t")
            mode, _, name = details.decode().split()
            yield TreeEntry(mode, name, os.fsdecode(path))

    def contents(self, entries: Sequence[TreeEntry]) -> Iterator[bytes]:
        names = "".join(f"{entry.object}\n" for entry in entries).encode()
        with tempfile.TemporaryFile() as output:  # notebooks can add up to gigabytes
            self._output("cat-file", "--batch", stdin=names, stdout=output.fileno())
            output.seek(0)
            for entry in entries:
                size = output.readline().split()[-1]
                if not size.isdigit():
                    raise UsageError(f"--changed-since: this clone lacks the old {entry.path!r}")
                yield output.read(int(size) + 1)[:-1]

    def ignored_files(self) -> list[str]:
        """Ignored files, but not those in wholly ignored folders."""
        options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
        names = self._output("ls-files", *options).split(b"\0")[:-1]
        return [os.fsdecode(name) for name in names if not name.endswith(b"/")]

    def _is_shallow(self) -> bool:
        return self._output("rev-parse", "--is-shallow-repository").strip() == b"true"

    def _output(self, *arguments: str, stdin: bytes = b"", stdout: int = subprocess.PIPE) -> bytes:
        result = _run(self.top, *arguments, stdin=stdin, stdout=stdout)
        if result.returncode:
            raise _failure(result)
        return result.stdout


def _run(
    folder: Path, *arguments: str, stdin: bytes = b"", stdout: int = subprocess.PIPE
) -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    try:
        return subprocess.run(
            ["git", "-C", os.fspath(folder), *arguments],
            input=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            env={**environment, "LC_ALL": "C"},
            check=False,
        )
    except OSError as error:
        raise UsageError(f"--changed-since: cannot run git: {error.strerror}") from error


def _failure(result: subprocess.CompletedProcess[bytes]) -> UsageError:
    cause = " ".join(result.stderr.decode(errors="replace").split())
    return UsageError(f"--changed-since: git failed: {cause or f'exit {result.returncode}'}")
