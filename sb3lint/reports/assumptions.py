"""One note for all the findings that rest on a newest release, in the formats for people."""

from __future__ import annotations

from collections.abc import Sequence

from sb3lint.findings import Finding
from sb3lint.reports.text import counted


def message(finding: Finding) -> str:
    """Without what the note says."""
    assumption = finding._assumption
    return finding.message.replace(assumption.words, "") if assumption else finding.message


def note(findings: Sequence[Finding]) -> str:
    resting = [(each.code, each._assumption) for each in findings if each._assumption]
    if not resting:
        return ""
    codes = ", ".join(sorted({code for code, _ in resting}))
    assumed = sorted({assumption for _, assumption in resting})
    flags = ", ".join(dict.fromkeys(f"`--{each.library}-version`" for each in assumed))
    return (
        f"{counted(len(resting), 'finding')} ({codes}) {'assume' if resting[1:] else 'assumes'}"
        f" {' and '.join(each.title for each in assumed)}, because nothing settles the version."
        f" If yours is older, pin it, or set {flags} or `--python`. `--migrate` ports older code."
    )
