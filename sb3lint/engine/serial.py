"""Findings as JSON values, for the cache."""

from __future__ import annotations

from typing import Any

from sb3lint.findings import Assumption, Edit, Finding, Fix, Related, Span


def dump(finding: Finding) -> list[Any]:
    fix = finding.fix
    return [
        finding.path,
        _dump_span(finding.span),
        finding.code,
        finding.name,
        finding.message,
        [[related.path, _dump_span(related.span), related.message] for related in finding.related],
        fix and [fix.title, fix.safe, [[_dump_span(edit.span), edit.text] for edit in fix.edits]],
        finding.doubts,
        [dump(twin) for twin in finding._twins],
        finding._assumption and [finding._assumption.library, finding._assumption.version],
        [dump(alias) for alias in finding._aliases],
    ]


def load(data: list[Any]) -> Finding:
    path, span, code, name, message, related, fix, doubts, twins, assumption, aliases = data
    return Finding(
        path,
        Span(*span),
        code,
        name,
        message,
        tuple(Related(where, Span(*at), text) for where, at, text in related),
        fix and Fix(fix[0], fix[1], tuple(Edit(Span(*at), text) for at, text in fix[2])),
        tuple(doubts),
        tuple(map(load, twins)),
        assumption and Assumption(*assumption),
        tuple(map(load, aliases)),
    )


def _dump_span(span: Span) -> list[int | None]:
    return [span.cell, span.line, span.column, span.end_line, span.end_column]
