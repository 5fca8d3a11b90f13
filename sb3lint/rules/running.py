"""Running a rule on an analysis, once."""

from __future__ import annotations

from importlib import import_module

import libcst as cst

from sb3lint.analysis.run import Analysis
from sb3lint.rules.base import Report
from sb3lint.rules.catalogue import RULES


def reports(analysis: Analysis, code: str) -> list[Report]:
    """Those that lie on a path which may run, with no way round the error."""
    return [each for found in by_place(analysis, code).values() for each in found if stands(each)]


def at(analysis: Analysis, code: str, node: cst.CSTNode) -> list[Report]:
    return list(filter(stands, by_place(analysis, code).get(node, ())))


def by_place(analysis: Analysis, code: str) -> dict[cst.CSTNode, list[Report]]:
    """Everything that the rule says, by the code that it would change."""
    key = (by_place, code)
    if key not in analysis.notes:
        check = getattr(import_module(RULES[code].module), "check", None)
        places: dict[cst.CSTNode, list[Report]] = {}
        for report in check(analysis) if check else ():
            places.setdefault(report.at.node, []).append(report)
        analysis.notes[key] = places
    found: dict[cst.CSTNode, list[Report]] = analysis.notes[key]
    return found


def stands(report: Report) -> bool:
    return not report.event.site.context.speculative and not is_caught(report)


def is_caught(report: Report) -> bool:
    return report.raises is not None and report.event.site.catches(report.raises)
