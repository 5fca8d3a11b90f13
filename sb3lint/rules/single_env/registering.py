"""Whether anything that a program imports could register an env id."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.run import Analysis
from sb3lint.knowledge.bystanders import registers_no_envs
from sb3lint.sources.document import Document

_MAX_FILES = 60
_REGISTERING = ("register", "register_envs", "EnvSpec")
_IMPORTING = ("__import__", "exec", "import_module", "run_path", "spec_from_file_location")


def imported_ids(analysis: Analysis) -> set[str] | None:
    """The ids that the file, its importers and all that these import register.

    None if they could register any.
    """
    project = analysis.project
    pending = [analysis.document]
    ids: set[str] = set()
    for document in pending:
        own = _registered(document, None)
        found = list(_imported(analysis, document))
        if own is None or None in found or len(pending) > _MAX_FILES:
            return None
        ids |= own
        if document is analysis.document:
            users = project.users_of(document.path)
            found += [None] if users is None else users
        for path in found:
            other = project.document(path) if path else None
            if other is None:
                return None
            pending += [] if other in pending else [other]
    return ids


def _imported(analysis: Analysis, document: Document) -> Iterator[Path | None]:
    """The project's files that run with this one, and None for an import that could be anything."""
    find, path = analysis.project.find_module, document.path
    found = [find("conftest", path), *(find("", path, level) for level in (1, 2, 3))]
    for level, module, names in _imports(document, None):
        if not level and registers_no_envs(module):
            continue
        parts = module.split(".")
        along = [find(".".join(parts[: n + 1]), path, level) for n in range(len(parts))]
        if along[-1] is None:
            yield None
        found += [*along, *(find(f"{module}.{name}".strip("."), path, level) for name in names)]
    yield from (each for each in found if each and each.suffix == ".py")


@syntax.remembered
def _imports(document: Document, _: None) -> list[tuple[int, str, list[str]]]:
    found: list[tuple[int, str, list[str]]] = []
    for node in syntax.nodes_of(document, None):
        if isinstance(node, cst.Import):
            found += [(0, alias.evaluated_name, []) for alias in node.names]
        elif isinstance(node, cst.ImportFrom):
            aliases = () if isinstance(node.names, cst.ImportStar) else node.names
            names = [alias.evaluated_name for alias in aliases]
            found.append((len(node.relative), syntax.dotted(node.module) or "", names))
    return found


@syntax.remembered
def _registered(document: Document, _: None) -> set[str] | None:
    if document.problems or any("*" in cell.may_bind for cell in document.cells):
        return None
    ids = set()
    for node in syntax.nodes_of(document, None):
        if isinstance(node, cst.Call):
            called = (syntax.dotted(node.func) or "").rpartition(".")[2]
            is_registration = called in _REGISTERING or any(
                syntax.dotted(each.keyword) == "entry_point" for each in node.args
            )
            given = (a.value for a in node.args if syntax.dotted(a.keyword) in (None, "id"))
            if is_registration and isinstance(first := next(given, None), cst.SimpleString):
                ids.add(first.raw_value)
            elif is_registration or called in _IMPORTING:
                return None
    return ids
