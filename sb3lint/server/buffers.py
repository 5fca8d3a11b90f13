"""What the editor has open, as files that the engine can read."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec, TextDocument, Workspace

from sb3lint.findings import Span
from sb3lint.project.disk import Disk, digest_of_text
from sb3lint.project.text import encode_script
from sb3lint.server.positions import column_at, offset_at, range_of
from sb3lint.sources.document import MARKDOWN_SUFFIXES
from sb3lint.sources.text import Splice, Text, spliced

_NOTEBOOK = ".ipynb"
_SCRIPTS = (".py", ".pyw")


@dataclass(frozen=True)
class Part:
    """One of the editor's documents: a whole file, or a notebook's cell."""

    uri: str
    version: int | None
    text: str
    language: str | None = None
    """Of a cell; None if it is not code."""

    @cached_property
    def lines(self) -> Text:
        return Text(self.text)

    @property
    def mark(self) -> str:
        """A byte-order mark that the editor left in the text. Spans do not count it."""
        return "\ufeff" if self.language is None and self.text.startswith("\ufeff") else ""

    def range(self, span: Span, codec: PositionCodec) -> types.Range:
        column = span.column + len(self.mark) * (span.line == 1)
        end = span.end_column + len(self.mark) * (span.end_line == 1)
        return range_of(self.lines.line, replace(span, column=column, end_column=end), codec)

    def point(self, cell: int | None, position: types.Position, codec: PositionCodec) -> Span:
        line = position.line + 1
        column = column_at(self.lines.line(line), position.character, codec)
        column -= len(self.mark) * (line == 1)
        return Span(cell, line, column, line, column)


@dataclass(frozen=True)
class Source:
    """An open file at one moment. `parts` are by cell number, as in a span."""

    path: Path
    parts: Mapping[int | None, Part]
    is_code: bool = True
    """False for a file that is only read, such as `requirements.txt`."""

    @cached_property
    def data(self) -> bytes:
        if whole := self.parts.get(None):
            if self.path.suffix.lower() in MARKDOWN_SUFFIXES:
                return whole.text.encode("utf-8", "surrogatepass")
            return encode_script(whole.text)[0]
        # What the editor does not send, such as outputs, can say which versions were run.
        metadata, saved = _saved_notebook(self.path, Disk({}).status(str(self.path)))
        cells = [
            {
                **saved.get(part.text, {}),
                "cell_type": "code" if part.language == "python" else "markdown",
                "source": part.text,
            }
            for part in self.parts.values()
        ]
        return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}).encode()


class _Buffer(TextDocument):
    """pygls also ends lines at form feeds and U+2028, and would put later edits in other lines."""

    def apply_change(self, change: types.TextDocumentContentChangeEvent) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            text, ends = Text(self.source), (change.range.start, change.range.end)
            start, end = (offset_at(text, each, self.position_codec) for each in ends)
            edited = spliced(text.value, [Splice(start, end, change.text)])
            change = types.TextDocumentContentChangeWholeDocument(edited)
        super().apply_change(change)


def adopt(workspace: Workspace) -> None:
    """Take over the editing of the documents that were just opened."""
    for key, new in workspace.text_documents.items():
        if not isinstance(new, _Buffer):
            workspace.text_documents[key] = _Buffer(
                new.uri, new.source, new.version, new.language_id, position_codec=new.position_codec
            )


def snapshot(workspace: Workspace, base: Path) -> list[Source]:
    """A buffer that has no file yet is taken to be in the editor's folder, or else in `base`."""
    folder = Path(workspace.root_path or base)
    documents = {each.uri: each for each in workspace.text_documents.values()}
    sources = []
    for notebook in workspace.notebook_documents.values():
        parts: dict[int | None, Part] = {}
        for number, cell in enumerate(notebook.cells, 1):
            text = documents.pop(cell.document, None)
            if text is None:
                parts[number] = Part(cell.document, None, "")
            else:
                language = text.language_id if cell.kind == types.NotebookCellKind.Code else None
                parts[number] = Part(text.uri, text.version, text.source, language)
        sources.append(Source(_ending(_path(notebook.uri, folder), (_NOTEBOOK,)), parts))
    for document in documents.values():
        path = _path(document.uri, folder)
        suffix = path.suffix.lower()
        if document.language_id == "markdown":
            path = _ending(path, MARKDOWN_SUFFIXES)
        elif document.language_id == "python" and suffix in (_NOTEBOOK, *MARKDOWN_SUFFIXES):
            path = _ending(path, _SCRIPTS)  # as Jupytext shows a notebook
        is_code = document.language_id == "python" or path.suffix.lower() in (
            *_SCRIPTS,
            *MARKDOWN_SUFFIXES,
        )
        part = Part(document.uri, document.version, document.source)
        sources.append(Source(path, {None: part}, is_code))
    return sources


def _path(uri: str, folder: Path) -> Path:
    name = to_fs_path(uri) if uri.startswith("file:") else None
    if name and not os.path.isdir(name):
        return Path(os.path.abspath(name))
    return folder / f"untitled-{digest_of_text(uri)[:8]}"


def _ending(path: Path, suffixes: tuple[str, ...]) -> Path:
    """The engine tells the kind of a file by its name."""
    return path if path.suffix.lower() in suffixes else path.with_name(path.name + suffixes[0])


@lru_cache(maxsize=8)
def _saved_notebook(path: Path, _status: str) -> tuple[Any, dict[str, dict[str, Any]]]:
    """Its metadata, and its code cells by their source, without images."""

    def without_images(fields: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in fields.items() if not key.startswith("image/")}

    try:
        notebook = json.loads(path.read_bytes(), object_hook=without_images)
        cells = {"".join(cell["source"]): cell for cell in notebook["cells"] if "outputs" in cell}
        return notebook.get("metadata", {}), cells
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return {}, {}
