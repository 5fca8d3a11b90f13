"""A Markdown file as one program: its code blocks, each where it stands in the file."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, zip_longest
from typing import NamedTuple

from sb3lint.findings import Span
from sb3lint.sources import installs, limits, parsing
from sb3lint.sources.block import Block
from sb3lint.sources.masked import Masked
from sb3lint.sources.pastes import PROMPT, Piece, Retired, pieces
from sb3lint.sources.text import EditError, Splice, Text, Unreadable, blanked, spliced

# As GitHub, MyST, Quarto and Pandoc spell it.
_PYTHON = re.compile(
    r"(?:\{(?:code|code-block|code-cell|sourcecode)\} *|\{?\.?)(?:i?py(?:thon)?3?|pycon)(?![\w+])",
    re.IGNORECASE,
)
_TERMINAL = re.compile(r"(?:bash|console|doctest|sh|shell|text|txt)\b", re.IGNORECASE)
_SHELL_PROMPT = re.compile(r"^[ \t]*(?:(?:>>>|In \[\d+\]:) )?[!%$]", re.MULTILINE)
# A line of `pip freeze`, or of SB3's `get_system_info()`.
_STATED_VERSION = re.compile(
    r"^[-*> \t]*(?:OpenAI )?(stable[-_]baselines3|gymnasium|gym)(?:: |==)(\d[\w.]*)[ \t]*\r?$",
    re.IGNORECASE | re.MULTILINE,
)
_DRIVES = re.compile(r"^[^#\n]*\.(?:step|reset|predict|learn)\(", re.MULTILINE)
# How a caption or a comment starts in a guide that sets old code beside new.
_OLD = re.compile(r"[\W_]*(?:old\b|before[*_ ]*(?:[:(]|$))", re.IGNORECASE)
_NEW = re.compile(r"[\W_]*(?:new\b|after[*_ ]*(?:[:(]|$))", re.IGNORECASE)
_PAST_RELEASE = re.compile(r"(?<![\d.])\d+\.\d+\.\d\S{0,9} [(\- ]*\d{4}-\d\d-\d\d")


class _Region(NamedTuple):
    """A code block, with the marks of the quotes and lists around it as spaces."""

    tag: str
    first_line: int
    lines: list[str]
    caption: str
    """The heading, or the last line of the paragraph, that stands before it."""
    in_changelog: bool

    @property
    def may_be_python(self) -> bool:
        if _TERMINAL.match(self.tag):
            return any(map(PROMPT.match, self.lines))
        return not self.tag or _PYTHON.match(self.tag) is not None

    def pieces(self, following: _Region | None) -> Iterator[Piece]:
        is_replaced = following and _OLD.match(self.caption) and _NEW.match(following.caption)
        if self.in_changelog or is_replaced:
            yield Retired(self.lines, self.first_line)
            return
        old: set[int] = set()
        start = None
        for index, line in enumerate(self.lines):
            if line.startswith("#") and _OLD.match(line.rstrip()) and start is None:
                start = index
            elif line.startswith("#") and _NEW.match(line.rstrip()) and start is not None:
                old.update(range(start, index))
                start = None
        first_line = self.first_line
        for is_old, run in groupby(range(len(self.lines)), key=old.__contains__):
            lines = [self.lines[index] for index in run]
            yield from [Retired(lines, first_line)] if is_old else pieces(lines, first_line)
            first_line += len(lines)


class Page(Block):
    """Its `masked` text is the Python alone. Each of its `pieces` has a tree of its own."""

    @cached_property
    def pieces(self) -> list[Piece]:
        """In order, with those that are not Python."""
        return [piece for _, piece in self._tagged_pieces]

    @cached_property
    def code(self) -> str:
        """The text with all but the Python blanked."""
        return self._only([(piece, piece.value) for piece in self._python])

    @cached_property
    def masked(self) -> Masked:
        return Masked(self._only([(piece, piece.masked.code) for piece in self._python]))

    @cached_property
    def problems(self) -> tuple[tuple[Span, str], ...]:
        """Most text that does not parse is output. Said here is only what may hide a mistake."""
        return tuple(
            (piece.point(piece.parsed.offset), str(piece.parsed))
            for tag, piece in self._tagged_pieces
            if _PYTHON.match(tag) and _DRIVES.search(piece.value)
            if not (isinstance(piece, Retired) or piece.compiles)
            if isinstance(piece.parsed, Unreadable)
        )

    @cached_property
    def requirements(self) -> tuple[str, ...]:
        """What the page's commands install, and the versions that it states."""
        stated = (f"{name}=={version}" for name, version in _STATED_VERSION.findall(self.value))
        scripts = (_SHELL_PROMPT.sub("", "".join(region.lines)) for region in self._regions)
        installed = (
            each for text in scripts if "install" in text for each in installs.requirements(text)
        )
        return (*installed, *stated)

    def is_broken_by(self, edited: Page) -> bool:
        """Has any Python stopped being that, or has the page changed around its code?"""
        return self._outline != edited._outline or any(
            old.compiles and not new.compiles
            for old, new in zip(self.pieces, edited.pieces, strict=True)
        )

    def splice(self, splice: Splice) -> Splice:
        """The edit, with the margin and prompt of its statement before each line that it adds."""
        start, end, text = splice
        line = self.line_number(end)
        index = bisect_right(self._python, line, key=lambda piece: piece.first_line) - 1
        piece = self._python[index] if index >= 0 else None
        # A line is deleted from the end of the line above it, which may be the fence.
        if (
            piece is None
            or line > piece.last_line + (end == self.offset(line, 1) and start < end)
            or self.value[start : self.offset(piece.first_line, 1)].strip("\r\n")
        ):
            raise EditError("an edit reaches outside its block of code")
        statements = self.lexer.lines
        before = bisect_right(statements, end, key=lambda statement: statement.begin)
        statement = statements[max(before - 1, 0)]
        margin = self.value[statement.begin : statement.start]
        if not margin.strip():
            return splice
        # Fixes indent by the white space that the line starts with. Copied lines have a margin.
        indent = margin[: len(margin) - len(margin.lstrip())]
        new_line = re.compile(rf"(\r\n?|\n){indent}(?![ \t]*(?:>|\.\.\.[: ]))([ \t]?)")
        deeper = margin.replace(">>> ", "... ")
        text = new_line.sub(lambda new: new[1] + (deeper if new[2] else margin) + new[2], text)
        return Splice(start, end, text)

    @cached_property
    def _regions(self) -> list[_Region]:
        if len(self.value) > limits.MAX_CHARACTERS:
            return []
        from markdown_it import MarkdownIt

        source = Text(parsing.normalized(self.value))
        regions = []
        caption, in_changelog = "", False
        for token in MarkdownIt().disable("inline").parse(source.value):
            if token.type == "inline":
                caption = token.content.rpartition("\n")[2]
            elif token.type == "heading_close":
                in_changelog = in_changelog or _PAST_RELEASE.search(caption) is not None
            elif token.type in ("fence", "code_block") and token.map and token.content:
                first_line = token.map[0] + 1 + (token.type == "fence")
                lines = list(_without_margins(source, first_line, token.content))
                regions.append(
                    _Region(token.info.strip(), first_line, lines, caption, in_changelog)
                )
                caption = ""
        return regions

    @cached_property
    def _tagged_pieces(self) -> list[tuple[str, Piece]]:
        return [
            (region.tag, piece)
            for region, following in zip_longest(self._regions, self._regions[1:])
            if region.may_be_python
            for piece in region.pieces(following)
        ]

    @cached_property
    def _python(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.is_python]

    @property
    def _outline(self) -> tuple[list[str], list[str | None]]:
        return (
            [region.tag for region in self._regions],
            [None if piece.is_python else piece.value for piece in self.pieces],
        )

    def _only(self, parts: list[tuple[Piece, str]]) -> str:
        placed = ((self.offset(piece.first_line, 1), text) for piece, text in parts)
        nothing = blanked(parsing.normalized(self.value))
        return spliced(nothing, (Splice(start, start + len(text), text) for start, text in placed))


def _without_margins(source: Text, first_line: int, content: str) -> Iterator[str]:
    for number, inner in enumerate(content.removesuffix("\n").split("\n"), first_line):
        line = source.whole_line(number)
        margin = len(source.line(number)) - len(inner.lstrip(" \t"))
        yield re.sub(r"\S", " ", line[:margin]) + line[margin:]
