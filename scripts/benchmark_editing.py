"""For scripts/benchmark.py: edit FILE so many times through the language server, and print as JSON
how long each edit's diagnostics took, and the server's memory after every tenth.

    python scripts/benchmark_editing.py FILE EDITS
"""

from __future__ import annotations

import asyncio
import json
import subprocess
import sys
import time
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient


def megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6


async def edit(path: Path, count: int) -> dict[str, list[float]]:
    """Every text is new, and every other one has a mistake."""
    client, uri, text = LanguageClient("benchmark", "1"), path.as_uri(), path.read_text()
    published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda each: published.put_nowait(each))
    await client.start_io(sys.executable, "-m", "sb3lint", "--server", cwd=path.parent)
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    item = types.TextDocumentItem(uri, "python", 0, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await published.get()

    measured: dict[str, list[float]] = {"seconds": [], "megabytes": []}
    for version in range(1, count + 1):
        new = text.replace("range(10)", f"range({10 + version})", 1)
        new = new.replace("truncated, info = env.step", "info = env.step", version % 2)
        document = types.VersionedTextDocumentIdentifier(version, uri)
        change = types.TextDocumentContentChangeWholeDocument(new)
        start = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        answer = await asyncio.wait_for(published.get(), 60)
        measured["seconds"].append(time.perf_counter() - start)
        if (answer.version, bool(answer.diagnostics)) != (version, bool(version % 2)):
            sys.exit(f"edit {version} got the wrong diagnostics: {answer}")
        if version % 10 == 0:
            measured["megabytes"].append(megabytes(client._server.pid))
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return measured


if __name__ == "__main__":
    print(json.dumps(asyncio.run(edit(Path(sys.argv[1]), int(sys.argv[2])))))
