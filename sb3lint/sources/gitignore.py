"""The `.gitignore` rules that hold in a folder, for where git cannot be asked."""

from __future__ import annotations

import os
import re
import warnings
from pathlib import Path
from typing import NamedTuple

_PROJECT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg")
# pathspec lets a pattern match all that is under what it names. Ending both the pattern and the
# path with a character that no file name holds pins the match to the entry itself.
_END = "\0"


class _Rule(NamedTuple):
    prefix: int  # the length of its folder's path, with the separator
    pattern: re.Pattern[str]
    ignores: bool
    only_folders: bool


class Ignores(NamedTuple):
    """Rules, weakest first. As in Git, a rule judges an entry itself, never by its ancestors."""

    rules: tuple[_Rule, ...] = ()

    @classmethod
    def above(cls, folder: str) -> Ignores:
        """The rules inherited from the top of the repository, or failing that of the project."""
        chain = [folder]
        while (parent := os.path.dirname(chain[-1])) != chain[-1]:
            chain.append(parent)
        ignores = cls()
        for markers in ((".git",), _PROJECT_MARKERS):
            for top, ancestor in enumerate(chain):
                if any(os.path.exists(os.path.join(ancestor, marker)) for marker in markers):
                    for index in range(top, 0, -1):
                        ignores = ignores.entering(chain[index])
                        if ignores.match(chain[index - 1], True):
                            # Whoever names an ignored folder wants what is in it.
                            ignores = cls()
                    return ignores
        return ignores

    def entering(self, folder: str) -> Ignores:
        """These rules and the folder's own."""
        return Ignores(self.rules + _read(folder))

    def match(self, path: str, is_folder: bool) -> bool:
        """Is the entry at this absolute path ignored?"""
        path = path.replace(os.sep, "/") + _END
        for rule in reversed(self.rules):
            if (is_folder or not rule.only_folders) and rule.pattern.search(path[rule.prefix :]):
                return rule.ignores
        return False


def _read(folder: str) -> tuple[_Rule, ...]:
    file = Path(folder, ".gitignore")
    try:
        if not file.is_file():
            return ()
        data = file.read_bytes()
    except OSError:
        return ()
    prefix = len(os.path.join(folder, ""))
    lines = data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").split("\n")
    return tuple(rule for line in lines if (rule := _compile(line, prefix)))


def _compile(line: str, prefix: int) -> _Rule | None:
    if not line.strip() or line.startswith("#"):
        return None
    from pathspec import GitIgnoreSpec

    line = re.sub(r"(?<!\\) +$", "", line)
    only_folders = line.endswith("/")
    body = line.removesuffix("/")
    body += "/*" if body.endswith("/**") else ""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            (compiled,) = GitIgnoreSpec.from_lines([body + _END]).patterns
    except (ValueError, re.error):
        return None  # Git skips a malformed pattern too
    pattern = getattr(compiled, "regex", None)
    return pattern and _Rule(prefix, pattern, bool(compiled.include), only_folders)
