"""Requirements files, and the package lists that people save under the same names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from sb3lint.project.manifests.declarations import (
    Declaration,
    Manifest,
    declare,
    marker_holds,
    parse_requirement,
)
from sb3lint.project.versions import INSTALL_LINE

_MAX_INCLUDE_DEPTH = 30
_INCLUDE = re.compile(r"(?:-r|-c|--requirement|--constraint)[\s=]*(\S.*)")
_FOR_A_PYTHON = re.compile(r";.*python_(?:full_)?version")
_OPTION = re.compile(r"\s+--\w")
_EDITABLE = re.compile(r"^(?:-e|--editable)[\s=]*")
# `conda list --export` writes gym=0.21.0=py39_0; `conda list` and `pip list` write columns.
_LISTED = re.compile(r"(?:[\w./-]+::)?([\w.-]+)(?:\s*=\s*|\s+)(\d[\w.]*?)(\.?\*)?(?:[=\s].*)?")


def read(manifest: Manifest) -> list[Declaration]:
    lines = list(_logical_lines(manifest.text))
    packages = [line for _, line in lines if not line.startswith("-")]
    is_export = len(packages) > 2 and all(_FOR_A_PYTHON.search(line) for line in packages)
    if is_export and not any(_applies(line) for line in packages):
        # Poetry's export marks every line with the project's Python, which need not be ours.
        lines = [(number, line.partition(";")[0].strip()) for number, line in lines]
    return read_lines(manifest, lines, {manifest.path})


def _applies(line: str) -> bool:
    try:
        return marker_holds(_OPTION.split(line)[0].partition(";")[2])
    except ValueError:
        return True


def read_lines(
    manifest: Manifest, lines: Iterable[tuple[int, str]], seen: set[str], depth: int = 0
) -> list[Declaration]:
    """A line that cannot be understood gives a warning, and the others still count."""
    found = []
    for number, line in lines:
        try:
            if include := _INCLUDE.fullmatch(line):
                found += _read_included(manifest, include[1].strip("\"'"), seen, depth)
            else:
                found += parse_line(line, manifest.place(number))
        except ValueError as error:
            manifest.warn(f"not used for versions: {error}", number)
    return found


def read_install_lines(requirements: Iterable[str], notebook: str) -> list[Declaration]:
    """A notebook's installs run in order, so the last one that gives a version comes first."""
    found = []
    for requirement in requirements:
        # Shell variables and the like are no mistake here.
        with suppress(ValueError):
            found += parse_line(requirement, f"{INSTALL_LINE} {notebook}")
    return found[::-1]


def parse_line(line: str, source: str) -> list[Declaration]:
    line = _OPTION.split(_EDITABLE.sub("", line))[0]
    if listed := _LISTED.fullmatch(line):
        name, version, _ = listed.groups()
        # To conda, `gym=0.21` means any 0.21.
        is_prefix = version.count(".") < 2 and version.replace(".", "").isdigit()
        return declare(name, f"=={version}{'.*' if is_prefix else ''}", source)
    return [] if line.startswith("-") else parse_requirement(line, source)


def _read_included(manifest: Manifest, name: str, seen: set[str], depth: int) -> list[Declaration]:
    included = manifest.include(name.removeprefix("file:"))
    if "://" in name or included.path in seen or depth > _MAX_INCLUDE_DEPTH:
        return []
    seen.add(included.path)
    try:
        text = included.text
    except ValueError as error:
        raise ValueError(f"it includes {name}, but {error}") from None
    return read_lines(included, _logical_lines(text), seen, depth + 1)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    start, parts = 1, []
    for number, physical in enumerate([*text.split("\n"), ""], 1):
        line = re.split(r"(?:^|\s)#", physical)[0].rstrip()
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if joined := "".join(parts).strip():
                yield start, joined
            start, parts = number + 1, []
