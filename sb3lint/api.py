"""The Python API.

`settings` are laid over the nearest `[tool.sb3lint]`, as the command's flags are. Nothing is cached
or written. Bad settings raise `UsageError`; a file that cannot be checked gives an SB001 finding.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import AnyStr

from sb3lint.engine.configuration import Configuration
from sb3lint.engine.rewriters import ApplyFixes
from sb3lint.engine.runner import Result, Runner
from sb3lint.errors import UsageError
from sb3lint.findings import Finding
from sb3lint.project.settings import Settings
from sb3lint.project.text import encode_script
from sb3lint.sources.discovery import discover

StrPath = str | os.PathLike[str]


def check_source(
    source: str | bytes, path: StrPath | None = None, settings: Settings | None = None
) -> list[Finding]:
    """The findings in `source`, as if it were saved at `path`; with no path, on its own."""
    runner, file = _in_memory(source, path, settings)
    return _warned(runner.check([file], [file])).findings


def fix_source(
    source: AnyStr,
    path: StrPath | None = None,
    settings: Settings | None = None,
    *,
    unsafe: bool = False,
) -> AnyStr:
    """`source` with the safe fixes applied, or all fixes if `unsafe`."""
    runner, file = _in_memory(source, path, settings)
    fixer = ApplyFixes(unsafe)
    result = _warned(runner.rewrite([file], [file], fixer, fixer.concerns, write=False))
    for error in result.errors:
        warnings.warn(error, stacklevel=2)
    if not result.changes:
        return source
    fixed = result.changes[0].after
    if isinstance(source, bytes):
        return fixed
    return fixed.decode(encode_script(source)[1], "surrogatepass")


def check_paths(
    paths: StrPath | Iterable[StrPath], settings: Settings | None = None
) -> list[Finding]:
    """The findings in files and folders, sorted. A path that does not exist raises `UsageError`."""
    names = [paths] if isinstance(paths, str | os.PathLike) else paths
    configuration = Configuration(settings or Settings(), Path.cwd())
    found = discover(
        [os.fspath(name) for name in names],
        is_excluded=configuration.is_excluded,
        force_exclude=False,
    )
    if found.errors:
        raise UsageError(found.errors[0])
    runner = Runner(configuration, searched=found.searched)
    return _warned(runner.check(found.files, found.named)).findings


def _in_memory(
    source: str | bytes, path: StrPath | None, settings: Settings | None
) -> tuple[Runner, Path]:
    if not isinstance(source, str | bytes):
        raise TypeError(f"source must be str or bytes, not {type(source).__name__}")
    isolated = path is None
    file = Path(os.path.abspath(os.sep + "<source>" if path is None else path))
    data = encode_script(source)[0] if isinstance(source, str) else source
    configuration = Configuration(settings or Settings(), Path.cwd(), isolated=isolated)
    return Runner(configuration, overlay={file: data}, isolated=isolated), file


def _warned(result: Result) -> Result:
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=3)
    return result
