"""The default format: each finding with its source and evidence, then the summary."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sb3lint.findings import Finding
from sb3lint.reports import assumptions, summary
from sb3lint.reports.excerpt import Excerpt, Label
from sb3lint.reports.report import Report
from sb3lint.reports.text import BOLD, ERROR, FRAME, HELP, fix_command, paint, visible


def render(report: Report) -> str:
    blocks = ("\n".join(block(report, finding)) + "\n\n" for finding in report.findings)
    return "".join(blocks) + summary.render(report)


def block(report: Report, finding: Finding) -> Iterator[str]:
    color = report.color
    message = visible(assumptions.message(finding))
    yield f"{paint(finding.code, ERROR, color)} {paint(message, BOLD, color)}"

    sources = _labels_by_source(finding)
    gutter = max(len(str(label.span.end_line)) for labels in sources.values() for label in labels)
    margin = " " * gutter
    for (path, cell), labels in sources.items():
        arrow = paint("-->" if labels[0].primary else ":::", FRAME, color)
        yield f"{margin}{arrow} {visible(report.place(path, labels[0].span))}"
        document = report.document(path)
        if document and any(document.line(cell, label.span.line) for label in labels):
            yield from Excerpt(partial(document.line, cell), gutter, color).rows(labels)
        else:
            for label in labels:
                if label.message:
                    yield f"{margin} {paint('=', FRAME, color)} {visible(label.message)}"

    if fix := finding.fix:
        kind = paint("fix" if fix.safe else "unsafe fix", HELP, color)
        title = f"{visible(fix.title)} ({fix_command(fix.safe)})"
        yield f"{margin} {paint('=', FRAME, color)} {kind}: {title}"


def _labels_by_source(finding: Finding) -> dict[tuple[str, int | None], list[Label]]:
    """Labels by file and cell, the finding's own first."""
    sources = {(finding.path, finding.span.cell): [Label(finding.span, "", primary=True)]}
    for item in dict.fromkeys(finding.related):
        labels = sources.setdefault((item.path, item.span.cell), [])
        if labels and labels[0] == Label(item.span, "", primary=True):
            labels[0] = Label(item.span, item.message, primary=True)
        else:
            labels.append(Label(item.span, item.message, primary=False))
    return sources
