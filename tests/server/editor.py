"""An editor, made of pygls's client, that talks to a real `sb3lint --server` process."""

import asyncio
import re
import sys
from collections import defaultdict
from contextlib import contextmanager

from lsprotocol import types
from pygls.lsp.client import LanguageClient

PATIENCE = 60
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    def __init__(self, root, loop):
        self.root, self.wait = root, lambda work: loop.run_until_complete(_in_time(work))
        self.client = LanguageClient("tests", "1")
        self.texts, self.versions = {}, defaultdict(int)
        self.published, self.shown, self.registered = {}, [], []
        self._news = asyncio.Event()
        for method, note in {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda p: self.published.update({p.uri: p}),
            types.WINDOW_SHOW_MESSAGE: lambda p: self.shown.append(p.message),
            types.WINDOW_LOG_MESSAGE: lambda p: None,
            types.CLIENT_REGISTER_CAPABILITY: lambda p: self.registered.extend(p.registrations),
        }.items():
            self.client.feature(method)(self._noting(note))

    def _noting(self, note):
        def handle(params):
            note(params)
            self._news.set()

        return handle

    async def start(self, command, encoding, capable):
        await self.client.start_io(*command, cwd=self.root)
        capabilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=encoding and [encoding]),
            notebook_document=types.NotebookDocumentClientCapabilities(
                types.NotebookDocumentSyncClientCapabilities()
            ),
            workspace=types.WorkspaceClientCapabilities(
                workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=capable),
                did_change_watched_files=types.DidChangeWatchedFilesClientCapabilities(capable),
            ),
        )
        parameters = types.InitializeParams(capabilities, root_uri=self.root.as_uri())
        self.capabilities = (await self.client.initialize_async(parameters)).capabilities
        self.client.initialized(types.InitializedParams())

    async def stop(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def until(self, holds):
        async def watch():
            while not holds():
                self._news.clear()
                await self._news.wait()

        self.wait(watch())

    def uri(self, name):
        return name if ":" in name else (self.root / name).as_uri()

    def item(self, name, text, language="python"):
        uri = self.uri(name)
        self.texts[uri] = text
        self.versions[uri] += 1
        return types.TextDocumentItem(uri, language, self.versions[uri], text)

    def send(self, method, params):
        async def notify():
            self.client.protocol.notify(method, params)

        self.wait(notify())

    def open(self, name, text, language="python"):
        item = self.item(name, text, language)
        self.send(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))

    def close(self, name):
        document = types.TextDocumentIdentifier(self.uri(name))
        self.send(types.TEXT_DOCUMENT_DID_CLOSE, types.DidCloseTextDocumentParams(document))

    def replacement(self, name, old, new):
        """Make the edit here, and give it as the server is to be told of it."""
        uri = self.uri(name)
        where = types.Range(self.position(name, old), self.position(name, old, len(old)))
        item = self.item(name, self.texts[uri].replace(old, new, 1))
        document = types.VersionedTextDocumentIdentifier(item.version, uri)
        return document, [types.TextDocumentContentChangePartial(where, new)]

    def replace(self, name, old, new):
        params = types.DidChangeTextDocumentParams(*self.replacement(name, old, new))
        self.send(types.TEXT_DOCUMENT_DID_CHANGE, params)

    def position(self, name, word, beyond=0):
        text = self.texts[self.uri(name)]
        lines = re.split(r"\r\n?|\n", text[: text.index(word) + beyond])
        codec, width = UNITS[self.capabilities.position_encoding]
        return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // width)

    def _offset(self, text, position):
        lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", text)
        codec, width = UNITS[self.capabilities.position_encoding]
        before = lines[position.line].encode(codec)[: position.character * width].decode(codec)
        return len("".join(lines[: position.line]) + before)

    def text_in(self, uri, where):
        text = self.texts[uri]
        return text[self._offset(text, where.start) : self._offset(text, where.end)]

    def diagnostics(self, name):
        """Those of the buffer's present version."""
        uri = self.uri(name)
        self.until(
            lambda: uri in self.published and self.published[uri].version == self.versions[uri]
        )
        return list(self.published[uri].diagnostics)

    def codes(self, name):
        return [each.code for each in self.diagnostics(name)]

    def comes_to(self, name, codes):
        """Wait for a buffer's findings to change though it was not edited."""
        uri = self.uri(name)
        self.until(lambda: [each.code for each in self.published[uri].diagnostics] == codes)

    def request(self, method, params):
        async def ask():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(ask())

    def actions(self, name, word, only=None):
        position, document = self.position(name, word), types.TextDocumentIdentifier(self.uri(name))
        context = types.CodeActionContext([], only)
        params = types.CodeActionParams(document, types.Range(position, position), context)
        return list(self.request(types.TEXT_DOCUMENT_CODE_ACTION, params))

    def hover(self, name, word):
        document = types.TextDocumentIdentifier(self.uri(name))
        found = self.request(
            types.TEXT_DOCUMENT_HOVER, types.HoverParams(document, self.position(name, word))
        )
        return found and found.contents.value

    def after(self, action):
        """The text of each buffer that the action changes."""
        changes = dict(action.edit.changes or {})
        for each in action.edit.document_changes or ():
            assert each.text_document.version == self.versions[each.text_document.uri]
            changes[each.text_document.uri] = each.edits
        texts = {uri: self.texts[uri] for uri in changes}
        for uri, edits in changes.items():
            for edit in reversed(edits):
                start, end = (
                    self._offset(texts[uri], p) for p in (edit.range.start, edit.range.end)
                )
                texts[uri] = texts[uri][:start] + edit.new_text + texts[uri][end:]
        return texts


async def _in_time(work):
    return await asyncio.wait_for(work, PATIENCE)


@contextmanager
def editing(root, *flags, encoding=None, capable=True, program=("-m", "sb3lint")):
    loop = asyncio.new_event_loop()
    editor = Editor(root, loop)
    editor.wait(editor.start([sys.executable, *program, "--server", *flags], encoding, capable))
    try:
        yield editor
    finally:
        editor.wait(editor.stop())
        loop.close()
