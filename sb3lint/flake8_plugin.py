"""The flake8 adapter. It leaves `noqa`, excludes and the last word on selection to flake8."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sb3lint.engine import selection, tasks
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.gate import Gate
from sb3lint.errors import UsageError
from sb3lint.findings import Finding
from sb3lint.project.settings import Settings, parse_version
from sb3lint.project.text import encode_script
from sb3lint.project.workspace import Workspace
from sb3lint.rules.catalogue import RULES
from sb3lint.sources.document import Document

if TYPE_CHECKING:
    from argparse import Namespace

_LIBRARIES = {"sb3": "Stable-Baselines3", "gym": "gym", "gymnasium": "Gymnasium"}


class _Run:
    """What the files of one flake8 run share within a process."""

    def __init__(self, overrides: Settings) -> None:
        self._configuration = Configuration(overrides, Path.cwd())
        self._workspace = Workspace()
        self._gate = Gate(self._workspace, {})
        self._warned: set[str] = set()

    def check(self, document: Document) -> list[Finding]:
        path = str(document.path)
        profile = self._configuration.for_file(path)
        codes = profile.codes(path) - {selection.UNUSED_NOQA}
        if not self._gate.passes(path, profile.settings, document):
            return []
        task = tasks.Task(path, profile.settings, codes)
        outcome = tasks.analyse(task, document, self._workspace)
        for warning in outcome.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                print(f"sb3lint: warning: {warning}", file=sys.stderr)
        return outcome.findings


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
            )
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
