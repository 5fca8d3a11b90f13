"""Imports that the migration has left without a use."""

from __future__ import annotations

import libcst as cst

from sb3lint.migrate.draft import Draft
from sb3lint.migrate.survey import nodes, packages, reads
from sb3lint.sources.document import Document


def drop(draft: Draft) -> None:
    for path, document in draft.documents.items():
        is_untouched = document is draft.originals[path] and not _imports_sb2(document)
        if is_untouched or path.stem == "__init__":
            continue
        statements: list[cst.Import | cst.ImportFrom]
        statements = [*nodes(document, cst.Import), *nodes(document, cst.ImportFrom)]
        for statement in statements:
            aliases = () if isinstance(statement.names, cst.ImportStar) else statement.names
            gone = [each for each in aliases if _is_left_over(draft, document, each)]
            if gone:
                with draft.change(document, statement, "imports and names") as editor:
                    if len(gone) < len(aliases):
                        editor.remove_item(aliases, *gone)
                    else:
                        editor.delete(statement)


def _is_left_over(draft: Draft, document: Document, alias: cst.ImportAlias) -> bool:
    name = alias.evaluated_alias or alias.evaluated_name
    came_with_sb2 = alias.evaluated_name == "tensorflow" and _imports_sb2(document)
    if not reads(document, name):
        return bool(came_with_sb2 or reads(draft.originals[document.path], name))
    if came_with_sb2:
        message = "SB3 runs on PyTorch. If TensorFlow is here only for SB2, remove its uses"
        draft.tell(document, alias, message)
    return False


def _imports_sb2(document: Document) -> bool:
    return "stable_baselines" in packages(document)
