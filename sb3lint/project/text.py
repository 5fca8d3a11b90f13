"""Between a project's text files and their bytes, in whatever encoding they were saved."""

from __future__ import annotations

import codecs
import re
import sys
from contextlib import suppress
from typing import Any

_COOKIE = re.compile(r"(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")


def decode(data: bytes) -> str:
    """The text, with LF line ends. PowerShell's `>` writes UTF-16."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data[:4].count(0) == 2:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


def encode_script(text: str) -> tuple[bytes, str]:
    """The bytes that a script with this text has on disk, and their encoding."""
    if cookie := _COOKIE.match(text):
        with suppress(LookupError, UnicodeError):
            return text.encode(cookie[1]), cookie[1]
    return text.encode("utf-8", "surrogatepass"), "utf-8"


def parse_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError`."""
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None
