"""`--statistics`: how often each rule spoke."""

from __future__ import annotations

from collections import Counter

from sb3lint.reports import summary
from sb3lint.reports.report import Report
from sb3lint.reports.text import ERROR, paint


def render(report: Report) -> str:
    counts = Counter((finding.code, finding.name) for finding in report.findings)
    fixes = Counter((finding.code, finding.fix.safe) for finding in report.findings if finding.fix)
    digits = len(str(max(counts.values(), default=0)))
    longest = max((len(name) for _, name in counts), default=0)
    lines = []
    for (code, name), count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        fixable = ", ".join(
            f"{fixes[code, safe]} {words}"
            for safe, words in ((True, "fixable"), (False, "with an unsafe fix"))
            if fixes[code, safe]
        )
        line = (
            f"{count:>{digits}}  {paint(code, ERROR, report.color)}  {name:<{longest}}  {fixable}"
        )
        lines.append(line.rstrip() + "\n")
    return "".join(lines) + summary.render(report)
