"""Parses a script or a masked cell, including the valid Python that LibCST turns down."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from sb3lint.sources import limits
from sb3lint.sources.diagnosis import diagnose
from sb3lint.sources.lexer import Lexer, LogicalLine, lex
from sb3lint.sources.stack import collector_paused
from sb3lint.sources.text import Splice, spliced

if TYPE_CHECKING:
    from libcst import Module

_PARENTHESIZED_TARGET = re.compile(
    r"(?:^|(?<=[;:]))\s*(\([\s(]*)([^():;=]+)(\)[\s)]*)[\s\\]*:(?!=)"
)
_STRING_GAP = re.compile(r"""[\s\\]*[a-zA-Z]{0,2}""")
# LibCST gives up at 3,000 adjacent strings.
_STRINGS_IN_A_ROW = 1_000


def normalized(text: str) -> str:
    """The same length of text without lone CRs and lone surrogates, which LibCST mishandles."""
    if "\r" in text:
        text = re.sub(r"\r(?!\n)", "\n", text)
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)


def runnable(lexer: Lexer, *, is_cell: bool) -> str:
    """The text that Python is given: IPython takes the first line's indentation off a cell."""
    text = lexer.text
    if not is_cell or not lexer.lines or not (indent := limits.indentation(text, lexer.lines[0])):
        return text
    indented = (line.begin for line in lexer.lines if text.startswith(indent, line.begin))
    return spliced(text, (Splice(begin, begin + len(indent), "") for begin in indented))


def parse(lexer: Lexer, is_cell: bool) -> Module:
    """The tree of the lexed text. Raises `Unreadable`. Needs a deep stack."""
    limits.check_depth(lexer)
    code = runnable(lexer, is_cell=is_cell)
    outcome = _attempt(code)
    if isinstance(outcome, BaseException):
        simpler = _respelled(code)
        if simpler != code:
            outcome = _attempt(simpler)
        if isinstance(outcome, BaseException):
            raise diagnose(lexer, simpler, outcome, is_cell=is_cell)
    return outcome


def _attempt(code: str) -> Module | BaseException:
    if code.startswith("\ufeff"):
        # The file's own mark is gone by now. LibCST would skip a second one; Python does not.
        return SyntaxError("misplaced byte-order mark")
    try:
        from libcst import parse_module

        with collector_paused():
            return parse_module(code if code.endswith("\n") else code + "\n")
    except (ImportError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the native parser is not an Exception
        return error


def _respelled(code: str) -> str:
    """Equivalent code on the same lines, in spellings that LibCST accepts."""
    lexer = lex(code)
    splices = [*_string_breaks(lexer)]
    for line in lexer.lines:
        splices += _plain_forms(lexer, line)
    return spliced(code, sorted(splices))


def _plain_forms(lexer: Lexer, line: LogicalLine) -> Iterator[Splice]:
    """Drop backslash lines before a statement, and the parentheses of `(x): int`."""
    text = lexer.text
    if breaks := text.count("\n", line.begin, line.start):
        yield Splice(line.begin, line.start, "\n" * breaks + limits.indentation(text, line))
    if not re.search(r"\)[\s\\]*:[\s\\]*[^\s#]", text[line.start : line.end]):
        return
    code = lexer.code_only(line.start, line.end)
    for match in _PARENTHESIZED_TARGET.finditer(code):
        before = code[: match.start()]
        is_outermost = sum(map(before.count, "([{")) == sum(map(before.count, ")]}"))
        is_plain = "\n" not in "".join(match.groups()) and "lambda" not in before
        if is_outermost and is_plain and match[1].count("(") == match[3].count(")"):
            for group in (1, 3):
                yield Splice(line.start + match.start(group), line.start + match.end(group), "")


def _string_breaks(lexer: Lexer) -> Iterator[Splice]:
    """Cut very long runs of adjacent strings with a `+`."""
    run = 0
    for (_, end), (start, _) in pairwise(lexer.literals):
        run = run + 1 if _STRING_GAP.fullmatch(lexer.code_only(end, start)) else 0
        if run >= _STRINGS_IN_A_ROW:
            run = 0
            yield Splice(end, end, "+")
