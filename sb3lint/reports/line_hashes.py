"""The hash by which GitHub code scanning follows a line from one commit to the next.

Its uploader works this out too, and warns about each result that holds another value.
"""

from __future__ import annotations

import re
from functools import reduce

_LENGTH = 100
_BASE = 37
_END = "\uffff" + "\0" * _LENGTH


class LineHashes:
    """A line is known by the 100 UTF-16 units from its start on, less spaces and tabs."""

    def __init__(self, data: bytes) -> None:
        text = re.sub(r"\r\n?", "\n", data.decode("utf-8", "replace"))
        text = text.replace(" ", "").replace("\t", "") + _END
        starts = (0, *(match.end() for match in re.finditer("\n", text)))
        # The codec writes in the machine's byte order, after a mark of two bytes.
        self._lines = [text[n : n + _LENGTH].encode("utf-16")[2 : 2 + 2 * _LENGTH] for n in starts]

    def of(self, line: int) -> str:
        *above, own = self._lines[:line]
        value = reduce(lambda total, unit: total * _BASE + unit, memoryview(own).cast("H"), 0)
        return f"{value % 2**64:x}:{above.count(own) + 1}"
