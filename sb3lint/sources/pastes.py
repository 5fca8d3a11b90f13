"""Finds the Python in a pasted block, among prompts, output, tracebacks and elisions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from sb3lint.findings import Span
from sb3lint.sources.block import Block
from sb3lint.sources.lexer import Lexer, lex
from sb3lint.sources.magics import mask
from sb3lint.sources.masked import UNKNOWN, Masked
from sb3lint.sources.text import Splice, Unreadable, blanked, spliced

PROMPT = re.compile(r"[ \t]*(?:>>>|In \[\d+\]:)(?: |(?=\r?$))", re.MULTILINE)
_CONTINUATION = re.compile(r"[ \t]*\.\.\.:?(?: |(?=\r?$))", re.MULTILINE)
_TRACEBACK = re.compile(
    r"""\s*(?:(?:\w+ +)?Traceback \(most recent call|File (?:".*", line \d|\S+:\d+)|Cell In ?\[)"""
)
_ERROR = re.compile(r"\s*[\w.]*(?:Error|Exception|Interrupt)(?::|\s*$)")
_CLAUSE = re.compile(r"\s*(?:else|elif|except|finally)\b")
_BRACKET_OR_ELISION = re.compile(r"(\w?)([([{])|[)\]}]|(?<=[(,])\s*(\.\.\.)(?=\s*[,)])")
# Each failure may read the rest of the block, and a block that fails this often is a log.
_MAX_FAILURES = 50


class Piece(Block):
    """Whole lines of a Markdown file, from `first_line` on, with margins and prompts as spaces."""

    def __init__(self, lines: list[str], first_line: int) -> None:
        super().__init__("".join(lines))
        self.first_line = first_line
        self.last_line = first_line + len(lines) - 1
        self.is_interactive = True

    @cached_property
    def masked(self) -> Masked:
        masked = mask(self.value)
        return masked._replace(code=spliced(masked.code, _elisions(masked.code)))

    @property
    def is_python(self) -> bool:
        return self.compiles or self.parses

    def span(self, start: int, end: int) -> Span:
        """In the file."""
        span, above = super().span(start, end), self.first_line - 1
        return replace(span, line=span.line + above, end_line=span.end_line + above)


class Retired(Piece):
    """Code that the page shows as how things used to be done. It is no part of the program."""

    @cached_property
    def parsed(self) -> Unreadable:
        return Unreadable("The page shows this as old code")

    @property
    def is_python(self) -> bool:
        return False


def pieces(lines: list[str], first_line: int) -> list[Piece]:
    """The block as runs of Python, and as the statements between them that do not parse."""
    prompts = [number for number, line in enumerate(lines) if PROMPT.match(line)]
    before = lines[: prompts[0]] if prompts else lines
    whole = Piece(lines, first_line)
    # `In [1]: x = 0` is valid Python, and a docstring may hold `>>>`.
    if not all(map(_is_empty, before)) and whole.is_python:
        return [whole]
    found = list(_statements(before, first_line))
    first_line += len(before)
    for _, group in groupby(_typed(lines[len(before) :]), key=lambda pair: pair[0]):
        typed = [line for _, line in group]
        session = Piece(typed, first_line)
        found += [session] if session.is_python else _statements(typed, first_line)
        first_line += len(typed)
    return found


def _typed(session: list[str]) -> Iterator[tuple[int, str]]:
    """Each line without its prompt, or blank if it is output, and the width of the last prompt."""
    width, is_typing = 0, False
    for line in session:
        prompt = PROMPT.match(line)
        width = prompt.end() if prompt and line[prompt.end() :].strip() else width
        prompt = prompt or (_CONTINUATION.match(line) if is_typing else None)
        is_typing = prompt is not None
        end = prompt.end() if prompt else len(line)
        yield width, blanked(line[:end]) + line[end:]


def _statements(lines: list[str], first_line: int) -> Iterator[Piece]:
    """Read statement by statement, so that one bad line costs only the statement around it."""
    text = "".join(lines)
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line))
    index = failures = 0
    run: range = range(0)
    while index < len(lines) and failures < _MAX_FAILURES:
        if _is_empty(lines[index]):
            index += 1
            continue
        end = _end_of_statement(lines, index, text, starts)
        is_python = Piece(lines[index:end], 1).is_python
        if is_python and run and _depth(lines[run.start]) == _depth(lines[index]):
            run, index = range(run.start, end), end
            continue
        if run:
            yield Piece(lines[run.start : run.stop], first_line + run.start)
        run = range(index, end) if is_python else range(0)
        if _TRACEBACK.match(lines[index]):
            errors = (n for n in range(index, len(lines)) if _ERROR.match(lines[n]))
            end = next(errors, len(lines) - 1) + 1
        elif not is_python:
            failures += 1
            end = _end_by_indentation(lines, index)
            yield Piece(lines[index:end], first_line + index)
        index = end
    if run:
        yield Piece(lines[run.start : run.stop], first_line + run.start)
    if index < len(lines):
        yield Piece(lines[index:], first_line + index)


def _end_of_statement(lines: list[str], first: int, text: str, starts: list[int]) -> int:
    """The index after the statement that starts at `first`, with its body and further clauses."""
    lexer, depth = Lexer(text), _depth(lines[first])
    index = end = first
    has_body = is_decorator = False
    while index < len(lines):
        line = lines[index]
        if _is_empty(line):
            index += 1
            continue
        is_inside = has_body and _depth(line) > depth
        follows = _depth(line) == depth and (is_decorator or _CLAUSE.match(line))
        if index > first and not (is_inside or follows):
            break
        after = lexer.read_line(starts[index])
        if not is_inside:
            is_decorator = line.lstrip().startswith("@")
            has_body = lexer.code_only(starts[index], min(after, len(text))).rstrip().endswith(":")
        while index < len(lines) and starts[index] < after:
            index += 1
        end = index
    return end


def _end_by_indentation(lines: list[str], first: int) -> int:
    """The same where brackets and quotes cannot be trusted. A body means nothing on its own."""
    depth = _depth(lines[first])
    for index in range(first + 1, len(lines)):
        line = lines[index]
        belongs = _is_empty(line) or _depth(line) > depth or line.lstrip()[0] in ")]}"
        if not belongs or _TRACEBACK.match(line):
            return index
    return len(lines)


def _elisions(code: str) -> Iterator[Splice]:
    """`f(a=1, ...)` has further arguments, which are not known."""
    if "..." not in code:
        return
    in_call: list[bool] = []
    for match in _BRACKET_OR_ELISION.finditer(lex(code).code_only(0, len(code))):
        if match[2]:
            in_call.append(bool(match[1]) and match[2] == "(")
        elif not match[3]:
            del in_call[-1:]
        elif in_call and in_call[-1]:
            is_last = re.compile(r"[\s,]*\)").match(match.string, match.end())
            yield Splice(*match.span(3), f"**{UNKNOWN}" if is_last else f"* {UNKNOWN}")


def _is_empty(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _depth(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())
