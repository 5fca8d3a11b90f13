"""The ways in which a file can be rewritten."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from sb3lint.engine.selection import NOT_CHECKED, UNUSED_NOQA
from sb3lint.engine.tasks import Check
from sb3lint.findings import Finding
from sb3lint.sources.document import Document

Filter = Callable[[Document, list[Finding]], list[Finding]]
"""Drops the findings of one file that must be left alone."""


@dataclass(frozen=True)
class ApplyFixes:
    unsafe: bool
    keep: Filter | None = None

    def concerns(self, finding: Finding) -> bool:
        return finding.fix is not None and (finding.fix.safe or self.unsafe)

    def __call__(self, document: Document, check: Check) -> tuple[bytes, int]:
        from sb3lint.fixes.apply import fix_until_stable

        fixed = fix_until_stable(document, _filtered(check, self.keep), unsafe=self.unsafe)
        return fixed.document.data, len(fixed.fixed)


@dataclass(frozen=True)
class AddNoqa:
    keep: Filter | None = None

    def concerns(self, finding: Finding) -> bool:
        return finding.code not in (NOT_CHECKED, UNUSED_NOQA)

    def __call__(self, document: Document, check: Check) -> tuple[bytes, int]:
        from sb3lint.sources import noqa

        findings = list(filter(self.concerns, _filtered(check, self.keep)(document)))
        marked = Document(document.path, document.edited(noqa.additions(document, findings)))
        left = list(filter(self.concerns, _filtered(check, self.keep)(marked)))
        return marked.data, len(findings) - len(left)


def _filtered(check: Check, keep: Filter | None) -> Check:
    return check if keep is None else lambda document: keep(document, check(document))
