"""Between a project's text files and their bytes, in whatever encoding they were saved."""

from __future__ import annotations

import io
import json
import sys
from typing import Any

from sb3lint.sources.decoding import script_encoding


def decode(data: bytes) -> str:
    """The text, with LF line ends. PowerShell's `>` writes UTF-16."""
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace").read()


def encode_script(text: str) -> tuple[bytes, str]:
    """The bytes that a script with this text has on disk, and their encoding."""
    try:
        # A byte-order mark is part of the text, and must not be added again.
        encoding = script_encoding(io.StringIO(text, None)).removesuffix("-sig")
        return text.encode(encoding), encoding
    except (SyntaxError, LookupError, UnicodeError):
        # No file could hold this text. Reading these bytes gives the finding that says why.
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
