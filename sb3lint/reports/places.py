"""Places as review tools want them: in the file on disk, from the top of the repository."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from sb3lint.findings import Finding, Related, Span
from sb3lint.reports.report import Report


def repository_path(report: Report, path: str) -> str:
    """The path from the top of the git repository around `base`, or else from `base`."""
    base = report.base.resolve()
    top = next((folder for folder in (base, *base.parents) if (folder / ".git").exists()), base)
    real = Path(os.path.realpath(report.base / path))
    return real.relative_to(top).as_posix() if real.is_relative_to(top) else report.relative(path)


def file_span(report: Report, item: Finding | Related) -> Span:
    """For a notebook, this is the place in its JSON."""
    document = report.document(item.path)
    return document.file_span(item.span) if document else replace(item.span, cell=None)


def message(item: Finding | Related) -> str:
    """The message, naming the notebook cell that a place on disk no longer tells."""
    if item.span.cell is None:
        return item.message
    return f"Cell {item.span.cell}, line {item.span.line}: {item.message}"


def evidence(report: Report, finding: Finding) -> list[str]:
    """The related locations as lines of text, for formats with no field for them."""
    return [f"{report.place(item.path, item.span)}: {item.message}" for item in finding.related]
