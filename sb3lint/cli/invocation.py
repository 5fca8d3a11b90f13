"""One call of the command: its flags joined with the settings, and the files that it means."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from sb3lint.engine.configuration import Configuration, Profile
from sb3lint.engine.runner import Runner
from sb3lint.errors import UsageError
from sb3lint.project.disk import Disk
from sb3lint.project.roots import Roots, is_shared, is_within
from sb3lint.project.settings import Settings, did_you_mean
from sb3lint.reports import FORMATS
from sb3lint.sources.discovery import Discovered, discover, is_force_excluded

_CACHE_FOLDER = ".sb3lint_cache"


class Invocation:
    def __init__(self, flags: Namespace) -> None:
        self.flags = flags
        try:
            self.base = Path.cwd()
        except OSError as error:
            raise UsageError(f"cannot use the working directory: {error.strerror}") from None
        if flags.paths[:1] == ["check"] and not os.path.lexists("check"):  # a habit from Ruff
            raise UsageError("`check` is neither a path nor a subcommand: use `sb3lint [PATH ...]`")
        self.stdin_path: Path | None = None
        if "-" in flags.paths or flags.stdin_filename is not None:
            if set(flags.paths) - {"-"}:
                raise UsageError("standard input cannot be checked together with other paths")
            self.stdin_path = Path(os.path.abspath(flags.stdin_filename or "-"))
            if os.path.isdir(self.stdin_path):
                raise UsageError(f"--stdin-filename needs a file, not the folder {self.stdin_path}")
        self.paths: list[str] = [str(self.stdin_path)] if self.stdin_path else flags.paths or ["."]

    @cached_property
    def configuration(self) -> Configuration:
        flags = self.flags
        if flags.select == []:  # an unset shell variable must not pass for a clean project
            raise UsageError("--select names no rule")
        overrides = Settings(
            select=flags.select,
            extend_select=flags.extend_select or (),
            ignore=flags.ignore or (),
            per_file_ignores=_per_file_ignores(flags.per_file_ignores or ()),
            exclude=flags.exclude,
            extend_exclude=flags.extend_exclude or (),
            sb3_version=flags.sb3_version,
            gym_version=flags.gym_version,
            gymnasium_version=flags.gymnasium_version,
            unsure=flags.unsure,
            python=flags.python,
        )
        return Configuration(overrides, self.base)

    def option(self, name: str) -> Any:
        """The flag if given, else the setting nearest to the folder that holds all the paths."""
        given = getattr(self.flags, name.replace("-", "_"))
        return self._profile.config.options.get(name) if given is None else given

    def path_option(self, name: str, profile: Profile) -> Path | None:
        """A flag counts from the working directory, a setting from its own file."""
        given, config = getattr(self.flags, name.replace("-", "_")), profile.config
        if given is not None:
            return Path(os.path.abspath(given))
        if config.path is None or name not in config.options:
            return None
        return Path(os.path.abspath(Path(config.path).parent / config.options[name]))

    def refuse(self, flag: str, *others: str) -> None:
        """Stop if one of `others` was given with `flag`."""
        for other in others:
            if getattr(self.flags, other[2:].replace("-", "_")) not in (None, False):
                raise UsageError(f"{flag} cannot be combined with {other}")

    @cached_property
    def output_format(self) -> str:
        name: str | None = self.option("output-format")
        if name is not None and name not in FORMATS:
            hint = did_you_mean(name, FORMATS) or f"; use {', '.join(FORMATS)}"
            raise UsageError(f"unknown output format `{name}`{hint}")
        return name or "full"

    def wants_json(self, flag: str) -> bool:
        """For an action that has only text and JSON. The `output-format` setting is for reports."""
        name = self.flags.output_format
        if name not in (None, "full", "concise", "json"):
            raise UsageError(f"{flag} cannot be combined with --output-format {name}")
        return bool(name == "json")

    @cached_property
    def stdin(self) -> bytes:
        if sys.stdin is None:
            raise UsageError("standard input is closed")
        return sys.stdin.buffer.read()

    @cached_property
    def found(self) -> Discovered:
        is_excluded, force = self.configuration.is_excluded, bool(self.option("force-exclude"))
        if self.stdin_path is None:
            markdown = bool(self.option("markdown")) and not self.flags.migrate
            return discover(
                self.paths, is_excluded=is_excluded, force_exclude=force, markdown=markdown
            )
        files = (
            [] if force and is_force_excluded(self.stdin_path, is_excluded) else [self.stdin_path]
        )
        return Discovered(files, frozenset(files), [])

    @cached_property
    def jobs(self) -> int | None:
        jobs: int | None = self.option("jobs")
        if jobs is not None and jobs < 1:
            raise UsageError(f"`jobs` must be at least 1, not {jobs}")
        return jobs

    def runner(self, progress: Callable[[int, int], None] | None = None) -> Runner:
        return Runner(
            self.configuration,
            cache_folder=self.cache_folder,
            jobs=self.jobs,
            overlay={self.stdin_path: self.stdin} if self.stdin_path else None,
            progress=progress,
            searched=self.found.searched,
        )

    @cached_property
    def cache_folder(self) -> str | None:
        """At the root of the paths' project; outside any project, where the command was run."""
        if self.option("no-cache") or self.stdin_path:
            return None
        if folder := self.path_option("cache-dir", self._profile):
            return str(folder)
        roots = Roots(Disk({}))
        root, here = roots.of(self._common_folder), str(self.base)
        if not roots.is_marked(root) and (is_shared(root) or is_within(root, here)):
            root = here
        return os.path.join(root, _CACHE_FOLDER)

    @cached_property
    def _profile(self) -> Profile:
        return self.configuration.for_folder(self._common_folder)

    @cached_property
    def _common_folder(self) -> str:
        paths = [os.path.abspath(path) for path in self.paths]
        try:
            common = os.path.commonpath(paths)
        except ValueError:  # on different Windows drives
            return str(self.base)
        return common if os.path.isdir(common) else os.path.dirname(common)


def _per_file_ignores(words: Sequence[str]) -> dict[str, list[str]]:
    """From `a.py:SB101,SB102,b.py:SB2`, already split at its commas."""
    table: dict[str, list[str]] = {}
    pattern = ""
    for word in words:
        named, _, selector = word.rpartition(":")
        pattern = named or pattern
        if not pattern:
            raise UsageError(f"--per-file-ignores takes PATTERN:RULES, not `{word}`")
        table.setdefault(pattern, []).append(selector)
    return table
