"""Applies fixes in memory, pass after pass, until none is left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from sb3lint.findings import Edit, Finding, Fix
from sb3lint.sources.document import Document, EditError
from sb3lint.sources.noqa import suppress

MAX_PASSES = 100


@dataclass(frozen=True)
class Fixed:
    """The result. `remaining` refers to `document`; each of `fixed`, to the text of its pass."""

    document: Document
    fixed: list[Finding]
    remaining: list[Finding]


def fix_until_stable(
    document: Document, check: Callable[[Document], list[Finding]], *, unsafe: bool
) -> Fixed:
    """Fix what `check` finds, except under `noqa`.

    Of fixes that overlap, the later waits for the next pass. A fix that would break the code, and
    the fixes of a rule that never comes to rest, are dropped: their findings remain, with no fix.
    """
    first = suppress(document, check(document))
    restless: set[str] = set()
    while True:
        current, findings = document, first
        passes: list[list[Finding]] = []
        seen = {hash(document.data): 0}
        while True:
            findings = [replace(f, fix=None) if f.code in restless else f for f in findings]
            edited, applied, refused = _one_pass(current, findings, unsafe)
            if not applied:
                remaining = [replace(f, fix=None) if f.fix in refused else f for f in findings]
                return Fixed(current, [finding for done in passes for finding in done], remaining)
            passes.append(applied)
            if hash(edited.data) in seen or len(passes) > MAX_PASSES:
                loop = passes[seen.get(hash(edited.data), -2) :]
                restless.update(finding.code for done in loop for finding in done)
                break
            seen[hash(edited.data)] = len(passes)
            current = edited
            findings = suppress(current, check(current))


def _one_pass(
    document: Document, findings: list[Finding], unsafe: bool
) -> tuple[Document, list[Finding], set[Fix]]:
    """The edited document, the findings that this fixed, and the fixes that cannot be made."""
    ordered = sorted(findings, key=lambda finding: finding.order)
    offered = [f.fix for f in ordered if f.fix and (f.fix.safe or unsafe)]
    refused = {fix for fix in offered if all(document.text(e.span) == e.text for e in fix.edits)}
    while batch := _compatible(fix for fix in offered if fix not in refused):
        edited = _attempt(document, batch)
        if edited is None:
            if culprits := _culprits(document, batch):
                refused.update(culprits)
                continue
            # Each is sound alone, so the next pass can judge the others afresh.
            batch = batch[:1]
            edited = _attempt(document, batch) or document
        made = set(batch)
        return edited, [finding for finding in ordered if finding.fix in made], refused
    return document, [], refused


def _compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """Fixes whose edits are apart from each other's, or the very same."""
    batch = []
    taken: set[Edit] = set()
    by_line: dict[tuple[int | None, int], list[Edit]] = {}
    for fix in fixes:
        new = [(edit, line) for edit in fix.edits if edit not in taken for line in _lines(edit)]
        if any(_touch(edit, other) for edit, line in new for other in by_line.get(line, ())):
            continue
        batch.append(fix)
        taken.update(fix.edits)
        for edit, line in new:
            by_line.setdefault(line, []).append(edit)
    return batch


def _lines(edit: Edit) -> list[tuple[int | None, int]]:
    return [(edit.span.cell, line) for line in range(edit.span.line, edit.span.end_line + 1)]


def _touch(one: Edit, other: Edit) -> bool:
    """Do they overlap, or meet where the order of an insertion would be a guess?"""
    a, b = one.span, other.span
    if a.start == a.end or b.start == b.end:
        return a.start <= b.end and b.start <= a.end
    return a.start < b.end and b.start < a.end


def _attempt(document: Document, fixes: list[Fix]) -> Document | None:
    """The document after `fixes`, unless they fail, break it or change nothing."""
    result = with_edits(document, [fix.edits for fix in fixes])
    return None if result is None or result.data == document.data else result


def with_edits(document: Document, groups: Iterable[Sequence[Edit]]) -> Document | None:
    """The document after these groups of edits, unless they fail or break it."""
    edits: list[Edit] = []
    taken: set[Edit] = set()
    for group in groups:
        # Only another group's edit is a duplicate: one fix may well insert `)` twice in one place.
        edits += [edit for edit in group if edit not in taken]
        taken.update(group)
    try:
        result = Document(document.path, document.edited(sorted(edits, key=_order)))
    except EditError:
        return None
    return None if document.is_broken_by(result) else result


def _order(edit: Edit) -> int:
    """At one place: new lines above, then what joins the line, then new lines below."""
    below = edit.text.startswith(("\r", "\n", ";"))
    return 2 if below else 0 if "\n" in edit.text else 1


def _culprits(document: Document, failing: list[Fix]) -> list[Fix]:
    """The fixes that fail even alone, found by halving."""
    if len(failing) == 1:
        return failing
    middle = len(failing) // 2
    return [
        fix
        for half in (failing[:middle], failing[middle:])
        if _attempt(document, half) is None
        for fix in _culprits(document, half)
    ]
