"""The messages that the server handles."""

from __future__ import annotations

from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from sb3lint import __version__
from sb3lint.project.settings import Settings
from sb3lint.server.actions import FIX_ALL, QUICK_FIX, Actions
from sb3lint.server.buffers import Source
from sb3lint.server.session import Session
from sb3lint.server.worker import Worker

_CHANGES = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.NOTEBOOK_DOCUMENT_DID_OPEN,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE,
    types.NOTEBOOK_DOCUMENT_DID_SAVE,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
)
_WATCHED = ("**/*.{py,pyw,ipynb,toml,lock,txt,in,cfg,yml,yaml}", "**/Pipfile")


def serve(overrides: Settings, base: Path, baseline: Path | None) -> int:
    """Talk over standard input and output until the editor leaves. Returns the exit code."""
    # With all cells, so that they are numbered as the command numbers them.
    notebooks = types.NotebookDocumentSyncOptions(
        [types.NotebookDocumentFilterWithNotebook("*")], save=True
    )
    server = LanguageServer("sb3lint", __version__, notebook_document_sync=notebooks)
    worker = Worker(server, overrides, base, baseline)
    exit_code = 1

    for method in _CHANGES:
        server.feature(method)(lambda _: worker.changed())

    @server.feature(types.INITIALIZED)
    def watch_files(_: types.InitializedParams) -> None:
        workspace = server.client_capabilities.workspace
        watching = workspace.did_change_watched_files if workspace else None
        if watching and watching.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions(
                [types.FileSystemWatcher(pattern) for pattern in _WATCHED]
            )
            wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([wish]))

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))
    async def code_actions(request: types.CodeActionParams) -> list[types.CodeAction] | None:
        workspace = server.client_capabilities.workspace
        editing = workspace.workspace_edit if workspace else None
        versioned = bool(editing and editing.document_changes)
        codec = server.workspace.position_codec
        return await worker.answer(
            request.text_document.uri,
            lambda session, source, _: Actions(session, source, codec, versioned).offer(request),
        )

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(request: types.HoverParams) -> types.Hover | None:
        codec = server.workspace.position_codec

        def describe(session: Session, source: Source, cell: int | None) -> types.Hover | None:
            part = source.parts[cell]
            found = session.reveal(source, part.point(cell, request.position, codec))
            if found is None:
                return None
            content = types.MarkupContent(types.MarkupKind.PlainText, found[1])
            return types.Hover(content, part.range(found[0], codec))

        return await worker.answer(request.text_document.uri, describe)

    @server.feature(types.SHUTDOWN)
    def shut_down(_: None) -> None:
        nonlocal exit_code
        exit_code = 0

    try:
        server.start_io()
    finally:
        worker.stop()
    return exit_code
