"""The work on one file, which is the same in the command, in a worker and under flake8."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from sb3lint.engine import callers
from sb3lint.engine.selection import NOT_CHECKED, UNUSED_NOQA
from sb3lint.findings import Finding, Span
from sb3lint.project.inputs import Question
from sb3lint.project.settings import Settings
from sb3lint.project.workspace import Workspace
from sb3lint.rules.catalogue import RULES
from sb3lint.sources.document import Document

Check = Callable[[Document], list[Finding]]
Rewriter = Callable[[Document, Check], tuple[bytes, int]]
"""Gives a file's new content and how many findings that settles. It must be picklable."""


@dataclass(frozen=True)
class Task:
    path: str
    settings: Settings
    codes: frozenset[str]
    analyse: bool = True
    """False for a file that the gate stopped, but whose syntax or `noqa`s still matter."""
    check_syntax: bool = True
    rewriter: Rewriter | None = None
    caused: tuple[Finding, ...] = ()
    """The findings on this file's lines that its callers cause."""


@dataclass(frozen=True)
class Change:
    path: str
    before: bytes
    after: bytes
    settled: int


@dataclass
class Outcome:
    path: str
    digest: str = ""
    """Of the content that was checked; empty if the outcome must not be cached."""
    findings: list[Finding] = field(default_factory=list)
    unknown_receivers: int = 0
    bounds_hit: int = 0
    answers: dict[Question, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    change: Change | None = None
    echoes: list[Finding] = field(default_factory=list)
    """Calls that lead to a mistake which another file has by itself. They are never shown."""


def perform(task: Task, workspace: Workspace) -> Outcome:
    """Whatever goes wrong with this file becomes part of its outcome."""
    workspace.make_room(task.path)
    try:
        document, digest = workspace.load(task.path)
    except OSError as error:
        finding = not_checked(task.path, f"Cannot read the file: {error.strerror}")
        return Outcome(task.path, findings=[finding] if NOT_CHECKED in task.codes else [])
    try:
        if task.rewriter is None:
            outcome = _lint(task, document, workspace)
            outcome.digest = digest
            return outcome

        def check(new: Document) -> list[Finding]:
            # What callers cause is placed in the text as it was; the next round brings it anew.
            current = task if new is document else replace(task, caused=())
            return shown(_lint(current, new, workspace).findings, task.settings)

        after, settled = task.rewriter(document, check)
        change = Change(task.path, document.data, after, settled)
        return Outcome(task.path, change=change if after != document.data else None)
    except Exception as error:
        return failed(task.path, describe(error))


def analyse(task: Task, document: Document, workspace: Workspace) -> Outcome:
    """The findings before `noqa` is applied. May raise on an internal error."""
    from sb3lint.checker import check_document

    project = workspace.project(document, task.settings)
    checked = check_document(document, project, task.codes)
    inputs = project.inputs.gathered()
    return Outcome(
        task.path,
        findings=[finding for finding in checked.findings if finding.code in task.codes],
        unknown_receivers=checked.unknown_receivers,
        bounds_hit=checked.bounds_hit,
        answers=inputs.answers,
        warnings=inputs.warnings,
        echoes=checked.echoes,
    )


def shown(findings: list[Finding], settings: Settings) -> list[Finding]:
    return [finding for finding in findings if settings.unsure or not finding.doubts]


def not_checked(path: str, message: str, span: Span | None = None) -> Finding:
    return Finding(path, span or Span(None, 1, 1, 1, 1), NOT_CHECKED, RULES["SB001"].name, message)


def failed(path: str, reason: str) -> Outcome:
    return Outcome(path, findings=[not_checked(path, reason)], error=f"{path}: {reason}")


def describe(error: BaseException) -> str:
    """One line that is enough for a bug report."""
    if os.environ.get("SB3LINT_TRACEBACK"):
        import traceback

        traceback.print_exception(error)
    frame = error.__traceback__
    while frame and frame.tb_next:
        frame = frame.tb_next
    file_name = os.path.basename(frame.tb_frame.f_code.co_filename) if frame else ""
    place = f" at {file_name}:{frame.tb_lineno}" if frame else ""
    text = " ".join(str(error).split())[:200]
    return f"Internal error in sb3lint ({type(error).__name__}{place}: {text}); please report it"


def _lint(task: Task, document: Document, workspace: Workspace) -> Outcome:
    if task.analyse:
        outcome = analyse(task, document, workspace)
    else:
        outcome = Outcome(task.path)
        if task.check_syntax and NOT_CHECKED in task.codes and not document.is_surely_valid:
            outcome.findings = [not_checked(task.path, why, at) for at, why in document.problems]
    found = outcome.findings = callers.joined(outcome.findings, task.caused)
    if (found or UNUSED_NOQA in task.codes) and "noqa" in document.code.lower():
        from sb3lint.sources import noqa

        outcome.findings = noqa.suppress(document, found)
        if UNUSED_NOQA in task.codes:
            outcome.findings += noqa.unused(document, [*found, *outcome.echoes], task.codes)
            outcome.findings.sort(key=lambda finding: finding.order)
    return outcome
