"""Refuses code that would overflow the native parser's stack, before the parser sees it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from sb3lint.sources.lexer import Lexer, LogicalLine
from sb3lint.sources.text import Unreadable

MAX_CHARACTERS = 8_000_000
# Python's own limits.
MAX_BRACKETS = 200
MAX_INDENTS = 99
# Levels of the tree: each chained operator, attribute, call and `elif` is one.
MAX_DEPTH = 5_000

_ELIF = re.compile(r"elif\b")
_ELSE = re.compile(r"else\b")
# Keywords may touch a number (`1or 2`), so the number must not swallow them.
_NUMBER = r"0[xX][\da-fA-F_]+|0[oObB][\d_]+|\d[\d_]*(?:\.[\d_]*)?(?:[eE][-+]?[\d_]+)?[jJ]?"
_TOKEN = re.compile(rf"{_NUMBER}|\w+|\*\*|//|<<|>>|[<>=!]=|\S")
_KEYWORDS = frozenset({"and", "async", "await", "for", "if", "lambda", "not", "or", "yield"})
_OPERATORS = frozenset({*"+-*/%@&|^~.", "**", "//", "<<", ">>"})


@dataclass
class _Level:
    """One open bracket."""

    chain: int = 1  # levels in the current item, not counting its bracketed parts
    inner: int = 0  # the deepest of those parts
    deepest: int = 0  # the deepest finished item
    headers: int = 0  # `lambda` and `for` headers, inside which a comma ends no item

    @property
    def depth(self) -> int:
        return max(self.deepest, self.chain + self.inner)


def check_size(text: str) -> None:
    """Raise `Unreadable` if `text` is too long to parse."""
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(
            f"Too large to check: {len(text):,} characters of code, "
            f"and the limit is {MAX_CHARACTERS:,}"
        )


def check_depth(lexer: Lexer) -> None:
    """Raise `Unreadable` if the tree would be too deep.

    A statement is no deeper than it is long, so ordinary ones are never looked into.
    """
    text = lexer.text
    many_brackets = lexer.deepest >= MAX_BRACKETS
    blocks: list[tuple[int, int]] = []  # indentation, and the `elif`s open at it
    branches = 0
    for line in lexer.lines:
        begin, start, end = line
        indent = start - begin
        if indent and text.count(" ", begin, start) != indent:
            indent = len(indentation(text, line).rpartition("\f")[2].expandtabs())
        while blocks and blocks[-1][0] > indent:
            branches -= blocks.pop()[1]
        if not blocks or blocks[-1][0] < indent:
            blocks.append((indent, 0))
            if len(blocks) > MAX_INDENTS + 1:
                raise _too_deep(f"{MAX_INDENTS} levels of indentation", start)
        if text[start] == "e" and _ELIF.match(text, start):
            blocks[-1] = (indent, blocks[-1][1] + 1)
            branches += 1
            if branches > MAX_DEPTH:
                raise _too_deep(f"{MAX_DEPTH:,} `elif` branches", start)
        elif blocks[-1][1] and not _ELSE.match(text, start):
            branches -= blocks[-1][1]
            blocks[-1] = (indent, 0)
        if end - start > (MAX_BRACKETS if many_brackets else MAX_DEPTH):
            _check_statement(lexer.code_only(start, end), start)


def indentation(text: str, line: LogicalLine) -> str:
    """A line's indentation. Of several joined by backslashes, Python takes the first it finds."""
    parts = (part.lstrip("\r\n") for part in text[line.begin : line.start].split("\\"))
    return next(filter(None, parts), "")


def _check_statement(code: str, start: int) -> None:
    levels = [_Level()]
    for match in _TOKEN.finditer(code):
        token, level = match[0], levels[-1]
        if token in ("(", "[", "{"):
            # Braces side by side are an f-string's fields, which are siblings.
            level.chain += token != "{"
            levels.append(_Level())
            if len(levels) > MAX_BRACKETS + 1:
                raise _too_deep(f"{MAX_BRACKETS} levels of brackets", start + match.start())
        elif token in (")", "]", "}") and len(levels) > 1:
            levels.pop()
            levels[-1].inner = max(levels[-1].inner, level.depth)
        elif token in (",", ";") and not level.headers:
            levels[-1] = _Level(deepest=level.depth)
        elif token in (":", "in"):
            level.headers = max(level.headers - 1, 0)
        elif token in _OPERATORS or token in _KEYWORDS:
            level.chain += 1
            level.headers += token in ("lambda", "for")
    if sum(level.depth for level in levels) > MAX_DEPTH:
        raise _too_deep(f"{MAX_DEPTH:,} chained operations in one expression", start)


def _too_deep(limit: str, offset: int) -> Unreadable:
    return Unreadable(f"Too deeply nested to check: more than {limit}", offset)
