"""From a rule's reports to findings: which stand, on which line, and with what fix."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib import import_module

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Construct, Hook
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.sites import Site
from sb3lint.findings import Finding, Related, Span
from sb3lint.fixes.editor import Editor, NoFix
from sb3lint.rules import assumptions, certainty
from sb3lint.rules.base import Report
from sb3lint.rules.catalogue import RULES
from sb3lint.rules.certainty import Support
from sb3lint.rules.wording import kind_of, place
from sb3lint.sources.document import Document

_IMPORTS_A_TEST_LIBRARY = re.compile(r"^(import|from) (pytest|unittest)\b", re.MULTILINE)
_Places = Callable[[Analysis], set[cst.CSTNode]]
"""Where one rule reports, in an analysis."""


def reports(analysis: Analysis, code: str) -> Iterator[Report]:
    """Those that lie on a path which is known to run, with no way round the error."""
    check = getattr(import_module(RULES[code].module), "check", None)
    for report in check(analysis) if check else ():
        site = report.event.site
        if not site.context.doubtful and not (report.raises and site.catches(report.raises)):
            yield report


def findings(analysis: Analysis, code: str) -> list[Finding]:
    """One for each place. Mistakes in other files gather on the call that causes them."""
    found: dict[cst.CSTNode, Finding] = {}
    done: set[tuple[cst.CSTNode, cst.CSTNode]] = set()

    @cache
    def places(other: Analysis) -> set[cst.CSTNode]:
        return {report.at.node for report in reports(other, code)}

    for report in reports(analysis, code):
        if report.raises is None and _is_a_test_module(analysis.document, None):
            continue
        anchor = _anchor(analysis, report)
        if anchor is None:
            continue
        # A fault in a class is one mistake, however often the file makes an instance.
        cause = report.at.node if isinstance(report.event, Construct) else anchor.node
        if (cause, report.at.node) in done:
            continue
        done.add((cause, report.at.node))
        if anchor is not report.at and _stands_elsewhere(analysis, report, places):
            continue
        if finding := _finding(analysis, code, report, anchor, places):
            first = found.setdefault(anchor.node, finding)
            related = tuple(dict.fromkeys(first.related + finding.related))
            found[anchor.node] = replace(first, related=related)
    return list(found.values())


@syntax.remembered
def _is_a_test_module(document: Document, _: None) -> bool:
    """Tests do odd things on purpose, so there only a crash is surely a mistake."""
    return _IMPORTS_A_TEST_LIBRARY.search(document.code) is not None


def _anchor(analysis: Analysis, report: Report) -> Site | None:
    candidates = (report.at, *report.event.site.stack())
    found = next((site for site in candidates if site.document is analysis.document), None)
    # A class is not at fault for what it inherits from another file.
    inherits = found is not None and found is not report.at and isinstance(found.node, cst.ClassDef)
    return None if inherits else found


def _stands_elsewhere(analysis: Analysis, report: Report, places: _Places) -> bool:
    """Whether another file on the way has this finding of its own, without this file's help."""
    sites = (*report.at.stack(), *report.event.site.stack())
    documents = dict.fromkeys(s.document for s in sites if s.document is not analysis.document)
    others = (analysis.of(document.path) for document in documents)
    return any(other and report.at.node in places(other) for other in others)


def _finding(
    analysis: Analysis, code: str, report: Report, anchor: Site, places: _Places
) -> Finding | None:
    is_here = anchor is report.at
    support = certainty.support(analysis, report) if is_here else Support.PARTIAL
    if support is Support.REFUTED:
        return None
    message = report.message if is_here else f"In {place(analysis, report.at)}: {report.message}"
    caveat = assumptions.caveat(
        analysis, lambda other: other is analysis or report.at.node in places(other)
    )
    fix = None
    if is_here and report.fix is not None and support is not Support.MIXED:
        with suppress(NoFix):
            fix = report.fix(Editor(analysis.document))
            breaks_older = caveat and not report.portable
            if breaks_older or analysis.pasted or support is not Support.FULL:
                fix = replace(fix, safe=False)
    span = _span(anchor)
    path = str(analysis.document.path)
    related = tuple(_related(report, anchor))
    return Finding(path, span, code, RULES[code].name, message + caveat, related, fix)


def _span(site: Site) -> Span:
    node = site.node
    if isinstance(node, cst.FunctionDef | cst.ClassDef):
        node = node.name
    elif isinstance(parent := site.document.parent(node), cst.AssignTarget) and isinstance(
        node, cst.Tuple | cst.List
    ):
        node = site.document.parent(parent) or node
    return site.document.span(node)


def _related(report: Report, anchor: Site) -> Iterator[Related]:
    evidence = [(report.at, "it happens here, with what this call passes"), *report.evidence]
    if subject := report.subject:
        what = kind_of(subject).partition(" ")[2]
        evidence.append(
            (
                subject.origin,
                f"the {what} {'is declared' if subject.presumed else 'comes from'} here",
            )
        )
    if not isinstance(report.event, Construct | Hook) or anchor is not report.at:
        evidence.append((report.event.site, "it goes wrong here"))
    own = _span(anchor)
    shown = {(anchor.document, own.cell, line) for line in range(own.line, own.end_line + 1)}
    for site, message in evidence:
        if site is not None:
            span = _span(site)
            if (site.document, span.cell, span.line) not in shown:
                shown.add((site.document, span.cell, span.line))
                yield Related(str(site.document.path), span, message)
