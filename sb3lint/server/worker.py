"""When to check. Messages are read on the event loop, and the engine runs on one thread."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from sb3lint.engine.runner import Result
from sb3lint.engine.tasks import describe
from sb3lint.errors import UsageError
from sb3lint.project.settings import Settings
from sb3lint.server import buffers, diagnostics
from sb3lint.server.buffers import Source
from sb3lint.server.session import Session

_T = TypeVar("_T")
_Messages = list[types.PublishDiagnosticsParams]

# Not every editor says when a file changes on disk, so an idle server looks for itself.
_SHORTEST_REST = 2.0
_RESTS_PER_LOOK = 100


class _Overtaken(BaseException):
    """A newer edit or a request is waiting. What was analysed so far stays in the cache."""


class Worker:
    def __init__(
        self, server: LanguageServer, overrides: Settings, base: Path, baseline: Path | None
    ) -> None:
        self._server, self._base = server, base
        self._session = Session(overrides, base, baseline, self._give_way)
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._due = asyncio.Event()
        self._overtaken = threading.Event()
        self._is_answering = False
        self._sources: list[Source] = []
        self._published: dict[str, types.PublishDiagnosticsParams] = {}
        self._told: set[str] = set()
        self._task: asyncio.Future[None] | None = None

    def changed(self) -> None:
        """A buffer was opened, edited or closed, or something on disk may have changed."""
        buffers.adopt(self._server.workspace)
        earlier = {source.path: source for source in self._sources}
        now = {each.path: each for each in buffers.snapshot(self._server.workspace, self._base)}
        edited = [source for path, source in now.items() if source != earlier.get(path)]
        # The latest edit is checked first.
        self._sources = edited + [each for each in self._sources if each == now.get(each.path)]
        open_now = {part.uri for source in self._sources for part in source.parts.values()}
        for uri in self._published.keys() - open_now:
            del self._published[uri]
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self._interrupt()
        self._task = self._task or asyncio.ensure_future(self._keep_checking())

    async def answer(
        self, uri: str, work: Callable[[Session, Source, int | None], _T]
    ) -> _T | None:
        """Do `work` on the file, and the cell, that the editor has open as `uri`."""
        sources = self._sources
        places = ((s, cell) for s in sources for cell, part in s.parts.items() if part.uri == uri)
        place = next(places, None)
        if place is None:
            return None

        def run() -> _T:
            self._is_answering = True
            try:
                self._session.look(sources)
                return work(self._session, *place)
            finally:
                self._is_answering = False

        self._overtaken.set()
        try:
            return await asyncio.wrap_future(self._thread.submit(run))
        except Exception as error:
            self._tell([_reason(error)], types.MessageType.Error)
            return None

    def stop(self) -> None:
        self._overtaken.set()
        self._thread.shutdown(cancel_futures=True)

    def _interrupt(self) -> None:
        self._overtaken.set()
        self._due.set()

    def _give_way(self) -> None:
        if self._overtaken.is_set() and not self._is_answering:
            raise _Overtaken

    async def _keep_checking(self) -> None:
        rest = _SHORTEST_REST
        while True:
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._due.wait(), rest)
            is_idle, start = not self._due.is_set(), time.process_time()
            self._due.clear()
            self._overtaken.clear()
            try:
                await self._check_all(self._sources)
            except _Overtaken:
                self._due.set()
            except Exception as error:
                self._tell([_reason(error)], types.MessageType.Error)
            spent = time.process_time() - start if is_idle else 0
            rest = max(_SHORTEST_REST, _RESTS_PER_LOOK * spent)

    async def _check_all(self, sources: Sequence[Source]) -> None:
        problems: set[str] = set()
        for source in sources:
            fresh = sources if source is sources[0] else None
            result, messages = await asyncio.wrap_future(
                self._thread.submit(self._check, source, fresh)
            )
            if any(source is each for each in self._sources):
                self._publish(messages)
            self._tell(result.errors, types.MessageType.Error)
            self._tell(result.warnings, types.MessageType.Warning)
            problems.update(result.errors, result.warnings)
            if self._overtaken.is_set() and source is not sources[-1]:
                raise _Overtaken
        self._told &= problems

    def _check(self, source: Source, sources: Sequence[Source] | None) -> tuple[Result, _Messages]:
        session, codec = self._session, self._server.workspace.position_codec
        if sources is not None:
            session.look(sources)
        try:
            result = session.check(source)
            return result, diagnostics.for_parts(session, source, result.findings, codec)
        except Exception as error:
            return Result(errors=[_reason(error)]), diagnostics.for_parts(
                session, source, [], codec
            )

    def _publish(self, messages: _Messages) -> None:
        for message in messages:
            if self._published.get(message.uri) != message:
                self._published[message.uri] = message
                self._server.text_document_publish_diagnostics(message)

    def _tell(self, problems: Sequence[str], level: types.MessageType) -> None:
        """Each once, for as long as it lasts."""
        for problem in problems:
            if problem not in self._told:
                self._told.add(problem)
                text = f"sb3lint: {problem}"
                if level == types.MessageType.Error:
                    self._server.window_show_message(types.ShowMessageParams(level, text))
                else:
                    self._server.window_log_message(types.LogMessageParams(level, text))


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, UsageError) else describe(error)
