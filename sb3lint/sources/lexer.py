"""Finds logical lines, strings and comments in any text, however broken or new its syntax.

`tokenize` is ten times slower, stops at the first error, and knows only the f-strings of the
Python that runs it.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import NamedTuple

from sb3lint.sources.text import skip

_LEADING = re.compile(r"[ \t\f]*(?:\\\r?\n[ \t\f]*)*")
_PLAIN = r"""[^][(){}#'"\n\\]*"""
# Brackets that hold nothing of interest are stepped over without leaving the regex engine.
_CODE = re.compile(rf"{_PLAIN}(?:(?:\({_PLAIN}\)|\[{_PLAIN}\]){_PLAIN})*")
_FIELD_CODE = re.compile(r"""[^][(){}#'"\n\\:]*""")
_COMMENT = re.compile(r"[^\r\n]*")
_TEMPLATE_PREFIX = re.compile(r"(?<!\w)(?:[ft]r?|r[ft])\Z", re.IGNORECASE)
_TEMPLATE_TEXT = re.compile(r"""[^\\{}'"\n]*""")
_NAMED_ESCAPE = re.compile(r"\\N\{[\w -]*\}")
_ESCAPE = r"\\(?:\r\n|[\s\S])?"
_STRINGS = {
    **{q: re.compile(rf"{q}[^{q}\\\n]*(?:{_ESCAPE}[^{q}\\\n]*)*{q}?") for q in "'\""},
    **{
        q * 3: re.compile(rf"{q * 3}[^{q}\\]*(?:(?:{_ESCAPE}|{q}(?!{q}{q}))[^{q}\\]*)*(?:{q * 3})?")
        for q in "'\""
    },
}


class LogicalLine(NamedTuple):
    """Offsets of a statement's indentation, of its first token, and of the end of its line."""

    begin: int
    start: int
    end: int


class _Field(NamedTuple):
    """An open replacement field of an f-string."""

    quote: str
    raw: bool
    in_format: bool


class Lexer:
    """Reads one logical line at a time. A line must end in LF or CRLF, or end the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines: list[LogicalLine] = []
        self.comments: list[tuple[int, int]] = []
        # Strings with their quotes, less the replacement fields of f-strings.
        self.literals: list[tuple[int, int]] = []
        # Line ends that are neither escaped nor inside a string.
        self.breaks: list[int] = []
        # The most brackets open at once, short by at most one.
        self.deepest = 0

    def read_line(self, begin: int) -> int:
        """Read the logical, blank or comment line at `begin`; return where the next one begins."""
        text = self.text
        position = start = skip(_LEADING, text, begin)
        opened: list[_Field | None] = []
        while True:
            field = opened[-1] if opened else None
            position = skip(_FIELD_CODE if field else _CODE, text, position)
            char = text[position : position + 1]
            if char == "\n" or not char:
                self.breaks.append(position)
                if not opened or not char:
                    break
                position += 1
            elif char in "([{":
                opened.append(None)
                if len(opened) > self.deepest:
                    self.deepest = len(opened)
                position += 1
            elif char in ")]}":
                position += 1
                if opened:
                    opened.pop()
                if field:
                    position = self._template(position, position, field, opened)
            elif char == "#":
                end = skip(_COMMENT, text, position)
                self.comments.append((position, end))
                position = end
            elif char == "\\":
                follows = text[position + 1 : position + 3]
                position += 3 if follows == "\r\n" else 2 if follows[:1] == "\n" else 1
            elif field and char == ":":
                position = self._template(
                    position, position + 1, field._replace(in_format=True), opened
                )
            else:
                position = self._string(position, opened)
        if text[start : start + 1] not in "#\r\n":
            self.lines.append(LogicalLine(begin, start, position))
        return position + 1

    def code_only(self, start: int, end: int) -> str:
        """That stretch of the text, with comments as spaces and literals as a quote and spaces."""
        chars = list(self.text[start:end])
        for ranges, lead in ((self.literals, '"'), (self.comments, " ")):
            for low, high in ranges[bisect_left(ranges, (start,)) : bisect_left(ranges, (end,))]:
                chars[low - start : high - start] = lead.ljust(high - low)
        return "".join(chars)

    def _string(self, start: int, opened: list[_Field | None]) -> int:
        text = self.text
        quote = text[start]
        if text.startswith(quote * 3, start):
            quote *= 3
        prefix = _TEMPLATE_PREFIX.search(text, max(start - 2, 0), start)
        if prefix:
            string = _Field(quote, "r" in prefix[0].lower(), in_format=False)
            return self._template(start, start + len(quote), string, opened)
        end = skip(_STRINGS[quote], text, start)
        self.literals.append((start, end))
        return end

    def _template(self, start: int, at: int, string: _Field, opened: list[_Field | None]) -> int:
        """Read an f-string's text, up to its end or to the next brace that is code."""
        text = self.text
        while True:
            at = skip(_TEMPLATE_TEXT, text, at)
            char = text[at : at + 1]
            if char == "\\":
                named = None if string.raw else _NAMED_ESCAPE.match(text, at)
                follows = text[at + 1 : at + 3]
                width = 3 if follows == "\r\n" else 1 if follows[:1] in "{}" else 2
                at = named.end() if named else at + width
            elif not string.in_format and text.startswith("{{", at):
                at += 2
            elif char == "{" or (char == "}" and string.in_format):
                if at > start:
                    self.literals.append((start, at))
                if char == "}":
                    return at
                opened.append(string)
                self.deepest = max(self.deepest, len(opened))
                return at + 1
            elif text.startswith(string.quote, at):
                at += len(string.quote)
                break
            elif not char or (char == "\n" and len(string.quote) == 1 and not string.in_format):
                break
            else:
                at += 1
        # A string that ends inside a format specification takes its open fields with it.
        while string.in_format and opened:
            string = opened.pop() or string
        if at > start:
            self.literals.append((start, at))
        return at


def lex(text: str) -> Lexer:
    """Read all of `text`."""
    lexer = Lexer(text)
    position = 0
    while position < len(text):
        position = lexer.read_line(position)
    return lexer
