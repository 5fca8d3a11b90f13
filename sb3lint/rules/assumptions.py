"""Whether a finding holds only for a library version that the project does not settle."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from sb3lint.analysis.events import Named
from sb3lint.analysis.run import Analysis
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts
from sb3lint.project.earlier import earliest

_TITLES = {"gym": "gym", "gymnasium": "Gymnasium", "sb3": "SB3"}


class Caveat(NamedTuple):
    words: str = ""
    doubts: Doubts = NO_DOUBTS


def caveat(analysis: Analysis, holds: Callable[[Analysis], bool]) -> Caveat:
    """An empty one, if the finding `holds` on the oldest plausible libraries too."""
    now = analysis.versions
    imported = {event.name.partition(".")[0] for event in analysis.events(Named)}
    uses_gymnasium = "gymnasium" in imported
    if imported.isdisjoint({"gym", "gymnasium"}) and (now.sb3.oldest or now.gymnasium.oldest):
        uses_gymnasium = any(analysis.project.documents_importing("gymnasium"))
    oldest = earliest(now, uses_gym="gym" in imported, uses_gymnasium=uses_gymnasium)
    if holds(analysis.under(oldest)):
        return Caveat()
    *others, last = (name for name in _TITLES if getattr(oldest, name) != getattr(now, name))
    decisive = (
        name
        for name in others
        if (name in imported or (name == "gymnasium" and uses_gymnasium))
        and not holds(analysis.under(replace(now, **{name: getattr(oldest, name)})))
    )
    library = next(decisive, last)
    resolved = getattr(now, library)
    version = ".".join(map(str, resolved.version[:2]))
    return Caveat(
        f" (assuming {_TITLES[library]} {version}: set `--{library}-version` if it is older)",
        frozenset({Doubt.FRESH_INSTALL if resolved.assumed else Doubt.VERSION}),
    )
