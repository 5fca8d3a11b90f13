"""Where a cell's characters lie in the notebook's JSON, so that an edit can leave the rest be."""

from __future__ import annotations

import json
import re
from bisect import bisect_right

from sb3lint.sources.notebook import CodeCell, JsonPath
from sb3lint.sources.text import EditError, Splice, skip

_DECODER = json.JSONDecoder(strict=False, parse_int=str)
_BETWEEN = re.compile(r"[ \t\r\n,:]*")
_CHARACTER = re.compile(
    r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.",  # a surrogate pair is one character
    re.DOTALL,
)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Layout:
    """Offsets into the text of a notebook that is known to be valid JSON."""

    def __init__(self, text: str, *, is_unicode: bool) -> None:
        self._text = text
        self._escape_all = not is_unicode or text.isascii()
        self._members: dict[int, dict[str | int, int]] = {}
        self._sources: dict[int, _Source] = {}

    def offsets(self, cell: CodeCell, start: int, end: int) -> tuple[int, int]:
        """Where a range of the cell's source is in the JSON, within the strings that hold it."""
        source = self._source(cell)
        low = source.locate(start)
        return low, source.locate(end - 1, after=True) if end > start else low

    def splice(self, cell: CodeCell, edit: Splice, floor: int) -> Splice:
        """An edit of the cell's source as an edit of the JSON, keeping one string to a line.

        `floor` is where the edit before it ends.
        """
        source = self._source(cell)
        if not source.strings:
            raise EditError(f"cell {cell.number} is empty")
        start, end = source.locate(edit.start), source.locate(edit.end)
        if source.separator is None:
            return Splice(start, end, self._escape(edit.text))
        if edit.end == len(cell.source) and edit.start and not edit.text:
            # Deleting the last line must not leave an empty string in its place.
            start = max(source.locate(edit.start - 1, after=True), floor)
        lines = re.split(r"(?<=\n)", edit.text)
        if edit.end == len(cell.source) and len(lines) > 1 and not lines[-1]:
            lines.pop()
        if edit.start == len(cell.source) and edit.text and cell.source.endswith("\n"):
            lines.insert(0, "")
        return Splice(start, end, f'"{source.separator}"'.join(map(self._escape, lines)))

    def _escape(self, text: str) -> str:
        escape_all = self._escape_all or _SURROGATE.search(text) is not None
        return json.dumps(text, ensure_ascii=escape_all)[1:-1]

    def _source(self, cell: CodeCell) -> _Source:
        if cell.number not in self._sources:
            start = self._find(cell.path)
            items = list(self._members_at(start).values()) if self._text[start] == "[" else [start]
            self._sources[cell.number] = _Source(self._text, start, items)
        return self._sources[cell.number]

    def _find(self, path: JsonPath) -> int:
        position = skip(_BETWEEN, self._text, 0)
        for key in path:
            position = self._members_at(position).get(key, position)
        return position

    def _members_at(self, start: int) -> dict[str | int, int]:
        """Where each value of the object or array at `start` begins."""
        if start not in self._members:
            text = self._text
            members: dict[str | int, int] = {}
            position = skip(_BETWEEN, text, start + 1)
            while text[position] not in "]}":
                key: str | int = len(members)
                if text[start] == "{":
                    key, position = _DECODER.raw_decode(text, position)
                    position = skip(_BETWEEN, text, position)
                members[key] = position
                position = skip(_BETWEEN, text, _DECODER.raw_decode(text, position)[1])
            self._members[start] = members
        return self._members[start]


class _Source:
    """One cell's source: a JSON string, or a list of them."""

    def __init__(self, text: str, start: int, items: list[int]) -> None:
        self._text = text
        self._start = start
        # For each string: its first character's offset in the cell, and its inside in the JSON.
        self._firsts: list[int] = []
        self.strings: list[tuple[int, int]] = []
        length = 0
        for item in items:
            if text[item] == '"':
                value, end = _DECODER.raw_decode(text, item)
                self._firsts.append(length)
                self.strings.append((item + 1, end - 1))
                length += len(value)
        self.separator: str | None = None
        if len(self.strings) > 1:
            self.separator = text[self.strings[0][1] + 1 : self.strings[1][0] - 1]
        elif self.strings and text[start] == "[":
            self.separator = "," + text[start + 1 : items[0]]

    def locate(self, offset: int, *, after: bool = False) -> int:
        """The JSON offset of the cell's character at `offset`, or of the place just after it."""
        if not self.strings:
            return self._start
        index = bisect_right(self._firsts, offset) - 1
        start, end = self.strings[index]
        wanted = offset - self._firsts[index] + after
        for count, character in enumerate(_CHARACTER.finditer(self._text, start, end)):
            if count == wanted:
                return character.start()
        return end
