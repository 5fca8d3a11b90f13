"""Text for people to read: colour, display width, and nothing that steers a terminal."""

from __future__ import annotations

import unicodedata

BOLD = "1"
DIM = "2"
RED = "31"
GREEN = "32"
CYAN = "36"
ERROR = "1;31"
SUCCESS = "1;32"
FRAME = "1;34"
HELP = "1;36"

_JOINERS = "\u200c\u200d"


def paint(text: str, style: str, color: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if color and text else text


def visible(text: str) -> str:
    """One line of text, with control, direction and undecodable characters spelled out."""
    return text if text.isprintable() else "".join(map(_visible_character, text))


def _visible_character(character: str) -> str:
    hidden = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return ascii(character)[1:-1] if hidden and character not in _JOINERS else character


def width(text: str) -> int:
    """The terminal columns that visible text takes."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def fix_command(safe: bool) -> str:
    return "--fix" if safe else "--fix --unsafe-fixes"
