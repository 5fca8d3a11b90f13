"""From a rule's reports to findings: which stand, on which line, and with what fix."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import libcst as cst

from sb3lint.analysis.domain.configuration import place_in_file
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Construct, Event, Hook
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import VecEnv
from sb3lint.doubts import Doubt, Doubts
from sb3lint.findings import Finding, Fix, Related, Span
from sb3lint.fixes.editor import Editor, NoFix
from sb3lint.rules import assumptions, certainty, gate, running, safety
from sb3lint.rules.base import Report
from sb3lint.rules.catalogue import RULES
from sb3lint.rules.wording import kind_of, place


def findings(
    analysis: Analysis, code: str, reports: Sequence[Report] | None = None
) -> list[Finding]:
    """One for each place, by its least doubtful way.

    A mistake on another file's line stands on the call that leads there. That line is its twin.
    """
    found: dict[object, Finding] = {}
    reports = running.reports(analysis, code) if reports is None else reports
    for doubts, report, anchor in _best_ways(analysis, reports):
        others = [] if anchor is report.at else _elsewhere(analysis, code, report)
        if _stands_elsewhere(others, doubts):
            continue
        finding = _finding(analysis, code, report, anchor, doubts)
        finding = replace(finding, _aliases=_aliases(code, others))
        key = (anchor.node, finding._twins and report.at.node)
        found[key] = _together(found[key], finding) if key in found else finding
    return list(found.values())


def echoes(analysis: Analysis, code: str) -> Iterator[Finding]:
    """The calls that get no finding because another file has it by itself, with where that is."""
    reports = running.reports(analysis, code)
    abroad = [report for report in reports if report.at.document is not analysis.document]
    for doubts, report, anchor in _best_ways(analysis, abroad):
        others = _elsewhere(analysis, code, report)
        if _stands_elsewhere(others, doubts):
            yield replace(_bare(code, anchor), _aliases=_aliases(code, others))


def _best_ways(
    analysis: Analysis, reports: Sequence[Report]
) -> Iterator[tuple[Doubts, Report, Site]]:
    ways: dict[tuple[cst.CSTNode, cst.CSTNode], list[tuple[Report, Site]]] = {}
    for report in reports:
        if anchor := _anchor(analysis, report):
            # A fault in a class is one mistake, however often the file makes an instance.
            cause = report.at.node if isinstance(report.event, Construct) else anchor.node
            ways.setdefault((cause, report.at.node), []).append((report, anchor))
    for candidates in ways.values():
        weighed = [
            (certainty.doubts(analysis, report), report, anchor)
            for report, anchor in candidates
            if not certainty.is_refuted(analysis, report)
        ]
        if weighed:
            yield min(weighed, key=lambda each: gate.weight(each[0]))


def _together(first: Finding, second: Finding) -> Finding:
    """Mistakes in other files gather on the call that causes them."""
    if first.doubts != second.doubts:
        return min(first, second, key=lambda finding: len(finding.doubts))
    related = tuple(dict.fromkeys(first.related + second.related))
    return replace(first, related=related, _aliases=first._aliases + second._aliases)


def _anchor(analysis: Analysis, report: Report) -> Site | None:
    # A mistake in a settings file stands on the call that is given it.
    candidates = (*([] if place_in_file(report.at) else [report.at]), *report.event.site.stack())
    found = next((site for site in candidates if site.document is analysis.document), None)
    # A class is not at fault for what it inherits from another file.
    inherits = found is not None and found is not report.at and isinstance(found.node, cst.ClassDef)
    return None if inherits else found


def _elsewhere(analysis: Analysis, code: str, report: Report) -> list[tuple[Analysis, Report]]:
    """This mistake as other files on the way have it, without this file's help."""
    sites = (*report.at.stack(), *report.event.site.stack())
    documents = dict.fromkeys(s.document for s in sites if s.document is not analysis.document)
    return [
        (other, theirs)
        for other in filter(None, (analysis.of(document.path) for document in documents))
        for theirs in running.at(other, code, report.at.node)
    ]


def _stands_elsewhere(others: list[tuple[Analysis, Report]], doubts: Doubts) -> bool:
    """Whether one of them has it as surely."""
    return any(
        gate.against(doubts) or not gate.against(certainty.doubts(other, theirs))
        for other, theirs in others
    )


def _aliases(code: str, others: list[tuple[Analysis, Report]]) -> tuple[Finding, ...]:
    anchors = filter(None, (_anchor(other, theirs) for other, theirs in others))
    return tuple(dict.fromkeys(_bare(code, anchor) for anchor in anchors))


def _bare(code: str, site: Site) -> Finding:
    return Finding(str(site.document.path), _span(site), code, RULES[code].name, "")


def _finding(
    analysis: Analysis, code: str, report: Report, anchor: Site, doubts: Doubts
) -> Finding:
    node = report.at.node
    caveat = assumptions.caveat(analysis, report, lambda other: bool(running.at(other, code, node)))
    doubts |= caveat.doubts
    if Doubt.UNBOUND in doubts and running.at(analysis.without_slips, code, node):
        doubts -= {Doubt.UNBOUND}
    ending = caveat.words + gate.reservation(doubts)
    labels = tuple(doubt.label for doubt in gate.against(doubts))

    def on(site: Site, message: str, fix: Fix | None) -> Finding:
        path, related = str(site.document.path), tuple(_related(report, site))
        found = Finding(path, _span(site), code, RULES[code].name, message, related, fix, labels)
        return replace(found, _assumption=caveat.assumption)

    may_be_safe = not labels and (report.portable or not caveat.doubts)
    may_be_safe &= Doubt.SETTINGS not in doubts
    if place_in_file(report.at):
        return on(anchor, report.message + ending, None)
    if anchor is report.at:
        return on(anchor, report.message + ending, _fix(analysis, code, report, may_be_safe))
    call = on(anchor, f"In {place(analysis, report.at)}: {report.message}{ending}", None)
    if _is_right_for_a_caller(analysis, code, report):
        return call
    message = _as_seen_from(analysis, report) + ending
    return replace(
        call, _twins=(on(report.at, message, _fix(analysis, code, report, may_be_safe)),)
    )


def _as_seen_from(analysis: Analysis, report: Report) -> str:
    """The message for the helper's own file, where a bare line number means another line."""
    helper, caller = report.at.document.path.name, analysis.document.path.name
    marked = re.sub(r"\((?=(?:cell \d+, )?line \d+\))", lambda _: f"({caller}, ", report.message)
    return marked.replace(f"({helper}, line ", "(line ")


def _fix(analysis: Analysis, code: str, report: Report, may_be_safe: bool) -> Fix | None:
    if report.fix is None:
        return None
    try:
        fix = report.fix(Editor(report.at.document))
    except NoFix:
        return None
    if fix.safe and may_be_safe and safety.is_proved(analysis, code, report, fix):
        return fix
    callers = analysis.outside_callers(report.at) if report.basis else None
    return (
        None
        if certainty.is_mixed(report, [analysis, *(callers or ())])
        else replace(fix, safe=False)
    )


def _is_right_for_a_caller(analysis: Analysis, code: str, report: Report) -> bool:
    """Whether some known call goes through the helper's line without this mistake."""
    event, document = report.event, report.at.document
    if isinstance(event, Construct | Hook):
        return False
    home = analysis.of(document.path)
    if _is_right_for(code, report, analysis):
        return True
    if home is None:
        return False
    nodes = (report.at.node, event.site.node)
    passing = home.users_with(document, Analysis.nodes_reached, nodes)
    users = chain([home], passing if report.is_right_in is None else home.users(document))
    return home.shared(
        (_is_right_for, code, *nodes, type(event)),
        lambda: any(_is_right_for(code, report, e) for e in users),
    )


def _is_right_for(code: str, report: Report, user: Analysis) -> bool:
    event, node = report.event, report.at.node
    wrong = [each.event for each in running.by_place(user, code).get(node, ())]
    if report.is_right_in is not None:
        return not wrong and report.is_right_in(user)
    if event.site.document is not report.at.document:
        return not wrong and any(_way_to(site) for site, _ in user.seen.get(node, ()))
    known = {_way_to(e.site) for e in user.at(event.site.node, type(event)) if _is_known(e)}
    return bool(known - {(), *(_way_to(each.site) for each in wrong)})


def _is_known(event: Event) -> bool:
    subject = event.subject
    is_vague = isinstance(subject, VecEnv) and subject.core.vague
    return not (event.site.context.speculative or is_vague or getattr(subject, "presumed", False))


def _way_to(site: Site) -> tuple[cst.CSTNode, ...]:
    """The calls that lead there; none, in a function that is run without a caller."""
    return tuple(each.node for each in list(site.stack())[1:] if isinstance(each.node, cst.Call))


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
    cause = (
        "it is set here"
        if place_in_file(report.at)
        else "it happens here, with what this call passes"
    )
    evidence = [(report.at, cause), *report.evidence]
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
    lines = set()
    for site, message in evidence:
        if in_file := place_in_file(site):
            if in_file not in lines:
                lines.add(in_file)
                yield Related(*in_file, message)
        elif site is not None:
            span = _span(site)
            if (site.document, span.cell, span.line) not in shown:
                shown.add((site.document, span.cell, span.line))
                yield Related(str(site.document.path), span, message)
