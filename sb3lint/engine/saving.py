"""Writes the changes of a run, which were all worked out in memory."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from sb3lint.engine.tasks import Change
from sb3lint.project.workspace import Workspace
from sb3lint.sources.journal import replace_files
from sb3lint.sources.writing import Replacement, WriteError


def save(changes: Sequence[Change], workspace: Workspace) -> tuple[list[Change], list[str]]:
    """Return the changes that were written, and the reasons for the others.

    A file that cannot be written holds back the files that imports tie to it, since a fix in one
    may count on a fix in another. The rest are written together.
    """
    pending = {each.path: Replacement(Path(each.path), each.before, each.after) for each in changes}
    errors: dict[str, str] = {}
    for path, replacement in pending.items():
        try:
            replacement.check()
        except WriteError as error:
            errors[path] = str(error)
    if errors:
        roots, held = workspace.roots, list(errors)
        users = {p: workspace.index(roots.of(os.path.dirname(p))).users(p) for p in pending}
        for path in held:
            for other in pending:
                if other not in errors and (other in users[path] or path in users[other]):
                    errors[other] = f"{other}: not written: its changes go with those to {path}"
                    held.append(other)
    try:
        replace_files([each for path, each in pending.items() if path not in errors], "rewrite")
    except WriteError as error:
        return [], [*errors.values(), f"{error}; no file was changed"]
    return [each for each in changes if each.path not in errors], list(errors.values())
