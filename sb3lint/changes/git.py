"""Reading a git repository. Nothing here changes its index, its work tree or its history."""

from __future__ import annotations

import io
import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sb3lint.sources import git
from sb3lint.sources.git import Entry, GitError
from sb3lint.sources.search import EXCLUDED_FOLDERS

_DEEPEN = "run `git fetch --unshallow`, or check out with `fetch-depth: 0` or `GIT_DEPTH: 0`"


class Version(NamedTuple):
    """A file as a commit holds it."""

    mode: str
    object: str


@dataclass(frozen=True)
class Repository:
    """Every method raises `GitError`."""

    top: Path
    index: Path = field(compare=False)
    is_in_hook: bool = field(compare=False)
    """Git started this process for a commit, which holds what is in `index`."""

    @classmethod
    def around(cls, path: Path) -> Repository:
        path = path.absolute()
        folder = next(folder for folder in (path, *path.parents) if folder.is_dir())
        try:
            top = _path(folder, "--show-toplevel")
        except GitError as error:
            if error.is_outside_repository:
                raise GitError(f"{folder} is not inside a git repository") from error
            raise
        private = _path(top, "--absolute-git-dir")
        # `git commit FILE` gives its hooks an index of their own.
        given = top / os.environ.get("GIT_INDEX_FILE", "")
        is_in_hook = "GIT_INDEX_FILE" in os.environ and given.parent.resolve() == private
        return cls(top, given if is_in_hook else private / "index", is_in_hook)

    def starts(self, revision: str) -> list[str]:
        """What the work since `revision` builds on: one commit, or each side of a merge."""
        if revision in ("HEAD", "@"):
            return [self.commit("HEAD") or self.empty_tree(), *self._being_merged()]
        commit = self.commit(revision)
        if commit is None:
            hint = f"the clone is shallow, so {_DEEPEN}" if self._is_shallow() else None
            if self.commit(f"origin/{revision}"):
                hint = f"did you mean {'origin/' + revision!r}?"
            hint = hint or "name one commit, branch or tag, and fetch it first"
            raise GitError(f"unknown revision {revision!r}: {hint}")
        base = self._run("merge-base", commit, "HEAD", *self._being_merged(), accept=(0, 1))
        if not base:
            hint = f" in this shallow clone: {_DEEPEN}" if self._is_shallow() else ""
            raise GitError(f"{revision!r} and HEAD share no commit{hint}")
        return [base.decode().strip()]

    def commit(self, revision: str) -> str | None:
        # Two steps, because a suffix would become part of a revision such as `:/message`.
        for suffix in ("", "^{commit}"):
            if revision.startswith(("-", "^")) or "\0" in revision:
                return None
            command = ("rev-parse", "--verify", "--quiet", revision + suffix)
            result = git.run(self.top, *command, accept=(0, 1, 128))
            if result.returncode:
                return None
            revision = result.stdout.decode().strip()
        return revision

    def empty_tree(self) -> str:
        return self._run("hash-object", "-t", "tree", "--stdin").decode().strip()

    @cached_property
    def entries(self) -> list[Entry]:
        variables = {"GIT_INDEX_FILE": str(self.index)}
        return git.list_files(self.top, EXCLUDED_FOLDERS, variables).entries

    def differences(self, commit: str) -> dict[str, Version | None]:
        """The tracked files that may have changed since `commit`, each as it was there."""
        rows = self._rows("diff-index", "-z", "--no-renames", "--ignore-submodules=dirty", commit)
        found: dict[str, Version | None] = {}
        for details, name in zip(rows[::2], rows[1::2], strict=True):
            mode, _, content, *_ = details[1:].split()
            found[name] = Version(mode, content) if int(mode) else None
        return found

    def renames(
        self, commit: str, untracked: Iterable[str], patterns: Iterable[str]
    ) -> dict[str, str]:
        """By its new name, the old name of each moved file, as if the `untracked` were added."""
        with tempfile.TemporaryDirectory(prefix="sb3lint-") as scratch:
            index = Path(scratch, "index")
            with suppress(FileNotFoundError):
                shutil.copy2(self.index, index)
            # With no status recorded, git reads the file and never looks at the entry's object.
            added = os.fsencode("".join(f"100644 {commit}\t{name}\0" for name in untracked))
            command = ("-c", "core.splitIndex=false", "update-index", "-z", "--index-info")
            self._run(*command, stdin=added, index=index)
            options = ("-z", "--name-status", "--find-renames", "-l0", "--diff-filter=R")
            rows = self._rows("diff-index", *options, commit, "--", *patterns, index=index)
        return dict(zip(rows[2::3], rows[1::3], strict=True))

    def contents(self, versions: Mapping[str, Version]) -> dict[str, bytes]:
        if not versions:
            return {}
        objects = "".join(f"{version.object}\n" for version in versions.values()).encode()
        if self._run("config", "--get-regexp", r"\.(promisor|partialclone)$", accept=(0, 1)):
            # Packing fetches all that a partial clone lacks at once; reading, one at a time.
            self._run("pack-objects", "--stdout", "--window=0", "--compression=0", stdin=objects)
        output = io.BytesIO(self._run("cat-file", "--batch", stdin=objects))
        found = {}
        for name in versions:
            size = output.readline().split()[-1]
            if not size.isdigit():
                raise GitError(f"this clone lacks the old {name!r}")
            found[name] = output.read(int(size) + 1)[:-1]
        return found

    def _being_merged(self) -> list[str]:
        with suppress(FileNotFoundError):
            return (self.index.parent / "MERGE_HEAD").read_text(encoding="ascii").split()
        # `git merge` runs its hook before it writes that file.
        names = (name.partition("GITHEAD_") for name in os.environ if self.is_in_hook)
        return [commit.lower() for before, _, commit in names if not before]

    def _is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def _rows(self, *arguments: str, index: Path | None = None) -> Sequence[str]:
        return os.fsdecode(self._run(*arguments, index=index)).split("\0")[:-1]

    def _run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        index: Path | None = None,
        accept: Collection[int] = (0,),
    ) -> bytes:
        variables = {"GIT_INDEX_FILE": str(index or self.index)}
        return git.run(self.top, *arguments, stdin=stdin, variables=variables, accept=accept).stdout


def _path(folder: Path, option: str) -> Path:
    output = git.run(folder, "rev-parse", option).stdout
    return Path(os.fsdecode(output.removesuffix(b"\n"))).resolve()
