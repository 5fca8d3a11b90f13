"""What a rule gives back. A rule is a module with `check(analysis) -> Iterator[Report]`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import libcst as cst

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Event
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Instance, Value
from sb3lint.doubts import NO_DOUBTS, Doubts
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor

Evidence = tuple[Site | None, str]


@dataclass
class Report:
    at: Site
    """The code to change. If it is in another file, the finding stands on the call from here."""
    event: Event
    """Where it goes wrong."""
    message: str
    raises: str | None = None
    """The error at run time. A handler for it around the event silences the finding."""
    evidence: Sequence[Evidence] = ()
    fix: Callable[[Editor], Fix] | None = None
    """May raise `NoFix`."""
    subject: Instance | None = None
    """The env or model that the finding is about: evidence, and a check on the fix's safety."""
    basis: tuple[cst.CSTNode, Value] | None = None
    """A node and its value here. The fix is safe only if the node always has that kind of value."""
    rests_on: Sequence[Value | None] = ()
    """Other values than the event's subject that make this a mistake. It shares their doubts."""
    doubts: Doubts = NO_DOUBTS
    """What the rule's claim itself takes on trust, such as that a silent mistake has an effect."""
    is_right_in: Callable[[Analysis], bool] | None = None
    """Whether another file shows the line to be right, where passing through it does not."""
    portable: bool = False
    """The fix is right on older libraries too, where the code worked as it was."""
