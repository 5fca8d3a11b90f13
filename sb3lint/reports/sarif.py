"""SARIF 2.1.0, with the properties that GitHub code scanning requires."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from sb3lint import __version__
from sb3lint.findings import Finding, Related, Span
from sb3lint.reports import places
from sb3lint.reports.identity import fingerprints
from sb3lint.reports.line_hashes import LineHashes
from sb3lint.reports.report import Report
from sb3lint.rules.catalogue import RULES

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_MAX_DESCRIPTION = 1024
_BRACES = str.maketrans({"{": "{{", "}": "}}"})
_BRACKETS = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})


def render(report: Report) -> str:
    codes = list(RULES)
    results = [
        _result(report, finding, codes.index(finding.code), hashes)
        for finding, hashes in zip(report.findings, _fingerprints(report), strict=True)
    ]
    driver = {"name": "sb3lint", "version": __version__, "rules": [_rule(code) for code in codes]}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _fingerprints(report: Report) -> Iterator[dict[str, str]]:
    @lru_cache(maxsize=1)
    def lines(path: str) -> LineHashes:
        document = report.document(path)
        return LineHashes(document.data if document else b"")

    for finding, own in zip(report.findings, fingerprints(report), strict=True):
        githubs = lines(finding.path).of(places.file_span(report, finding).line)
        yield {"primaryLocationLineHash": githubs, "sb3lint/v1": own}


def _level(code: str) -> str:
    return "error" if RULES[code].default else "warning"


def _rule(code: str) -> dict[str, object]:
    rule = RULES[code]
    sections = rule.explanation.split("\n## ")
    first_section = sections[1].partition("\n")[2] if len(sections) > 1 else rule.summary
    return {
        "id": code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary[:_MAX_DESCRIPTION]},
        "fullDescription": {"text": " ".join(first_section.split())[:_MAX_DESCRIPTION]},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"enabled": rule.default, "level": _level(code)},
        "properties": {"tags": ["stable-baselines3", rule.family]},
    }


def _result(
    report: Report, finding: Finding, index: int, hashes: dict[str, str]
) -> dict[str, object]:
    # GitHub shows a related location only where the message links to it.
    links = "".join(
        f"\n[{_plain(item.message, in_link=True)}]({number})"
        for number, item in enumerate(finding.related, 1)
    )
    result: dict[str, object] = {
        "ruleId": finding.code,
        "ruleIndex": index,
        "level": _level(finding.code),
        "message": {"text": _plain(places.message(finding)) + links},
        "locations": [_location(report, finding)],
        "relatedLocations": [
            {"id": n, **_location(report, item), "message": {"text": _plain(places.message(item))}}
            for n, item in enumerate(finding.related, 1)
        ],
        "partialFingerprints": hashes,
    }
    if (fix := report.offered_fix(finding)) and (document := report.document(finding.path)):
        replacements = [
            {"deletedRegion": _region(span), "insertedContent": {"text": text}}
            for span, text in document.splices(fix.edits)
        ]
        change = {"artifactLocation": _artifact(report, finding.path), "replacements": replacements}
        result["fixes"] = [
            {
                "description": {"text": _plain(fix.title)},
                "artifactChanges": [change],
                "properties": {"safe": fix.safe},
            }
        ]
    return result


def _plain(text: str, *, in_link: bool = False) -> str:
    """In a SARIF message, braces make a placeholder and `[text](target)` a link."""
    text = text.translate(_BRACES)
    return text.translate(_BRACKETS) if in_link or "](" in text else text


def _location(report: Report, item: Finding | Related) -> dict[str, object]:
    return {
        "physicalLocation": {
            "artifactLocation": _artifact(report, item.path),
            "region": _region(places.file_span(report, item)),
        }
    }


def _artifact(report: Report, path: str) -> dict[str, str]:
    name = places.repository_path(report, path)
    return {"uri": Path(name).as_uri() if os.path.isabs(name) else quote(os.fsencode(name))}


def _region(span: Span) -> dict[str, int]:
    return {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
