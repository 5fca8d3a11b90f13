"""The closing lines of the formats that people read."""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.reports.assumptions import note
from sb3lint.reports.report import Report
from sb3lint.reports.text import BOLD, DIM, SUCCESS, counted, fix_command, paint


def sentences(report: Report) -> list[str]:
    """The verdict first, then what can be fixed, then what could not be judged."""
    lines = (
        _verdict(report),
        _fixable(report),
        note([*report.findings, *report.unsure]),
        *_unjudged(report),
    )
    return [line for line in lines if line]


def render(report: Report) -> str:
    lines = (
        paint(_verdict(report), BOLD if report.findings else SUCCESS, report.color),
        _fixable(report),
        note([*report.findings, *report.unsure]),
        *(paint(line, DIM, report.color) for line in _unjudged(report)),
    )
    return "".join(f"{line}\n" for line in lines if line)


def _verdict(report: Report) -> str:
    remaining = len(report.findings)
    if not report.files and not remaining:
        return "No files to check."
    noun = "new finding" if report.hidden else "finding"
    found = counted(remaining, noun) if remaining else f"no {noun}s"
    if report.fixed:
        found = f"{counted(report.fixed, 'finding')} fixed, {remaining or 'none'} left"
    hidden = f" ({report.hidden} older not shown)" if report.hidden else ""
    return f"Checked {counted(report.files, 'file')}: {found}{hidden}."


def _fixable(report: Report) -> str:
    fixes = [finding.fix for finding in report.findings if finding.fix]
    safe = sum(fix.safe for fix in fixes)
    unsafe = len(fixes) - safe
    if safe and unsafe:
        return f"{safe} fixable with `--fix`, {unsafe} more with `{fix_command(False)}`."
    return f"{len(fixes)} fixable with `{fix_command(not unsafe)}`." if fixes else ""


def _unjudged(report: Report) -> Iterator[str]:
    if report.unsure:
        them = "it" if len(report.unsure) == 1 else "them"
        yield f"{counted(len(report.unsure), 'unsure finding')} not shown: `--unsure` shows {them}."
    if report.unknown_receivers:
        calls = counted(report.unknown_receivers, "step/reset/predict call")
        yield f"{calls} not checked: the receiver is unknown. `--unchecked` says where, and why."
    if report.bounds_hit:
        places = counted(report.bounds_hit, "place")
        yield f"The analysis reached one of its bounds in {places}, and knows less there."
