"""Unified diffs of what fixes change."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sb3lint.reports.text import BOLD, CYAN, GREEN, RED, paint, visible

if TYPE_CHECKING:
    from sb3lint.sources.document import Document

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_STYLES = {"@": CYAN, "-": RED, "+": GREEN}


def unified(before: Document, after: Document, label: str, color: bool) -> str:
    """Without colour, a script's diff is one that `patch -p0` applies."""
    rows = []
    for (cell, old), new in zip(_texts(before).items(), _texts(after).values(), strict=True):
        if old == new:
            continue
        name = visible(label if cell is None else f"{label}:cell {cell}")
        name += "\t" if " " in name and cell is None else ""  # as git ends such a name
        rows += [paint(f"{sign} {name}", BOLD, color) for sign in ("---", "+++")]
        rows += [_colored(row) if color else row for row in _hunks(old, new)]
    return "".join(f"{row}\n" for row in rows)


def _texts(document: Document) -> dict[int | None, str]:
    if document.is_notebook:
        blocks = document.blocks.items()
        return {cell: block.value.removesuffix("\n") + "\n" for cell, block in blocks}
    try:
        return {None: document.data.decode()}  # keeps a byte order mark, which `patch` must see
    except UnicodeDecodeError:
        return {None: document.code}


def _hunks(old: str, new: str) -> Iterator[str]:
    for row in list(difflib.unified_diff(_LINE.findall(old), _LINE.findall(new)))[2:]:
        yield row.removesuffix("\n")
        if not row.endswith("\n"):
            yield "\\ No newline at end of file"


def visible_row(row: str) -> str:
    """A diff's row for reading, not for applying."""
    return "\t".join(map(visible, row.removesuffix("\r").replace("\ufeff", "").split("\t")))


def _colored(row: str) -> str:
    style = _STYLES.get(row[0])
    return paint(visible_row(row), style, True) if style else visible_row(row)
