"""One line a finding, as flake8 prints it."""

from __future__ import annotations

from sb3lint.reports import assumptions, summary
from sb3lint.reports.report import Report
from sb3lint.reports.text import BOLD, ERROR, paint, visible


def render(report: Report) -> str:
    lines = []
    for finding in report.findings:
        place = paint(visible(report.place(finding.path, finding.span)), BOLD, report.color)
        code = paint(finding.code, ERROR, report.color)
        lines.append(f"{place}: {code} {visible(assumptions.message(finding))}\n")
    return "".join(lines) + summary.render(report)
