"""What a finding takes on trust about the libraries: their versions, and that they are stock."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from sb3lint.analysis.events import Named, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts, doubt_if
from sb3lint.findings import LIBRARY_TITLES, Assumption
from sb3lint.project.earlier import earliest, latest
from sb3lint.project.versions import Resolved, Versions
from sb3lint.rules import saved_runs
from sb3lint.rules.base import Report

Holds = Callable[[Analysis], bool]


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


def _of_versions(analysis: Analysis, holds: Holds) -> Caveat:
    now = analysis.versions
    imported = {event.name.partition(".")[0] for event in analysis.events(Named)}
    if imported.isdisjoint({"gym", "gymnasium"}) and (now.sb3.oldest or now.gymnasium.oldest):
        imported |= analysis.project.gyms & {"gymnasium"}
    oldest = earliest(now, uses_gym="gym" in imported, uses_gymnasium="gymnasium" in imported)
    if library := _decisive(analysis, oldest, imported, holds):
        resolved = getattr(now, library)
        if resolved.is_fork:
            return Caveat(doubts=frozenset({Doubt.STOCK_LIBRARY}))
        assumption = Assumption(library, _series(resolved))
        doubt = Doubt.FRESH_INSTALL if resolved.assumed else Doubt.VERSION
        return Caveat(assumption.words, frozenset({doubt}), assumption)
    if library := _decisive(analysis, latest(now), imported, holds):
        resolved = getattr(now, library)
        return Caveat(
            f" (with {LIBRARY_TITLES[library]} {_series(resolved)}: {resolved.source})",
            frozenset({Doubt.EARLIER_RUN if resolved.is_traced else Doubt.VERSION}),
        )
    return Caveat()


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
