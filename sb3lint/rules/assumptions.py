"""What a finding takes on trust about the libraries: their versions, and that they are stock."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from sb3lint.analysis.events import Named, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts, doubt_if
from sb3lint.findings import LIBRARY_TITLES, Assumption
from sb3lint.project.earlier import earliest, latest
from sb3lint.project.versions import Resolved, Versions
from sb3lint.rules import running, saved_runs
from sb3lint.rules.base import Report
from sb3lint.rules.catalogue import RULES

Holds = Callable[[Analysis], bool]

_PACKAGES = {"sb3": "stable_baselines3"}
_BY_VERSION = ("SB1", "SB4", "SB5", "SB7")
"""The families of rules that a release can decide."""
_ENOUGH = 2
_MAX_ASKED = 40


class Caveat(NamedTuple):
    words: str = ""
    doubts: Doubts = NO_DOUBTS
    assumption: Assumption | None = None
    """What `words` say, if they only ask for the version."""


def caveat(analysis: Analysis, report: Report, holds: Holds) -> Caveat:
    """An empty one, if the finding `holds` on all the libraries that the project may run on."""
    found = _of_versions(analysis, holds)
    is_checked_by_sb3 = isinstance(report.event, Setup) and report.raises is not None
    doubts = doubt_if(is_checked_by_sb3 and analysis.versions.sb3.is_fork, Doubt.STOCK_LIBRARY)
    doubts |= doubt_if(saved_runs.is_refuted(analysis, report), Doubt.STALE_OUTPUT)
    return found._replace(doubts=found.doubts | doubts)


def _needs_newest(analysis: Analysis, holds: Holds) -> tuple[str | None, set[str]]:
    """The library on whose oldest release it does not hold; and the libraries that are used."""
    now = analysis.versions
    imported = {event.name.partition(".")[0] for event in analysis.events(Named)}
    if imported.isdisjoint({"gym", "gymnasium"}) and (now.sb3.oldest or now.gymnasium.oldest):
        imported |= analysis.project.gyms & {"gymnasium"}
    oldest = earliest(now, uses_gym="gym" in imported, uses_gymnasium="gymnasium" in imported)
    return _decisive(analysis, oldest, imported, holds), imported


def _of_versions(analysis: Analysis, holds: Holds) -> Caveat:
    now = analysis.versions
    library, imported = _needs_newest(analysis, holds)
    if library:
        resolved = getattr(now, library)
        if resolved.is_fork:
            return Caveat(doubts=frozenset({Doubt.STOCK_LIBRARY}))
        assumption = Assumption(library, _series(resolved))
        doubt = Doubt.FRESH_INSTALL if resolved.assumed else Doubt.VERSION
        if resolved.assumed and _others_need_older(analysis, library):
            doubt = Doubt.OLDER_CODE
        return Caveat(assumption.words, frozenset({doubt}), assumption)
    if library := _decisive(analysis, latest(now), imported, holds):
        resolved = getattr(now, library)
        return Caveat(
            f" (with {LIBRARY_TITLES[library]} {_series(resolved)}: {resolved.source})",
            frozenset({Doubt.EARLIER_RUN if resolved.is_traced else Doubt.VERSION}),
        )
    return Caveat()


def _others_need_older(analysis: Analysis, library: str) -> bool:
    """An old idiom in one file may be a mistake. In several, it tells what the project is for."""
    key = (_others_need_older, library)
    if key not in analysis.notes:
        importers = analysis.project.documents_importing(_PACKAGES.get(library, library))
        others = (analysis.of(each.path) for each in islice(importers, _MAX_ASKED))
        older = (each for each in others if each and library in _needs_older(each))
        analysis.notes[key] = len(list(islice(older, _ENOUGH))) == _ENOUGH
    return bool(analysis.notes[key])


def _needs_older(analysis: Analysis) -> set[str | None]:
    """The libraries on whose newest release a line of this file fails, and on an older one not."""
    if _needs_older not in analysis.notes:
        analysis.notes[_needs_older] = {
            _needs_newest(analysis, partial(_stands, code, report))[0]
            for code in RULES
            if code.startswith(_BY_VERSION)
            for report in running.reports(analysis, code)
            if report.at.document is analysis.document
        }
    found: set[str | None] = analysis.notes[_needs_older]
    return found


def _stands(code: str, report: Report, analysis: Analysis) -> bool:
    return bool(running.at(analysis, code, report.at.node))


def _decisive(analysis: Analysis, other: Versions, imported: set[str], holds: Holds) -> str | None:
    """The library whose `other` version is to blame, if the finding does not hold there."""
    now = analysis.versions
    changed = [name for name in LIBRARY_TITLES if getattr(other, name) != getattr(now, name)]
    if not changed or holds(analysis.under(other)):
        return None
    alone = (
        name
        for name in changed[:-1]
        if name in imported
        and not holds(analysis.under(replace(now, **{name: getattr(other, name)})))
    )
    return next(alone, changed[-1])


def _series(resolved: Resolved) -> str:
    return ".".join(map(str, resolved.version[:2]))
