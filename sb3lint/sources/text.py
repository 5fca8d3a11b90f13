"""Text addressed by line and column, and replacements in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from sb3lint.findings import Span

# str.splitlines() would also break at form feeds and U+2028, which Python does not.
LINE_END = re.compile(r"\r\n?|\n")


class EditError(Exception):
    """Edits that cannot be made. The message is one line, for the user."""


class Unreadable(Exception):
    """Content that cannot be checked: why, in one line, and the offset at which to say so."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


class Splice(NamedTuple):
    """Replace the characters from `start` up to `end`."""

    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Make replacements that are in order and do not overlap."""
    parts: list[str] = []
    position = 0
    for start, end, new in splices:
        parts += (text[position:start], new)
        position = end
    parts.append(text[position:])
    return "".join(parts)


def blanked(text: str) -> str:
    """Spaces in place of everything but line ends."""
    return re.sub(r"[^\r\n]", " ", text)


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    """The offset after whatever `pattern` matches at `position`."""
    match = pattern.match(text, position)
    return match.end() if match else position


class Text:
    """A script, a notebook cell or a notebook's JSON. Lines and columns count from 1."""

    def __init__(self, value: str, cell: int | None = None) -> None:
        self.value = value
        self.cell = cell
        self._starts: list[int] = []

    @property
    def starts(self) -> list[int]:
        """The offset at which each line starts."""
        if not self._starts:
            self._starts = [0, *(match.end() for match in LINE_END.finditer(self.value))]
        return self._starts

    def whole_line(self, number: int) -> str:
        """The line with its ending; empty if there is no such line."""
        if not 1 <= number <= len(self.starts):
            return ""
        return self.value[self.starts[number - 1] : self.offset(number + 1, 1)]

    def line(self, number: int) -> str:
        return self.whole_line(number).rstrip("\r\n")

    def line_number(self, offset: int) -> int:
        return bisect_right(self.starts, offset)

    def offset(self, line: int, column: int) -> int:
        """The offset of a position, kept within the text."""
        if line > len(self.starts):
            return len(self.value)
        return min(self.starts[max(line, 1) - 1] + max(column, 1) - 1, len(self.value))

    def offsets(self, span: Span) -> tuple[int, int]:
        return self.offset(span.line, span.column), self.offset(span.end_line, span.end_column)

    def span(self, start: int, end: int) -> Span:
        line, end_line = self.line_number(start), self.line_number(end)
        column, end_column = start - self.starts[line - 1], end - self.starts[end_line - 1]
        return Span(self.cell, line, column + 1, end_line, end_column + 1)

    def point(self, offset: int) -> Span:
        """The character at `offset`; an empty span at the end of a line."""
        offset = min(offset, len(self.value))
        return self.span(offset, offset + (self.value[offset : offset + 1] not in "\r\n"))
