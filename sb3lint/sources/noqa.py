"""`noqa` comments, read exactly as flake8 reads them so that both front ends agree."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from sb3lint.findings import Edit, Finding, Fix, Span
from sb3lint.sources.block import Block
from sb3lint.sources.document import Document

_MENTION = re.compile("noqa", re.IGNORECASE)
_CODE = re.compile(r"[^,\s]+")
_NOT_CHECKED, _UNUSED = "SB001", "SB002"


@dataclass(frozen=True)
class _Directive:
    """A `noqa`, by its offsets in a cell. It has no codes if it silences everything."""

    cell: int | None
    start: int
    end: int
    codes: tuple[str, ...]

    def covers(self, code: str) -> bool:
        return not self.codes or code.startswith(self.codes)


def suppress(document: Document, findings: Iterable[Finding]) -> list[Finding]:
    """The findings that no `noqa` silences, without any fix that would edit a silenced line."""
    findings = list(findings)
    if not findings or not _MENTION.search(document.code):
        return findings
    if _is_file_silenced(document):
        return []
    return [
        replace(finding, fix=None) if any(_in_way_of_fix(document, finding)) else finding
        for finding in findings
        if not _silencing(document, finding)
    ]


def unused(
    document: Document, findings: Iterable[Finding], selected: frozenset[str]
) -> list[Finding]:
    """SB002 for each comment naming a `selected` code in vain. `findings` are unsuppressed."""
    if not _MENTION.search(document.code) or _is_file_silenced(document):
        return []
    findings = list(findings)
    if any(finding.code == _NOT_CHECKED for finding in findings):
        return []  # a comment may be for a finding that the unchecked part hides
    used = {
        (directive, finding.code)
        for finding in findings
        for directive in (_silencing(document, finding), *_in_way_of_fix(document, finding))
    }
    reports = []
    for block, directive, comment in _comments(document):
        idle = [c for c in directive.codes if c in selected and (directive, c) not in used]
        if idle and not directive.covers(_UNUSED):
            idle = list(dict.fromkeys(idle))
            title = f"Remove {', '.join(idle)} from the `noqa` comment"
            reports.append(
                Finding(
                    str(document.path),
                    block.span(directive.start, directive.end),
                    _UNUSED,
                    "unused-noqa",
                    f"This `noqa` suppresses no {' or '.join(idle)} finding. Remove the "
                    + ("code" if len(idle) == 1 else "codes"),
                    fix=Fix(title, True, (_removal(block, directive, comment, idle),)),
                )
            )
    return reports


def additions(document: Document, findings: Iterable[Finding]) -> list[Edit]:
    """Edits that silence `findings`, one for each line that needs a comment or a longer one."""
    wanted: dict[tuple[int | None, int, int], set[str]] = defaultdict(set)
    for finding in suppress(document, findings):
        block = document.blocks.get(finding.span.cell)
        if block and finding.code not in (_NOT_CHECKED, _UNUSED):
            wanted[(block.cell, *_reach(block, finding.span.line))].add(finding.code)
    edits = []
    for (cell, start, end), codes in wanted.items():
        block = document.blocks[cell]
        listed = ", ".join(sorted(codes))
        directive = _search(block, start, end)
        if directive is None:
            line = block.value[start:end].rstrip("\r")
            span = block.span(start + len(line.rstrip(" \t")), start + len(line))
            edits.append(Edit(span, f"  # noqa: {listed}"))
        elif _comment_around(block, directive):  # flake8 stops at a `noqa` inside a string
            edits.append(Edit(block.span(directive.end, directive.end), f", {listed}"))
    return edits


def _is_file_silenced(document: Document) -> bool:
    from flake8.defaults import NOQA_FILE  # type: ignore[import-untyped, unused-ignore]

    return any(NOQA_FILE.match(block.line(line)) for block, line in _mentions(document))


def _mentions(document: Document) -> Iterator[tuple[Block, int]]:
    for block in document.blocks.values():
        for match in _MENTION.finditer(block.value):
            yield block, block.line_number(match.start())


def _reach(block: Block, line: int) -> tuple[int, int]:
    """The offsets of `line` and of the lines that backslashes and strings join to it."""
    breaks = block.lexer.breaks
    index = bisect_left(breaks, block.offset(line, 1))
    start = breaks[index - 1] + 1 if index else 0
    return start, breaks[index] if index < len(breaks) else len(block.value)


def _search(block: Block, start: int, end: int) -> _Directive | None:
    from flake8.defaults import NOQA_INLINE_REGEXP

    match = NOQA_INLINE_REGEXP.search(block.value, start, end)
    if match is None:
        return None
    length = len(re.sub(r"[,\s]+\Z", "", match[0]))
    codes = tuple(_CODE.findall(match["codes"] or ""))
    return _Directive(block.cell, match.start(), match.start() + length, codes)


def _covering(document: Document, cell: int | None, line: int, code: str) -> _Directive | None:
    block = document.blocks.get(cell)
    directive = _search(block, *_reach(block, line)) if block else None
    return directive if directive and directive.covers(code) else None


def _silencing(document: Document, finding: Finding) -> _Directive | None:
    return _covering(document, finding.span.cell, finding.span.line, finding.code)


def _in_way_of_fix(document: Document, finding: Finding) -> Iterator[_Directive]:
    for edit in finding.fix.edits if finding.fix else ():
        for line in _lines_changed(document, edit):
            if directive := _covering(document, edit.span.cell, line, finding.code):
                yield directive


def _lines_changed(document: Document, edit: Edit) -> range:
    """Whole lines put in before or after a line leave that line as it is."""
    span, text = edit.span, edit.text
    is_insertion = span.start == span.end
    at_line_end = span.column > len(document.line(span.cell, span.line))
    if is_insertion and at_line_end and text.startswith(("\r", "\n")):
        return range(0)
    ends_a_line = text.endswith(("\r", "\n")) or (not text and span.column == 1)
    if span.end_column == 1 and ends_a_line:
        return range(span.line, span.end_line)
    before = document.text(Span(span.cell, span.line, 1, span.line, span.column))
    if is_insertion and before.isspace() and text.endswith((f"\n{before}", f"\r{before}")):
        return range(0)
    return range(span.line, span.end_line + 1)


def _comments(document: Document) -> Iterator[tuple[Block, _Directive, tuple[int, int]]]:
    """The directives that flake8 would heed and that are real comments."""
    places = dict.fromkeys((block, _reach(block, line)) for block, line in _mentions(document))
    for block, reach in places:
        directive = _search(block, *reach)
        if directive and (comment := _comment_around(block, directive)):
            yield block, directive, comment


def _comment_around(block: Block, directive: _Directive) -> tuple[int, int] | None:
    comments = block.lexer.comments
    index = bisect_left(comments, (directive.start + 1,)) - 1
    return comments[index] if index >= 0 and directive.end <= comments[index][1] else None


def _removal(
    block: Block, directive: _Directive, comment: tuple[int, int], idle: list[str]
) -> Edit:
    """Take codes out of a directive, or the directive out of its comment. Other words stay."""
    text, start, end = block.value, directive.start, directive.end
    if kept := [code for code in directive.codes if code not in idle]:
        separator = ", " if ", " in text[start:end] else ","
        first = text.index(directive.codes[0], start + len("# noqa:"))
        return Edit(block.span(first, end), separator.join(kept))
    if remark := text[end : comment[1]].lstrip(" \t,:;-"):
        lead = "" if remark.startswith("#") else "# "
        return Edit(block.span(start, comment[1] - len(remark)), lead)
    line = block.line_number(start)
    line_start = block.offset(line, 1)
    if before := text[line_start:start].rstrip(" \t"):
        return Edit(block.span(line_start + len(before), comment[1]), "")
    return Edit(block.span(line_start, block.offset(line + 1, 1)), "")
