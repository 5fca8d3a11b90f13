"""What a notebook's saved outputs show of the last time that a cell ran."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

_PRINTS_VERSIONS = re.compile(r"\b(?:pip[\d.]*|uv|conda|mamba|get_system_info)\b")
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_ARROW = re.compile(r"^-*> *(\d{1,9}) ?(.*)", re.MULTILINE)
_MAX_LINE = 20_000


class SavedRun(NamedTuple):
    has_output: bool = False
    is_counted: bool = False
    """It has an execution count. That may also outlive the outputs."""
    stopped_at: int | None = None
    """The line of the cell on which an error or an interrupt ended it; 0 if that is not shown."""
    log: str = ""
    """The lines about gym and SB3 that a package manager printed."""
    traceback: str = ""


def saved_run(cell: dict[str, Any], source: str) -> SavedRun:
    outputs = cell.get("outputs")
    outputs = [o for o in outputs if isinstance(o, dict)] if isinstance(outputs, list) else []
    stopped_at, log, traceback = None, "", ""
    for output in outputs:
        if output.get("output_type") in ("error", "pyerr"):
            traceback = _text(output.get("traceback"), "\n")
            stopped_at = _failed_line(traceback, source)
    if outputs and _PRINTS_VERSIONS.search(source):
        text = "".join(_text(output.get("text"), "") for output in outputs)
        lines = (line for line in text.splitlines() if len(line) < _MAX_LINE)
        log = "\n".join(x for x in lines if re.search(r"(?i)gym|baselines|^(Name|Version):", x))
    is_counted = bool(cell.get("execution_count") or cell.get("prompt_number"))
    return SavedRun(bool(outputs), is_counted, stopped_at, log, traceback)


def _failed_line(traceback: str, source: str) -> int:
    """The first arrow is the cell's own, unless a magic ran it or it has been edited since."""
    arrow = _ARROW.search(traceback)
    number = int(arrow[1]) if arrow else 0
    line = "".join(source.split("\n")[number - 1 : number])
    return number if arrow and line.split() == arrow[2].split() else 0


def _text(value: object, separator: str) -> str:
    parts = value if isinstance(value, list) else [value]
    return _COLOUR.sub("", separator.join(part for part in parts if isinstance(part, str)))
