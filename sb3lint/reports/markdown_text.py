"""Paths, messages and source written so that Markdown shows them as they are."""

from __future__ import annotations

import re

from sb3lint.reports.text import visible

_CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "\\*_[]~|$"},
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        "`": "&#96;",
        # A zero-width space keeps these from mentioning a user or linking an issue.
        "@": "@&#8203;",
        "#": "#&#8203;",
    }
)


def prose(text: str) -> str:
    """A message as Markdown in which only its code spans mean anything."""
    pieces = _CODE_SPAN.split(visible(text))
    return "".join(
        code(piece) if index % 2 else piece.translate(_ESCAPES)
        for index, piece in enumerate(pieces)
    )


def code(text: str) -> str:
    text = visible(text)
    fence = backticks(text, 1)
    padding = " " if {text[0], text[-1]} & {"`", " "} else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def backticks(text: str, least: int) -> str:
    """A run of backticks that nothing in the text can close."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
