"""Fixes as review suggestions: replacements of whole lines of the file on disk.

A review comment holds one replacement, and replacements that share a line cannot both be
accepted. So a fix's edits become one suggestion, and so do fixes whose lines overlap.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from sb3lint.findings import Edit, Finding
from sb3lint.fixes.apply import fix_until_stable
from sb3lint.sources.document import Document, EditError


@dataclass(frozen=True)
class Suggestion:
    """Replace from the start of `line` up to a byte column of `end_line`. Both count from 1."""

    findings: tuple[Finding, ...]
    line: int
    end_line: int
    end_column: int
    text: str


def suggest(document: Document, findings: Sequence[Finding]) -> list[Suggestion]:
    """Suggestions on separate lines, for the fixes that one pass of `--fix` would apply."""
    one_pass = fix_until_stable(
        document, lambda current: list(findings) if current is document else [], unsafe=True
    )
    singles = [_suggestion(document, (finding,)) for finding in one_pass.fixed]
    merged: list[Suggestion] = []
    for suggestion in sorted(filter(None, singles), key=lambda suggestion: suggestion.line):
        if not merged or merged[-1].end_line < suggestion.line:
            merged.append(suggestion)
        elif both := _suggestion(document, merged[-1].findings + suggestion.findings):
            merged[-1] = both
    return merged


def _suggestion(document: Document, findings: tuple[Finding, ...]) -> Suggestion | None:
    """None if the new text is not UTF-8, which a review service would write back."""
    edits: list[Edit] = []
    for fix in filter(None, (finding.fix for finding in findings)):
        edits += [edit for edit in fix.edits if edit not in edits]
    try:
        old, new = document.data.split(b"\n"), document.edited(edits).split(b"\n")
    except EditError:
        return None
    # Both sides keep a line: a suggestion cannot stand between lines, or after the last one.
    while min(len(old), len(new)) > 1 and old[-1] == new[-1]:
        del old[-1], new[-1]
    first = 0
    while min(len(old), len(new)) > first + 1 and old[first] == new[first]:
        first += 1
    if old[-1].endswith(b"\r") and new[-1].endswith(b"\r"):
        old[-1], new[-1] = old[-1][:-1], new[-1][:-1]
    try:
        text = b"\n".join(new[first:]).decode()
    except UnicodeDecodeError:
        return None
    ordered = tuple(sorted(findings, key=lambda finding: finding.order))
    return Suggestion(ordered, first + 1, len(old), len(old[-1]) + 1, text)
