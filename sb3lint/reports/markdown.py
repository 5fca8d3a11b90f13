"""A pull-request comment or job summary: findings by file, explanations and diffs folded."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from sb3lint.findings import Finding
from sb3lint.reports import assumptions, diff, summary
from sb3lint.reports.markdown_text import backticks, code, prose
from sb3lint.reports.report import Report
from sb3lint.reports.text import counted, fix_command
from sb3lint.rules.catalogue import RULES
from sb3lint.sources.document import Document, EditError

_MAX_LENGTH = 65_000  # GitHub refuses a comment of more than 65,536 characters
_ROOM_FOR_NOTE = 200


def render(report: Report) -> str:
    """The most detailed page that fits in a comment."""
    head = f"## sb3lint\n\n{' '.join(summary.sentences(report))}\n"
    for explanations, diffs in ((len(report.findings), True), (1, True), (0, False)):
        page, shown = head, 0
        for block in _blocks(report, explanations, diffs):
            if len(page) + len(block) > _MAX_LENGTH - _ROOM_FOR_NOTE:
                break
            page += block
            shown += 1
        else:
            return page
    left = counted(len(report.findings) - shown, "more finding")
    return f"{page}\n{left} did not fit here. Run `sb3lint` to see them all.\n"


def _blocks(report: Report, explanations: int, diffs: bool) -> Iterator[str]:
    """One block a finding. Each rule is explained at most `explanations` times."""
    explained = dict.fromkeys(RULES, 0)
    for path, findings in groupby(report.findings, key=lambda finding: finding.path):
        parts = [f"### {code(report.relative(path))}"]
        for finding in findings:
            parts += _statement(report, finding)
            if diffs:
                parts += _fix(report, finding)
            if explained[finding.code] < explanations:
                explained[finding.code] += 1
                parts += _explanation(finding)
            yield "".join(f"\n{part}\n" for part in parts)
            parts = []


def _statement(report: Report, finding: Finding) -> Iterator[str]:
    span = finding.span
    place = f"Line {span.line}" if span.cell is None else f"Cell {span.cell}, line {span.line}"
    yield f"**{place}: {finding.code}** {prose(assumptions.message(finding))}"
    if finding.related:
        yield "\n".join(
            f"- {code(report.place(item.path, item.span))}: {prose(item.message)}"
            for item in finding.related
        )


def _fix(report: Report, finding: Finding) -> list[str]:
    fix, before = finding.fix, report.document(finding.path)
    if not fix or not before:
        return []
    try:
        after = Document(before.path, before.edited(fix.edits))
    except EditError:
        return []
    patch = diff.unified(before, after, report.relative(finding.path), color=False)
    rows = "\n".join(map(diff.visible_row, patch.split("\n")))
    fence = backticks(rows, 3)
    title = f"{'Fix' if fix.safe else 'Unsafe fix'} (<code>{fix_command(fix.safe)}</code>)"
    return _folded(title, f"{prose(fix.title)}\n\n{fence}diff\n{rows}{fence}")


def _explanation(finding: Finding) -> list[str]:
    text = re.sub(r"(?m)^## ", "#### ", RULES[finding.code].explanation.strip())
    return _folded(f"About {finding.code} ({finding.name})", text)


def _folded(title: str, body: str) -> list[str]:
    return [f"<details><summary>{title}</summary>", body, "</details>"]
