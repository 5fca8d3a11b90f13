"""Pairing today's findings with earlier ones."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence

Key = tuple[str, ...]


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
