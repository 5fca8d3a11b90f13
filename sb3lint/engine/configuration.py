"""The settings in force for each file: the nearest `[tool.sb3lint]`, under the caller's own."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

from sb3lint.engine import selection
from sb3lint.errors import UsageError
from sb3lint.project import environments
from sb3lint.project.config_file import ConfigFile, read_config
from sb3lint.project.disk import Disk
from sb3lint.project.roots import ancestors, is_within
from sb3lint.project.settings import Settings


class Patterns:
    """Globs in the syntax of `.gitignore`, relative to `base`."""

    def __init__(self, patterns: Sequence[str], base: str) -> None:
        self._base = base
        self._spec = None
        if patterns:
            from pathspec import GitIgnoreSpec

            try:
                self._spec = GitIgnoreSpec.from_lines(map(self._anchored, patterns))
            except Exception as error:  # pathspec lets the errors of its regex engine through
                raise UsageError(f"invalid pattern in {list(patterns)}: {error}") from None

    def match(self, path: str) -> bool:
        if self._spec is None or path == self._base:
            return False
        if is_within(path, self._base):
            relative = path[len(self._base) :].lstrip(os.sep)
        else:
            relative = os.path.join(os.pardir, os.path.basename(path))
        return self._spec.match_file(relative + ("/" if os.path.isdir(path) else ""))

    def _anchored(self, pattern: str) -> str:
        pattern = pattern.replace(os.sep, "/")
        base = os.path.join(self._base, "").replace(os.sep, "/")
        for prefix in ("./", base):
            if pattern.startswith(prefix):
                return "/" + pattern[len(prefix) :]
        return pattern


class Profile:
    """One configuration file with the caller's settings laid over it."""

    def __init__(self, config: ConfigFile, overrides: Settings, base: str) -> None:
        self.config = config
        own = config.settings
        folder = os.path.dirname(config.path) if config.path else base
        python, start = (overrides.python, base) if overrides.python else (own.python, folder)
        self.settings = replace(
            own,
            python=python and environments.locate(os.fspath(python), start),
            sb3_version=overrides.sb3_version or own.sb3_version,
            gym_version=overrides.gym_version or own.gym_version,
            gymnasium_version=overrides.gymnasium_version or own.gymnasium_version,
            factories={**own.factories, **overrides.factories},
            unsure=own.unsure if overrides.unsure is None else overrides.unsure,
        )
        self._codes = selection.apply(selection.apply(selection.DEFAULT_CODES, own), overrides)
        exclude = own.exclude if overrides.exclude is None else None
        excludes = (
            ([*(exclude or ()), *own.extend_exclude], folder),
            ([*(overrides.exclude or ()), *overrides.extend_exclude], base),
        )
        self._excludes = [Patterns(patterns, start) for patterns, start in excludes if patterns]
        self._ignores = [
            (
                Patterns([pattern.removeprefix("!")], start),
                not pattern.startswith("!"),
                selection.matching(selectors),
            )
            for settings, start in ((own, folder), (overrides, base))
            for pattern, selectors in settings.per_file_ignores.items()
        ]

    def codes(self, path: str) -> frozenset[str]:
        codes = self._codes
        for patterns, when, ignored in self._ignores:
            if patterns.match(path) == when:
                codes -= ignored
        return codes

    def as_for(self, path: str) -> Profile:
        """Gives every file the rules of this one."""
        profile = copy(self)
        profile._codes, profile._ignores = self.codes(path), []
        return profile

    def excludes(self, path: str) -> bool:
        return any(patterns.match(path) for patterns in self._excludes)


class Configuration:
    """The patterns in `overrides` are relative to `base`. Bad settings raise `UsageError`."""

    def __init__(
        self,
        overrides: Settings,
        base: Path,
        *,
        isolated: bool = False,
        overlay: Mapping[Path, bytes] | None = None,
    ) -> None:
        self.overrides = overrides
        self.base = base
        self._disk = Disk(overlay or {}, isolated=isolated)
        self._default = Profile(ConfigFile(), overrides, str(base))
        self._profiles: dict[str, Profile] = {}
        self._moved: dict[str, Profile] = {}

    def before(self, moved: Mapping[Path, Path]) -> Configuration:
        """For the time before some files were moved: each old path has its new one's settings."""
        earlier = copy(self)
        earlier._moved = {
            str(old): self.for_file(str(new)).as_for(str(new)) for new, old in moved.items()
        }
        return earlier

    def for_file(self, path: str) -> Profile:
        return self._moved.get(path) or self.for_folder(os.path.dirname(path))

    def for_folder(self, folder: str) -> Profile:
        profile = self._profiles.get(folder)
        if profile is None:
            parent = os.path.dirname(folder)
            profile = self._read(os.path.join(folder, "pyproject.toml"))
            if profile is None:
                profile = self._default if parent == folder else self.for_folder(parent)
            self._profiles[folder] = profile
        return profile

    def is_excluded(self, path: str) -> bool:
        """`path` is absolute."""
        return self.for_file(path).excludes(path)

    def is_excluded_below(self, path: str, root: str) -> bool:
        """Whether a run on `root` would skip the file, or a folder on the way to it."""
        way = (each for each in ancestors(path, root) if each != root)
        return is_within(path, root) and any(map(self.is_excluded, way))

    def _read(self, path: str) -> Profile | None:
        if not self._disk.exists(path) or os.path.isdir(path):
            return None
        try:
            config = read_config(path, self._disk.load(path))
            return Profile(config, self.overrides, str(self.base)) if config else None
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}") from None
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None
