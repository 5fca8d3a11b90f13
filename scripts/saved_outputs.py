"""What notebooks' saved outputs say of findings. As their judge, it shares no code with sb3lint."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The rules whose mistake raises where it stands, or at the place that the finding relates.
CRASHES = (
    *("SB101", "SB102", "SB103", "SB104", "SB109", "SB111", "SB112", "SB201", "SB203", "SB205"),
    *("SB211", "SB212", "SB213", "SB214", "SB220", "SB301", "SB303", "SB310", "SB4", "SB701"),
    *("SB702", "SB703", "SB704", "SB706", "SB8"),
)
FAILS_THERE = "it goes wrong here"

Finding = dict[str, Any]


@dataclass(frozen=True)
class Cell:
    number: int
    ran: frozenset[int]
    error: str
    """Empty if it finished, was interrupted or lost its kernel."""
    line: int
    """Where it stopped; 0 if it did not, or the traceback does not say."""


def read(path: Path) -> dict[int, Cell]:
    """The cells that were run; none, if the notebook has no outputs or cannot be read."""
    try:
        cells = json.loads(path.read_bytes(), strict=False)["cells"]
        if not any(cell.get("outputs") for cell in cells):
            return {}
        return {
            number: _cell(number, cell)
            for number, cell in enumerate(cells, 1)
            if cell.get("outputs") or cell.get("execution_count")
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}


def claims_a_crash(finding: Finding) -> bool:
    return finding["code"].startswith(CRASHES)


def is_refuted(finding: Finding, notebooks: Mapping[str, Mapping[int, Cell]]) -> bool:
    place = next((each for each in finding["related"] if each["message"] == FAILS_THERE), finding)
    cell = notebooks.get(place["path"], {}).get(place["cell"])
    return cell is not None and place["line"] in cell.ran


def explains(finding: Finding, path: str, cell: Cell) -> bool:
    """One of the finding's places is where the cell stopped."""
    return any(
        (place["path"], place["cell"]) == (path, cell.number)
        and (not cell.line or place["line"] <= cell.line <= place.get("end_line", place["line"]))
        for place in (finding, *finding["related"])
    )


def _cell(number: int, cell: dict[str, Any]) -> Cell:
    source = "".join(cell["source"])
    errors = [each for each in cell.get("outputs", ()) if each["output_type"] == "error"]
    if not errors:
        return Cell(number, frozenset(_lines_run(source, None)), "", 0)
    traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(errors[0]["traceback"]))
    lines = {(str(n), text.strip()) for n, text in enumerate(source.split("\n"), 1)}
    arrows = re.findall(r"(?m)^-*> *(\d+)(.*)", traceback)
    line = next((int(n) for n, text in arrows if (n, text.strip()) in lines), 0)
    name, value = errors[0]["ename"], " ".join(str(errors[0]["evalue"]).split())
    # Colab saves the error's name and text in the traceback alone.
    text = traceback.strip().rpartition("\n")[2] if value == "ignored" else f"{name}: {value}"
    error = "" if name in ("KeyboardInterrupt", "") else text[:200]
    return Cell(number, frozenset(_lines_run(source, line)), error, line)


def _lines_run(source: str, stopped_at: int | None) -> Iterator[int]:
    """Those of the simple statements outside any branch, `try`, function or class."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            pending = ast.parse(re.sub(r"(?m)^(\s*)[!%].*", r"\1pass", source)).body
    except (SyntaxError, ValueError):
        return
    while pending:
        statement = pending.pop()
        last = statement.end_lineno or statement.lineno
        if isinstance(statement, ast.For | ast.While | ast.With):
            pending += statement.body
        elif not hasattr(statement, "body") and (stopped_at is None or last < stopped_at):
            yield from range(statement.lineno, last + 1)
