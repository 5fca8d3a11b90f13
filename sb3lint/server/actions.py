"""Quick fixes, `noqa` comments and fixing a whole file, as edits for the editor to make."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from lsprotocol import types
from pygls.workspace import PositionCodec

from sb3lint.findings import Edit, Finding
from sb3lint.server import diagnostics
from sb3lint.server.buffers import Part, Source
from sb3lint.server.positions import range_of
from sb3lint.server.session import Session
from sb3lint.sources import noqa
from sb3lint.sources.document import Document, EditError
from sb3lint.sources.text import Text

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.sb3lint"


@dataclass(frozen=True)
class Actions:
    """With `versioned`, edits name the buffer's version, so that the editor refuses stale ones."""

    session: Session
    source: Source
    codec: PositionCodec
    versioned: bool

    def offer(self, request: types.CodeActionParams) -> list[types.CodeAction]:
        document = self.session.document(str(self.source.path))
        if document is None:
            return []
        context, findings = request.context, self.session.check(self.source).findings
        offered = []
        if _is_wanted(QUICK_FIX, context):
            offered += [a for each in findings for a in self._for_finding(document, each, request)]
        # Editors also ask at each move of the cursor, and this takes several analyses.
        is_idle = context.trigger_kind == types.CodeActionTriggerKind.Automatic and not context.only
        has_safe_fix = any(each.fix and each.fix.safe for each in findings)
        if has_safe_fix and _is_wanted(FIX_ALL, context) and not is_idle:
            after = self.session.fixed(self.source)
            if after and (edit := self._edit(document, Document(document.path, after))):
                title = "sb3lint: apply all safe fixes"
                offered.append(types.CodeAction(title, FIX_ALL, edit=edit))
        return offered

    def _for_finding(
        self, document: Document, finding: Finding, request: types.CodeActionParams
    ) -> Iterator[types.CodeAction]:
        here = diagnostics.locate(self.session, finding.path, finding.span, self.codec)
        if here is None or here.uri != request.text_document.uri:
            return
        if here.range.end.line < request.range.start.line:
            return
        if here.range.start.line > request.range.end.line:
            return
        shown = [diagnostics.diagnostic(self.session, finding, here.range, self.codec)]
        if (fix := finding.fix) and (edit := self._attempt(document, fix.edits)):
            title = f"{finding.code}: {fix.title}{'' if fix.safe else ' (unsafe)'}"
            yield types.CodeAction(title, QUICK_FIX, shown, is_preferred=fix.safe, edit=edit)
        if edit := self._attempt(document, noqa.additions(document, [finding])):
            title = f"{finding.code}: Silence it here with `# noqa`"
            yield types.CodeAction(title, QUICK_FIX, shown, is_preferred=False, edit=edit)

    def _attempt(self, document: Document, edits: Sequence[Edit]) -> types.WorkspaceEdit | None:
        try:
            edited = Document(document.path, document.edited(edits))
        except EditError:
            return None
        return None if document.is_broken_by(edited) else self._edit(document, edited)

    def _edit(self, before: Document, after: Document) -> types.WorkspaceEdit | None:
        changes: list[tuple[Part, list[types.TextEdit]]] = []
        for cell, old in before.blocks.items():
            part, new = self.source.parts[cell], after.blocks[cell].value
            if old.value == new:
                continue
            # The buffer holds characters that its `coding` comment does not allow.
            if part.mark + old.value != part.text:
                return None
            changes.append(
                (part, list(_differences(part.lines, Text(part.mark + new), self.codec)))
            )
        if not changes:
            return None
        if not self.versioned:
            return types.WorkspaceEdit(changes={part.uri: edits for part, edits in changes})
        return types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(
                    types.OptionalVersionedTextDocumentIdentifier(part.uri, part.version), edits
                )
                for part, edits in changes
            ]
        )


def _is_wanted(kind: str, context: types.CodeActionContext) -> bool:
    wanted = (getattr(each, "value", each) for each in context.only or ())
    return not context.only or any(f"{kind}.".startswith(f"{each}.") for each in wanted)


def _differences(old: Text, new: Text, codec: PositionCodec) -> Iterator[types.TextEdit]:
    """Only the lines that differ, so that the cursor and marks elsewhere stay where they are."""
    before, after = (
        [text.whole_line(number + 1) for number in range(len(text.starts))] for text in (old, new)
    )
    for tag, first, last, new_first, new_last in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            span = old.span(old.offset(first + 1, 1), old.offset(last + 1, 1))
            yield types.TextEdit(
                range_of(old.line, span, codec), "".join(after[new_first:new_last])
            )
