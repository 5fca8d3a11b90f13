"""Reads the Python cells out of a notebook's JSON."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from sb3lint.sources.outputs import SavedRun, saved_run
from sb3lint.sources.text import Unreadable

JsonPath = tuple[str | int, ...]

_CONFLICT = re.compile(r"^<<<<<<< ", re.MULTILINE)


@dataclass(frozen=True)
class CodeCell:
    """A Python cell: its number among all cells, its source, and where the JSON holds that."""

    number: int
    source: str
    path: JsonPath
    run: SavedRun


def read_cells(text: str) -> list[CodeCell]:
    """The Python cells of an nbformat 3 or 4 notebook. Raises `Unreadable`."""
    if not text or text.isspace():
        return []
    notebook = _load(text)
    if not _is_python(_dig(notebook, "metadata")):
        return []
    found = []
    for number, (path, cell) in enumerate(_all_cells(notebook), 1):
        if not isinstance(cell, dict):
            raise Unreadable(f"Not a notebook: cell {number} is not a JSON object")
        if not _is_python_cell(cell):
            continue
        key = "input" if "input" in cell and "source" not in cell else "source"
        source = cell.get(key) or ""
        if isinstance(source, list) and all(isinstance(line, str) for line in source):
            source = "".join(source)
        if not isinstance(source, str):
            raise Unreadable(f"Not a notebook: the source of cell {number} is not text")
        found.append(CodeCell(number, source, (*path, key), saved_run(cell, source)))
    return found


def _load(text: str) -> Any:
    try:
        # Numbers stay text: Python refuses to convert a very long one.
        return json.loads(text, strict=False, parse_int=str)
    except RecursionError:
        raise Unreadable("Not a notebook: its JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        if text.startswith("version https://git-lfs"):
            raise Unreadable("A Git LFS pointer, not a notebook. Run `git lfs pull`") from None
        if conflict := _CONFLICT.search(text):
            raise Unreadable("Unresolved merge conflict", conflict.start()) from None
        if text.lstrip().startswith("<"):
            raise Unreadable("A web page, not a notebook. Download the raw file") from None
        reason = re.sub(r"(?: starting)? at$", "", error.msg)
        raise Unreadable(f"The notebook is not valid JSON: {reason}", error.pos) from None


def _all_cells(notebook: Any) -> list[tuple[JsonPath, Any]]:
    if isinstance(cells := _dig(notebook, "cells"), list):
        return [(("cells", index), cell) for index, cell in enumerate(cells)]
    sheets = _dig(notebook, "worksheets")
    if not isinstance(sheets, list):
        raise Unreadable("Not a notebook: its JSON has no list of `cells`")
    if _dig(notebook, "nbformat") == "2":
        raise Unreadable("nbformat 2 is too old to check. Open the notebook in Jupyter and save it")
    return [
        (("worksheets", sheet_index, "cells", index), cell)
        for sheet_index, sheet in enumerate(sheets)
        if isinstance(cells := _dig(sheet, "cells"), list)
        for index, cell in enumerate(cells)
    ]


def _is_python(metadata: Any) -> bool:
    return _names_python(
        _dig(metadata, "kernelspec", "language")
        or _dig(metadata, "language_info", "name")
        or _dig(metadata, "language")
    )


def _is_python_cell(cell: Any) -> bool:
    kind = cell.get("cell_type")
    # Only code has outputs, so a damaged `cell_type` does not hide a cell.
    is_code = kind == "code" or ("outputs" in cell and kind not in ("markdown", "raw", "heading"))
    language = _dig(cell, "metadata", "vscode", "languageId") or cell.get("language")
    return is_code and _names_python(language)


def _names_python(language: Any) -> bool:
    return not language or not isinstance(language, str) or "python" in language.lower()


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
