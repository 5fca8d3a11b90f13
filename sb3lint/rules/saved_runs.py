"""Weighing the traces of earlier runs against what the rules say would fail."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.run import Analysis
from sb3lint.project.earlier import eras
from sb3lint.project.versions import Versions
from sb3lint.rules import running
from sb3lint.rules.base import Report
from sb3lint.rules.catalogue import RULES


def as_it_ran(analysis: Analysis) -> Analysis:
    """Under the newest admitted libraries on which the fewest such lines fail."""
    analysis = _without_void_traces(analysis)
    if not analysis.document.saved_runs:
        return analysis
    best, fewest = analysis, _refuted(analysis)
    if fewest:
        source = f"a line that ran, in cell {min(cell for cell, _ in fewest)}"
        for versions in eras(analysis.versions, analysis.project.gyms, source):
            other = analysis.under(versions)
            if len(left := _refuted(other)) < len(fewest):
                best, fewest = other, left
            if not fewest:
                break
    return best


def is_refuted(analysis: Analysis, report: Report) -> bool:
    return _cell_that_ran(analysis, report) is not None


def _without_void_traces(analysis: Analysis) -> Analysis:
    """A file that imports what came only later has not run on the libraries of that trace."""
    if not is_traced(analysis.versions):
        return analysis
    failing = [each for each in running.reports(analysis, "SB706") if each.raises == "ImportError"]
    if not failing:
        return analysis
    other = analysis.under(analysis.project.resolve_versions(with_traces=False))
    is_void = any(not running.at(other, "SB706", each.at.node) for each in failing)
    return other if is_void else analysis


def is_traced(versions: Versions) -> bool:
    return any(library.is_traced for library in vars(versions).values())


def _refuted(analysis: Analysis) -> set[tuple[int, cst.CSTNode]]:
    return {
        (cell, report.event.site.node)
        for code in RULES
        for report in running.reports(analysis, code)
        if (cell := _cell_that_ran(analysis, report))
    }


def _cell_that_ran(analysis: Analysis, report: Report) -> int | None:
    document, site = analysis.document, report.event.site
    if report.raises is None or not document.saved_runs or site.context.doubts:
        return None
    *_, top = sites = list(site.stack())
    is_called = not isinstance(top.node, cst.FunctionDef | cst.ClassDef | cst.Lambda)
    if top.document is not document or not is_called or any(map(_is_in_a_hook, sites)):
        return None
    span = document.span(top.node)
    run = document.saved_runs.get(span.cell or 0)
    if run is None or (run.stopped_at is not None and run.stopped_at <= span.end_line):
        return None
    # An error may have been swallowed, and a branch skipped.
    doubtful = (cst.Try, cst.If, cst.IfExp, cst.Match) if site.context.controls else (cst.Try,)
    is_doubtful = any(isinstance(node, doubtful) for each in sites for node in _around(each))
    return None if is_doubtful else span.cell


def _is_in_a_hook(site: Site) -> bool:
    """The analysis runs the methods of an env or a callback whether or not anything calls them."""
    function, receiver = site.frame.function, site.frame.receiver
    return bool(function and receiver and receiver.tracked and function.name != "__init__")


def _around(site: Site) -> Iterator[cst.CSTNode]:
    node = site.document.parent(site.node)
    while node is not None and not isinstance(node, cst.FunctionDef | cst.Lambda):
        yield node
        node = site.document.parent(node)
