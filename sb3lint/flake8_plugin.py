"""The flake8 adapter. It leaves `noqa`, excludes and the last word on selection to flake8."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sb3lint.engine import callers, selection, tasks
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.gate import Gate
from sb3lint.errors import UsageError
from sb3lint.findings import Finding
from sb3lint.project.settings import Settings, parse_version
from sb3lint.project.shelf import collect_rarely
from sb3lint.project.text import encode_script
from sb3lint.project.workspace import Workspace
from sb3lint.rules.catalogue import RULES
from sb3lint.sources.document import Document

if TYPE_CHECKING:
    from argparse import Namespace

_LIBRARIES = {"sb3": "Stable-Baselines3", "gym": "gym", "gymnasium": "Gymnasium"}


class _Run:
    """What the files of one flake8 run share within a process."""

    def __init__(self, overrides: Settings, options: Namespace | None = None) -> None:
        self._options = options
        self._found: dict[str, list[Finding]] = {}
        self._caused: dict[str, dict[str, list[Finding]]] = {}
        """By the caller's path, then by the helper's."""
        self._overrides = overrides
        self._workspace = Workspace()
        self._gate = Gate(self._workspace, {})
        self._warned: set[str] = set()

    @cached_property
    def _configuration(self) -> Configuration:
        """Made late, so that a wrong option is reported like a wrong setting."""
        return Configuration(self._overrides, Path.cwd())

    @cached_property
    def _is_excluded(self) -> Callable[[str, str], bool]:
        return cache(self._configuration.is_excluded_below)

    def check(self, document: Document) -> list[Finding]:
        path = str(document.path)
        profile = self._configuration.for_file(path)
        found = self._own(path) if self._is_saved(document) else self._analyse(path, document)
        own = callers.on_calls(
            finding
            for finding in found
            if not callers.is_silenced_at(finding._twins, self._workspace.document)
        )
        caused = [each for each in self._caused_in(path) if each.code in profile.codes(path)]
        return tasks.shown(callers.joined(own, caused), profile.settings)

    def _is_saved(self, document: Document) -> bool:
        """Whether flake8 passed what is on disk. It changes the line ends as it reads."""
        data = self._workspace.disk.read(str(document.path))
        if data is None or data == document.data:
            return data is not None
        return re.sub(r"\r\n?", "\n", Document(document.path, data).code) == document.code

    def _own(self, path: str) -> list[Finding]:
        """A file is analysed once, though the helpers that it calls ask about it too."""
        if path not in self._found:
            self._found[path] = self._analyse(path, None)
        return self._found[path]

    def _analyse(self, path: str, unsaved: Document | None) -> list[Finding]:
        profile = self._configuration.for_file(path)
        if not self._gate.passes(path, profile.settings, unsaved):
            return []
        collect_rarely()
        self._workspace.make_room(path)
        document = unsaved or self._workspace.document(path)
        if document is None:
            return []
        task = tasks.Task(path, profile.settings, profile.codes(path) - {selection.UNUSED_NOQA})
        outcome = tasks.analyse(task, document, self._workspace)
        for warning in outcome.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                print(f"sb3lint: warning: {warning}", file=sys.stderr)
        return [
            each
            for each in outcome.findings
            if not callers.is_silenced_at(each._aliases, self._workspace.document)
        ]

    def _caused_in(self, path: str) -> Iterator[Finding]:
        root = self._workspace.roots.of(os.path.dirname(path))
        importers = self._workspace.index(root).importers_outside([path])
        others = (each for each in importers if not self._is_excluded(each, root))
        for other in islice(others, callers.MAX_CALLERS):
            yield from self._caused_by(other).get(path, ())

    def _caused_by(self, path: str) -> dict[str, list[Finding]]:
        if path not in self._caused:
            self._caused[path] = {}
            calls = [finding for finding in self._own(path) if finding._twins]
            if calls and (document := self._workspace.document(path)):
                from sb3lint.sources import noqa

                heeded = [c for c in noqa.suppress(document, calls) if not self._is_ignored(c)]
                self._caused[path] = callers.caused(heeded)
        return self._caused[path]

    def _is_ignored(self, finding: Finding) -> bool:
        """By flake8's own `exclude` or `per-file-ignores`."""
        from flake8 import utils  # type: ignore[import-untyped, unused-ignore]

        if self._options is None:
            return False

        def matches(path: Path, patterns: Sequence[str]) -> bool:
            return any(utils.fnmatch(each, patterns) for each in (path.name, str(path)))

        file, here = Path(finding.path), Path.cwd()
        excluded = (*self._options.exclude, *self._options.extend_exclude)
        ignores = utils.parse_files_to_codes_mapping(self._options.per_file_ignores)
        way = (each for each in (file, *file.parents) if not here.is_relative_to(each))
        return any(matches(each, excluded) for each in way) or any(
            finding.code.startswith(tuple(codes)) and matches(file, [utils.normalize_path(pattern)])
            for pattern, codes in ignores
        )


class Plugin:
    _run: ClassVar[_Run | None] = None

    # flake8 passes arguments by name, and runs a plugin once a file only if it asks for `tree`.
    def __init__(self, tree: object, lines: Sequence[str], filename: str) -> None:
        self._lines = lines
        self._path = os.path.abspath(filename)

    @staticmethod
    def add_options(manager: Any) -> None:
        for library, name in _LIBRARIES.items():
            manager.add_option(
                f"--{library}-version",
                type=_version,
                metavar="VERSION",
                parse_from_config=True,
                help=f"The {name} version that the code is written for. (Default: detected)",
            )
        manager.add_option(
            "--python",
            metavar="PATH",
            parse_from_config=True,
            normalize_paths=True,
            help="The project's interpreter or environment, for sb3lint. (Default: detected)",
        )
        manager.add_option(
            "--unsure",
            action="store_true",
            default=None,
            parse_from_config=True,
            help="Also show sb3lint's findings that take something on trust.",
        )

    @classmethod
    def parse_options(cls, options: Namespace) -> None:
        # A bare `SB` names no opt-in rule, and other plugins' selectors are none of our business.
        named = tuple(
            selector
            for selector in (*(options.select or ()), *(options.extend_select or ()))
            if len(selector) > len("SB") and any(code.startswith(selector) for code in RULES)
        )
        cls._run = _Run(
            Settings(
                extend_select=named,
                sb3_version=options.sb3_version,
                gym_version=options.gym_version,
                gymnasium_version=options.gymnasium_version,
                unsure=options.unsure,
                python=options.python or None,
            ),
            options,
        )

    def run(self) -> Iterator[tuple[int, int, str, type[Plugin]]]:
        document = Document(Path(self._path), encode_script("".join(self._lines))[0])
        try:
            findings = (self._run or _Run(Settings())).check(document)
        except UsageError as error:
            findings = [tasks.not_checked(self._path, str(error))]
        except Exception as error:  # or flake8 would throw away every file's results
            findings = [tasks.not_checked(self._path, tasks.describe(error))]
        for finding in findings:
            span = document.file_span(finding.span)
            yield span.line, span.column - 1, f"{finding.code} {finding.message}", Plugin


def _version(text: str) -> str:
    from argparse import ArgumentTypeError

    try:
        parse_version("VERSION", text)
    except UsageError as error:
        raise ArgumentTypeError(str(error)) from None
    return text
