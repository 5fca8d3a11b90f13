"""A GitLab Code Quality report."""

from __future__ import annotations

import json

from sb3lint.findings import Finding
from sb3lint.reports import places
from sb3lint.reports.identity import fingerprints
from sb3lint.reports.report import Report
from sb3lint.rules.catalogue import RULES


def render(report: Report) -> str:
    pairs = zip(report.findings, fingerprints(report), strict=True)
    return json.dumps([_issue(report, *pair) for pair in pairs], indent=2) + "\n"


def _issue(report: Report, finding: Finding, fingerprint: str) -> dict[str, object]:
    span = places.file_span(report, finding)
    return {
        "description": f"{finding.code} {places.message(finding)}",
        "check_name": finding.code,
        "fingerprint": fingerprint,
        "severity": "major" if RULES[finding.code].default else "minor",
        "location": {
            "path": places.repository_path(report, finding.path),
            "lines": {"begin": span.line, "end": span.end_line},
        },
    }
