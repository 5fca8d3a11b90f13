"""What every format is given."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sb3lint.findings import Finding, Fix, Span

if TYPE_CHECKING:
    from sb3lint.sources.document import Document


class Report(NamedTuple):
    """The outcome of a run. Findings are sorted, and their paths are absolute.

    `document` gives, by path, the content that the findings refer to.
    """

    findings: Sequence[Finding]
    document: Callable[[str], Document | None]
    base: Path
    files: int
    fixed: int = 0
    unknown_receivers: int = 0
    unsafe_fixes: bool = False
    color: bool = False
    hidden: int = 0  # findings that a baseline or an earlier revision already had
    unsure: Sequence[Finding] = ()  # those that only `--unsure` shows
    bounds_hit: int = 0

    def relative(self, path: str) -> str:
        """The path from `base` with forward slashes, or in full if it lies elsewhere."""
        full = Path(os.path.normpath(self.base / path))
        return (full.relative_to(self.base) if full.is_relative_to(self.base) else full).as_posix()

    def place(self, path: str, span: Span) -> str:
        """`train.py:21:5`, or `train.ipynb:cell 3:21:5`."""
        cell = "" if span.cell is None else f"cell {span.cell}:"
        return f"{self.relative(path)}:{cell}{span.line}:{span.column}"

    def offered_fix(self, finding: Finding) -> Fix | None:
        """The finding's fix, if `--fix` would apply it with this run's options."""
        fix = finding.fix
        return fix if fix and (fix.safe or self.unsafe_fixes) else None
