"""What stays the same about a finding when lines move, code is reformatted or messages change."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sb3lint.findings import Finding, Span
from sb3lint.reports.places import repository_path
from sb3lint.reports.report import Report

if TYPE_CHECKING:
    from sb3lint.sources.document import Document

# Baselines and review services store what these produce: a change here reopens every finding.
_BEFORE_COMMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^#])*""")
_TOKEN = re.compile(r"""\w+|[^\s\w\\(),;'"]""")
_DEFINITION = re.compile(r"(?:async\s+def|def|class)\s+(\w+)")
_NOT_A_STATEMENT = ("#", ")", "]", "}")


@dataclass(frozen=True, order=True)
class Identity:
    """`scope` names the enclosing classes and functions; `source` is the finding's lines."""

    code: str
    scope: str
    source: str

    @property
    def tokens(self) -> str:
        """The source without what a formatter changes: spacing, quotes, commas, parentheses."""
        return " ".join(_TOKEN.findall(self.source))


def identify(finding: Finding, document: Callable[[str], Document | None]) -> Identity:
    text = document(finding.path)
    if text is None:
        return Identity(finding.code, "", "")
    return Identity(finding.code, _scope(text, finding.span), _source(text, finding.span))


def fingerprints(report: Report) -> Iterator[str]:
    """A hash for each finding. No two in one report are equal."""
    seen: Counter[str] = Counter()
    for finding in report.findings:
        identity = identify(finding, report.document)
        path = repository_path(report, finding.path)
        key = json.dumps([path, identity.code, identity.scope, identity.tokens])
        seen[key] += 1
        yield hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest()[:32]


def _source(document: Document, span: Span) -> str:
    lines = []
    for number in range(span.line, span.end_line + 1):
        code = _BEFORE_COMMENT.findall(document.line(span.cell, number))[0].strip()
        lines.append(code)
        if code.endswith(":"):  # a compound statement is known by its header
            break
    return " ".join(filter(None, lines))


def _scope(document: Document, span: Span) -> str:
    """Read from the indentation, so that a cached run needs no syntax tree."""
    names: list[str] = []
    depth = None
    for number in range(span.line, 0, -1):
        line = document.line(span.cell, number)
        code = line.lstrip()
        indent = len(line) - len(code)
        if depth is None:
            depth = indent
        elif code and indent < depth and not code.startswith(_NOT_A_STATEMENT):
            depth = indent
            if definition := _DEFINITION.match(code):
                names.append(definition[1])
        if not depth:
            break
    return ".".join(reversed(names))
