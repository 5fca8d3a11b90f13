"""Numbered source lines with underlined, labelled ranges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sb3lint.findings import Span
from sb3lint.reports.text import ERROR, FRAME, paint, visible, width

_MAX_WIDTH = 120
_LEAD = 30  # characters kept before the underline when a line is cut
_MAX_SPAN_LINES = 4
_CUT = "..."


class Label(NamedTuple):
    span: Span
    message: str
    primary: bool


class _Mark(NamedTuple):
    """A label's share of one line, as offsets into it."""

    start: int
    end: int
    message: str
    primary: bool


class Excerpt(NamedTuple):
    """Draws on one script or cell. `line` gives its text by line number."""

    line: Callable[[int], str]
    gutter: int
    color: bool

    def rows(self, labels: Sequence[Label]) -> Iterator[str]:
        marks: dict[int, list[_Mark]] = defaultdict(list)
        for label in labels:
            for number, mark in self._marks(label):
                marks[number].append(mark)
        yield self._row("")
        previous = None
        for number in sorted(marks):
            if previous == number - 2:
                yield from self._line(number - 1, [])
            elif previous not in (None, number - 1):
                yield paint(_CUT, FRAME, self.color)
            yield from self._line(number, marks[number])
            previous = number
        yield self._row("")

    def _marks(self, label: Label) -> Iterator[tuple[int, _Mark]]:
        span = label.span
        last = span.end_line
        if last > span.line and span.end_column == 1:
            last -= 1
        numbers: Sequence[int] = range(span.line, last + 1)
        if len(numbers) > _MAX_SPAN_LINES:
            numbers = (span.line, span.line + 1, last)
        for number in numbers:
            text = self.line(number)
            start = span.column - 1 if number == span.line else len(text) - len(text.lstrip())
            end = span.end_column - 1 if number == span.end_line else len(text.rstrip())
            if start < end or number == last:
                message = label.message if number == last else ""
                yield number, _Mark(min(start, len(text)), end, message, label.primary)

    def _line(self, number: int, marks: Sequence[_Mark]) -> Iterator[str]:
        text = self.line(number)
        if not marks:
            yield self._row(_window(text, 0)[1], number)
        shown = None
        for mark in sorted(marks, key=lambda mark: (not mark.primary, mark.start)):
            first, window = _window(text, mark.start)
            if window != shown:
                yield self._row(window, number)
                shown = window
            indent = width(_display(text[first : mark.start])) + (len(_CUT) if first else 0)
            length = min(width(_display(text[mark.start : mark.end])), width(window) - indent)
            underline = ("^" if mark.primary else "-") * max(length, 1)
            note = f"{underline} {visible(mark.message)}".rstrip()
            yield self._row(
                " " * indent + paint(note, ERROR if mark.primary else FRAME, self.color)
            )

    def _row(self, text: str, number: int | None = None) -> str:
        margin = paint(f"{number or '':>{self.gutter}} |", FRAME, self.color)
        return f"{margin} {text}".rstrip()


def _display(text: str) -> str:
    return visible(text.replace("\t", "    "))


def _window(text: str, focus: int) -> tuple[int, str]:
    """The part of a line that is shown for offset `focus`, and the offset where it starts."""
    if len(text) <= _MAX_WIDTH and width(_display(text)) <= _MAX_WIDTH:
        return 0, _display(text)
    first = 0
    if focus > _MAX_WIDTH // 2 or width(_display(text[:focus])) > _MAX_WIDTH // 2:
        first = max(focus - _LEAD, 0)
    last = min(len(text), first + _MAX_WIDTH)
    while last > focus + 1 and width(_display(text[first:last])) > _MAX_WIDTH - 2 * len(_CUT):
        last -= 1
    before, after = _CUT if first else "", _CUT if last < len(text) else ""
    return first, before + _display(text[first:last]) + after
