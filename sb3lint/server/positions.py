"""Between the editor's positions, in the negotiated units from 0, and spans."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate

from lsprotocol import types
from pygls.workspace import PositionCodec

from sb3lint.findings import Span
from sb3lint.sources.text import Text


def column_at(line: str, units: int, codec: PositionCodec) -> int:
    """From 1. A position past the end of the line means its end."""
    ends = list(accumulate(map(codec.client_num_units, line), initial=0))
    return min(bisect_left(ends, units), len(line)) + 1


def offset_at(text: Text, position: types.Position, codec: PositionCodec) -> int:
    line = position.line + 1
    return text.offset(line, column_at(text.line(line), position.character, codec))


def range_of(lines: Callable[[int], str], span: Span, codec: PositionCodec) -> types.Range:
    def position(line: int, column: int) -> types.Position:
        return types.Position(line - 1, codec.client_num_units(lines(line)[: column - 1]))

    return types.Range(position(span.line, span.column), position(span.end_line, span.end_column))
