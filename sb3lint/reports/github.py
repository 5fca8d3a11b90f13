"""GitHub Actions workflow commands, which become annotations on a pull request."""

from __future__ import annotations

from sb3lint.findings import Finding
from sb3lint.reports import places
from sb3lint.reports.report import Report
from sb3lint.reports.text import fix_command, visible
from sb3lint.rules.catalogue import RULES

_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE = str.maketrans(_MESSAGE_ESCAPES)
_PROPERTY = str.maketrans({**_MESSAGE_ESCAPES, ":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    return "".join(_command(report, finding) for finding in report.findings)


def _command(report: Report, finding: Finding) -> str:
    span = places.file_span(report, finding)
    path = places.repository_path(report, finding.path)
    properties = [f"file={visible(path.translate(_PROPERTY))}"]
    properties += [f"line={span.line}", f"endLine={span.end_line}"]
    if span.line == span.end_line:  # GitHub rejects columns on a range of several lines
        properties += [f"col={span.column}", f"endColumn={span.end_column}"]
    properties.append(f"title={finding.code} {finding.name}")

    # The log shows only the message, so it has to say where the finding is.
    lines = [f"{report.place(finding.path, finding.span)}: {finding.code} {finding.message}"]
    lines += places.evidence(report, finding)
    if fix := finding.fix:
        lines.append(f"Fix: {fix.title} (sb3lint {fix_command(fix.safe)})")
    message = visible("\n".join(lines).translate(_MESSAGE))
    level = "error" if RULES[finding.code].default else "warning"
    return f"::{level} {','.join(properties)}::{message}\n"
