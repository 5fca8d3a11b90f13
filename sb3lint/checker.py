"""Checking one file: analyse it, then ask each rule."""

from __future__ import annotations

from dataclasses import dataclass

from sb3lint import explain
from sb3lint.analysis import beliefs
from sb3lint.analysis.run import analysis_of
from sb3lint.findings import Finding, Span
from sb3lint.project.workspace import Project
from sb3lint.rules import configured, placement, saved_runs
from sb3lint.rules.catalogue import RULES
from sb3lint.sources.document import Document
from sb3lint.sources.stack import collector_paused, run_deep


@dataclass(frozen=True)
class Checked:
    findings: list[Finding]
    """Sorted, and before `noqa` is applied."""
    calls: int
    unknown_receivers: int
    """Of those `step`, `reset` and `predict` calls, the ones on something that is not known."""
    bounds_hit: int
    echoes: list[Finding]


def check_document(document: Document, project: Project, codes: frozenset[str]) -> Checked:
    with collector_paused():
        return run_deep(_check, document, project, codes)


def _check(document: Document, project: Project, codes: frozenset[str]) -> Checked:
    analysis = saved_runs.as_it_ran(analysis_of(document, project))
    findings = [each for code in sorted(codes) for each in configured.findings(analysis, code)]
    if "SB001" in codes:
        findings += [
            Finding(str(document.path), span, "SB001", RULES["SB001"].name, message)
            for span, message in document.problems
        ]
    calls = beliefs.driving_calls(analysis)
    findings.sort(key=lambda finding: finding.order)
    echoes = [each for code in sorted(codes) for each in placement.echoes(analysis, code)]
    unknown = list(calls.values()).count(False)
    return Checked(findings, len(calls), unknown, len(analysis.bounds), echoes)


def reveal(document: Document, project: Project, cell: int | None, line: int) -> list[str]:
    """What each env, model and result on a line is believed to be, and why."""
    return run_deep(explain.line, document, as_checked(document, project), cell, line)


def reveal_at(document: Document, project: Project, point: Span) -> tuple[Span, str] | None:
    """The same for the one expression at a position, with its span."""
    with collector_paused():
        return run_deep(explain.at, document, as_checked(document, project), point)


def as_checked(document: Document, project: Project) -> Project:
    """With the versions that the traces of earlier runs call for."""
    if not (document.saved_runs or saved_runs.is_traced(project.versions)):
        return project
    return run_deep(lambda: saved_runs.as_it_ran(analysis_of(document, project)).project)
