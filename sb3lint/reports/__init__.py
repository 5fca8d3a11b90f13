"""Output formats: one module each, with a `render(report)` function."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sb3lint.reports.report import Report

FORMATS = ("full", "concise", "json", "sarif", "rdjson", "github", "gitlab", "markdown")


def render(format: str, report: Report) -> str:
    """The whole output, with its final line end."""
    if format not in FORMATS:
        raise ValueError(f"unknown output format {format!r}")
    text: str = import_module(f"{__name__}.{format}").render(report)
    return text
