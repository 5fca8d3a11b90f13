"""The Reviewdog Diagnostic Format. Its columns count UTF-8 bytes."""

from __future__ import annotations

import codecs
import json
from itertools import groupby

from sb3lint.findings import Finding, Related
from sb3lint.reports import places
from sb3lint.reports.markdown_text import prose
from sb3lint.reports.report import Report
from sb3lint.reports.suggestions import Suggestion, suggest
from sb3lint.rules.catalogue import RULES
from sb3lint.sources.document import Document


def render(report: Report) -> str:
    suggestions: dict[Finding, Suggestion] = {}
    for path, findings in groupby(report.findings, key=lambda finding: finding.path):
        fixable = [finding for finding in findings if report.offered_fix(finding)]
        if fixable and (document := report.document(path)):
            for suggestion in suggest(document, fixable):
                suggestions |= dict.fromkeys(suggestion.findings, suggestion)
    diagnostics = [_diagnostic(report, item, suggestions.get(item)) for item in report.findings]
    return json.dumps({"source": {"name": "sb3lint"}, "diagnostics": diagnostics}, indent=2) + "\n"


def _diagnostic(
    report: Report, finding: Finding, suggestion: Suggestion | None
) -> dict[str, object]:
    message = places.message(finding)
    suggestions = []
    if suggestion and suggestion.findings[0] == finding:
        lines = _range((suggestion.line, 1), (suggestion.end_line, suggestion.end_column))
        suggestions.append({"range": lines, "text": suggestion.text})
    elif suggestion:
        first = suggestion.findings[0]
        line = places.file_span(report, first).line
        message += f" (The suggestion for {first.code} on line {line} fixes this too.)"
    return {
        "message": prose(message),
        "location": _location(report, finding),
        "severity": "ERROR" if RULES[finding.code].default else "WARNING",
        "code": {"value": finding.code},
        "suggestions": suggestions,
        "related_locations": [
            {"message": prose(places.message(item)), "location": _location(report, item)}
            for item in finding.related
        ],
    }


def _location(report: Report, item: Finding | Related) -> dict[str, object]:
    span, document = places.file_span(report, item), report.document(item.path)
    start = span.line, _byte_column(document, span.line, span.column)
    end = span.end_line, _byte_column(document, span.end_line, span.end_column)
    return {"path": report.relative(item.path), "range": _range(start, end)}


def _range(start: tuple[int, int], end: tuple[int, int]) -> dict[str, object]:
    return {
        "start": {"line": start[0], "column": start[1]},
        "end": {"line": end[0], "column": end[1]},
    }


def _byte_column(document: Document | None, line: int, column: int) -> int:
    if document is None or document.data.isascii():
        return column
    text = document.line(None, line)
    mark = len(codecs.BOM_UTF8) if line == 1 and document.data.startswith(codecs.BOM_UTF8) else 0
    return mark + len(text[: column - 1].encode(errors="replace")) + 1
