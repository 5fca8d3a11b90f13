"""The one place that weighs doubts. docs/accuracy.md has the measurements behind its table."""

from __future__ import annotations

from sb3lint.doubts import Doubt, Doubts

SURE = frozenset(
    {
        Doubt.ANNOTATED,
        Doubt.ASSIGNED_ELSEWHERE,
        Doubt.FRESH_INSTALL,
        Doubt.ONE_BRANCH,
        Doubt.PRESUMED,
        Doubt.SETTINGS,
        Doubt.SWITCHED_OFF,
        Doubt.UNIMPORTED,
        Doubt.WRAPPED,
    }
)
"""A finding with no other doubts than these is shown by default."""
_NO_BEARING_ON_A_FIX = frozenset({Doubt.SWITCHED_OFF})


def against(doubts: Doubts) -> list[Doubt]:
    """Those that keep a finding unsure, in a fixed order."""
    return [doubt for doubt in Doubt if doubt in doubts and doubt not in SURE]


def weight(doubts: Doubts) -> tuple[int, int]:
    """Of several ways to one mistake, the lightest is reported."""
    return len(doubts - SURE), len(doubts)


def admits_a_safe_fix(doubts: Doubts) -> bool:
    return doubts <= _NO_BEARING_ON_A_FIX


def reservation(doubts: Doubts) -> str:
    """What an unsure finding's message ends with."""
    taken = [doubt.value for doubt in against(doubts)]
    return f" (unsure: takes on trust that {', and that '.join(taken)})" if taken else ""
