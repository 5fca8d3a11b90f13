"""Findings that a call in one file causes on a line of another.

Checking the caller gives the finding on the call, with the helper's line as its twin. Here it moves
to that line if the helper is checked too, and the calls become its twins.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from sb3lint.findings import Finding, Related, Span
from sb3lint.sources.document import Document

MAX_CALLERS = 50
"""Of the files that import a checked one, the nearest so many are asked what they cause in it."""


def caused(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    """By the helper's path, these findings as they stand on its lines."""
    found: dict[str, list[Finding]] = {}
    for call in findings:
        for twin in call._twins:
            evidence = Related(call.path, call.span, "with what this call passes")
            here = (call.path, call.span.cell, call.span.line)
            rest = [r for r in twin.related if (r.path, r.span.cell, r.span.line) != here]
            moved = replace(twin, related=(evidence, *rest), _twins=(replace(call, _twins=()),))
            found.setdefault(twin.path, []).append(replace(moved, _aliases=call._aliases))
    return found


def joined(own: list[Finding], others: Sequence[Finding]) -> list[Finding]:
    """One finding for each place and rule: the least speculative, with the evidence of its like."""
    if not others:
        return own
    groups: dict[tuple[str, Span, str], list[Finding]] = {}
    for finding in (*own, *sorted(others, key=lambda each: (each.order, each.related[0].path))):
        groups.setdefault((finding.path, finding.span, finding.code), []).append(finding)
    return sorted(map(_merged, groups.values()), key=lambda finding: finding.order)


def on_calls(findings: Iterable[Finding]) -> list[Finding]:
    """A call that causes several mistakes of one rule gets one finding."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        key = (finding.path, finding.span, finding.code) if finding._twins else id(finding)
        groups.setdefault(key, []).append(finding)
    return list(map(_merged, groups.values()))


def with_echoes(findings: Sequence[Finding], echoes: Iterable[Finding]) -> list[Finding]:
    """Each finding, with the calls that would have it if it did not stand by itself."""
    calls: dict[tuple[str, Span, str], list[Finding]] = {}
    for echo in echoes:
        for at in echo._aliases:
            calls.setdefault((at.path, at.span, at.code), []).append(echo)

    def aliases(finding: Finding) -> Iterator[Finding]:
        yield from finding._aliases
        for at in (finding, *finding._twins):
            yield from calls.get((at.path, at.span, at.code), ())

    return [replace(finding, _aliases=tuple(aliases(finding))) for finding in findings]


def _merged(group: Sequence[Finding]) -> Finding:
    best = min(group, key=lambda finding: len(finding.doubts))
    alike = [finding for finding in group if finding.doubts == best.doubts]
    related = tuple(dict.fromkeys(each for finding in alike for each in finding.related))
    twins = tuple(dict.fromkeys(twin for finding in group for twin in finding._twins))
    aliases = tuple(alias for finding in group for alias in finding._aliases)
    if not all(finding._twins for finding in alike):  # it stands without any caller
        twins, aliases = (), aliases + twins
    return replace(best, related=related, _twins=twins, _aliases=aliases)


def is_silenced_at(places: Sequence[Finding], document: Callable[[str], Document | None]) -> bool:
    """Whether a `noqa` comment covers one of a finding's twins or aliases."""
    if not places:
        return False
    from sb3lint.sources import noqa

    texts = [(place, document(place.path)) for place in places]
    return any(text and not noqa.suppress(text, [place]) for place, text in texts)
