"""Pairing today's findings with earlier ones."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Sequence

from sb3lint.findings import Finding, Span

Key = tuple[str, ...]


def place(finding: Finding) -> tuple[str, Span, str]:
    return finding.path, finding.span, finding.code


def places(findings: Sequence[Finding]) -> list[Finding]:
    """The findings, then once each the other places where they could have been recorded."""
    taken = set(map(place, findings))
    others = {place(at): at for each in findings for at in (*each._twins, *each._aliases)}
    return [*findings, *(other for at, other in others.items() if at not in taken)]


def unmatched_findings(
    findings: Sequence[Finding], key_of: Callable[[Finding], Key], earlier: Sequence[Key]
) -> tuple[list[int], list[int]]:
    """As `unmatched`. A finding that calls cause in a helper is known by either side."""
    current = places(findings)
    left, gone = unmatched(list(map(key_of, current)), earlier)
    unknown = {place(current[index]) for index in left}

    def is_known_elsewhere(finding: Finding) -> bool:
        # One new call that causes it as surely makes it new.
        twins = [twin for twin in finding._twins if len(twin.doubts) <= len(finding.doubts)]
        if twins and unknown.isdisjoint(map(place, twins)):
            return True
        return not unknown.issuperset(map(place, finding._aliases))

    return [n for n in left if n < len(findings) and not is_known_elsewhere(findings[n])], gone


def unmatched(current: Sequence[Key], earlier: Sequence[Key]) -> tuple[list[int], list[int]]:
    """The indexes on each side that are left once pairs are made, one to one.

    Keys pair if their first parts are equal. The other parts, weightiest first, decide which of
    several equal findings is the new one: the longest agreement is paired first.
    """
    new, gone = list(range(len(current))), set(range(len(earlier)))
    for length in range(max(map(len, current), default=0), 0, -1):
        waiting: dict[Key, deque[int]] = defaultdict(deque)
        for index in sorted(gone):
            waiting[earlier[index][:length]].append(index)
        left = []
        for index in new:
            if partners := waiting.get(current[index][:length]):
                gone.remove(partners.popleft())
            else:
                left.append(index)
        new = left
    return new, sorted(gone)


def key(path: str, code: str, tokens: str, *tie_breaks: str) -> Key:
    return (f"{path}\0{code}\0{tokens}", *tie_breaks)
