"""`--show-settings` and `--reveal`: why sb3lint says what it says, or nothing."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from sb3lint.cli import console
from sb3lint.cli.invocation import Invocation
from sb3lint.engine.configuration import Profile
from sb3lint.engine.selection import DEFAULT_CODES
from sb3lint.errors import UsageError
from sb3lint.project.versions import Versions
from sb3lint.project.workspace import Project, Workspace
from sb3lint.reports.text import counted, visible
from sb3lint.sources.document import Document

_LIBRARIES = {
    "sb3": "stable-baselines3",
    "gymnasium": "gymnasium",
    "gym": "gym",
    "sb2": "stable-baselines",
}
_PLACE = re.compile(r"(.+?):(?:cell )?(\d{1,9})(?::(\d{1,9}))?(?::\d+)?:?", re.DOTALL)


def show_settings(invocation: Invocation) -> int:
    workspace = Workspace()
    lines: list[str] = []
    for name in invocation.paths:
        path = Path(os.path.abspath(name))
        is_folder = path.is_dir()
        document = Document(path / "-", b"") if is_folder else _load(invocation, workspace, name)
        profile = invocation.configuration.for_file(str(document.path))
        project = workspace.project(document, profile.settings)
        rows = [
            ("path", str(path)),
            ("project root", str(project.root)),
            ("settings file", profile.config.path or "none"),
            (
                "environment",
                os.pathsep.join(project.environment.folders) if project.environment else "none",
            ),
            *_versions(invocation, profile, _versions_of(document, project)),
            *_settings(invocation, profile, str(document.path)),
        ]
        lines += [f"{label:<18} {value}" for label, value in rows] + [""]
        _warn(project)
    _write(lines[:-1])
    return 0


def reveal(invocation: Invocation) -> int:
    from sb3lint import checker

    place = _PLACE.fullmatch(invocation.flags.reveal)
    if place is None:
        raise UsageError("--reveal takes FILE:LINE, or FILE:CELL:LINE for a notebook")
    name, first, second = place.groups()
    workspace = Workspace()
    document = _load(invocation, workspace, name)
    if document.is_notebook and second is None:
        raise UsageError(f"{name} is a notebook: use --reveal {name}:CELL:LINE")
    # In a script, a second number is the column of a finding that was pasted whole.
    cell, line = (int(first), int(second)) if document.is_notebook else (None, int(first))
    _check_place(name, document, cell, line)

    settings = invocation.configuration.for_file(str(document.path)).settings
    project = workspace.project(document, settings)
    lines = checker.reveal(document, project, cell, line)
    _warn(project)
    _write(lines or ["No env, model or result of theirs is on this line."])
    return 0


def _load(invocation: Invocation, workspace: Workspace, name: str) -> Document:
    path = Path(os.path.abspath(name))
    if path == invocation.stdin_path:
        return Document(path, invocation.stdin)
    try:
        return workspace.load(str(path))[0]
    except OSError as error:
        raise UsageError(f"{name}: {error.strerror}") from None


def _check_place(name: str, document: Document, cell: int | None, line: int) -> None:
    for span, problem in document.problems:
        if span.cell in (cell, None):
            raise UsageError(f"{name}:{span.line}: {problem}")
    if cell not in document.blocks:
        raise UsageError(f"{name} has no code cell {cell}; Markdown cells count too, from 1")
    length = len(re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", document.blocks[cell].value))
    if not 1 <= line <= length:
        where = name if cell is None else f"cell {cell} of {name}"
        raise UsageError(f"{where} has {counted(length, 'line')}, so no line {line}")


def _versions_of(document: Document, project: Project) -> Versions:
    from sb3lint import checker

    return checker.as_checked(document, project).versions


def _versions(
    invocation: Invocation, profile: Profile, versions: Versions
) -> Iterator[tuple[str, str]]:
    for library, label in _LIBRARIES.items():
        resolved = getattr(versions, library)
        source = resolved.source
        if source.startswith("--") and getattr(invocation.flags, f"{library}_version") is None:
            source = f"`{source[2:]}` in {profile.config.path}"
        elif resolved.assumed:
            source += "; assumed, because it is " + (
                "not pinned" if resolved.declared else "not declared"
            )
        elif resolved.oldest:
            source += "; older ones are admitted too"
        if resolved.is_fork:
            source += "; a fork"
        if library != "sb2" or resolved.declared:
            yield label, f"{'.'.join(map(str, resolved.version))} ({source})"


def _settings(invocation: Invocation, profile: Profile, path: str) -> Iterator[tuple[str, str]]:
    codes, settings = profile.codes(path), profile.settings
    extra, missing = sorted(codes - DEFAULT_CODES), sorted(DEFAULT_CODES - codes)
    rules = ["the defaults"]
    rules += [f"plus {' '.join(extra)}"] if extra else []
    rules += [f"without {' '.join(missing)}"] if missing else []
    yield "rules", " ".join(sorted(codes)) if len(missing) > len(codes) else ", ".join(rules)

    overrides = invocation.configuration.overrides
    exclude = settings.exclude if overrides.exclude is None else overrides.exclude
    for pattern in (*(exclude or ()), *settings.extend_exclude, *overrides.extend_exclude):
        yield "exclude", pattern
    for table in (settings.per_file_ignores, overrides.per_file_ignores):
        for pattern, selectors in table.items():
            yield "per-file-ignores", f"{pattern}: {' '.join(selectors)}"
    if settings.unsure:
        yield "unsure", "true"
    for factory, kind in settings.factories.items():
        yield "factory", f"{factory}: {kind}"
    for option, value in profile.config.options.items():
        given = getattr(invocation.flags, option.replace("-", "_"))
        shown = value if given is None else given
        yield option, str(shown).lower() if isinstance(shown, bool) else str(shown)


def _warn(project: Project) -> None:
    for warning in project.inputs.warnings:
        console.warning(warning)


def _write(lines: Iterable[str]) -> None:
    text = "".join(f"{visible(part)}\n" for line in lines for part in line.split("\n"))
    console.write_text(sys.stdout, text)
