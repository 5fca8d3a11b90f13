"""One JSON array, with everything that is known about each finding."""

from __future__ import annotations

import json

from sb3lint.findings import Finding, Fix, Span
from sb3lint.reports.report import Report


def render(report: Report) -> str:
    return json.dumps([as_object(report, finding) for finding in report.findings], indent=2) + "\n"


def as_object(report: Report, finding: Finding) -> dict[str, object]:
    return {
        "path": report.relative(finding.path),
        **_range(finding.span),
        "code": finding.code,
        "name": finding.name,
        "message": finding.message,
        "related": [
            {"path": report.relative(item.path), **_start(item.span), "message": item.message}
            for item in finding.related
        ],
        "fix": _fix(finding.fix) if finding.fix else None,
        "doubts": finding.doubts,
    }


def _fix(fix: Fix) -> dict[str, object]:
    edits = [{**_range(edit.span), "text": edit.text} for edit in fix.edits]
    return {"safe": fix.safe, "title": fix.title, "edits": edits}


def _start(span: Span) -> dict[str, object]:
    return {"cell": span.cell, "line": span.line, "column": span.column}


def _range(span: Span) -> dict[str, object]:
    return {**_start(span), "end_line": span.end_line, "end_column": span.end_column}
