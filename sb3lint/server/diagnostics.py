"""Findings as the editor shows them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from sb3lint.engine.selection import NOT_CHECKED, UNUSED_NOQA
from sb3lint.findings import Finding, Span
from sb3lint.rules.catalogue import RULES
from sb3lint.server.buffers import Source
from sb3lint.server.positions import range_of
from sb3lint.server.session import Session


def for_parts(
    session: Session, source: Source, findings: Sequence[Finding], codec: PositionCodec
) -> list[types.PublishDiagnosticsParams]:
    """One message for each part, also for those that have no finding."""
    found: dict[str, list[types.Diagnostic]] = {part.uri: [] for part in source.parts.values()}
    for finding in findings:
        if location := locate(session, finding.path, finding.span, codec):
            found[location.uri].append(diagnostic(session, finding, location.range, codec))
    return [
        types.PublishDiagnosticsParams(part.uri, found[part.uri], part.version)
        for part in source.parts.values()
    ]


def diagnostic(
    session: Session, finding: Finding, where: types.Range, codec: PositionCodec
) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(location, each.message)
        for each in finding.related
        if (location := locate(session, each.path, each.span, codec))
    ]
    return types.Diagnostic(
        where,
        finding.message,
        severity=_severity(finding),
        code=finding.code,
        source="sb3lint",
        tags=[types.DiagnosticTag.Unnecessary] if finding.code == UNUSED_NOQA else None,
        related_information=related,
    )


def locate(session: Session, path: str, span: Span, codec: PositionCodec) -> types.Location | None:
    """In the editor's buffer or cell if the file is open, else in the file on disk."""
    source, document = session.source(path), session.document(path)
    if source and source.parts:
        part = source.parts.get(span.cell)
        if part is None and span.cell is None:  # about a notebook as a whole
            part, span = next(iter(source.parts.values())), Span(None, 1, 1, 1, 1)
        if part is not None:
            return types.Location(part.uri, part.range(span, codec))
    if document is None:
        return None
    where = range_of(partial(document.line, None), document.file_span(span), codec)
    return types.Location(Path(path).as_uri(), where)


def _severity(finding: Finding) -> types.DiagnosticSeverity:
    if finding.code == NOT_CHECKED:
        return types.DiagnosticSeverity.Error
    if finding.doubts or not RULES[finding.code].default:
        return types.DiagnosticSeverity.Information
    return types.DiagnosticSeverity.Warning
