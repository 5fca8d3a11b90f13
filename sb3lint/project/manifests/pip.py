"""Requirements files, and the package lists that people save under the same names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from sb3lint.knowledge.history import PYTHONS
from sb3lint.project.manifests.declarations import (
    Declaration,
    Manifest,
    declare,
    declare_python,
    from_conda,
    marker_holds,
    parse_requirement,
)

_MAX_INCLUDE_DEPTH = 30
_INCLUDE = re.compile(r"(?:-r|-c|--requirement|--constraint)[\s=]*(\S.*)")
_FOR_A_PYTHON = re.compile(r";.*python_(?:full_)?version")
_OPTION = re.compile(r"\s+--\w")
_EDITABLE = re.compile(r"^(?:-e|--editable)[\s=]*")
# `conda list --export` writes gym=0.21.0=py39_0; `conda list` and `pip list` write columns.
_LISTED = re.compile(r"(?:[\w./-]+::)?([\w.-]+)(?:\s*=\s*|\s+)(\d[\w.*]*)(?:[=\s].*)?")
_FOLDER = re.compile(r"(?:\.|/|[\w-]+/)(?:[\w./-]*/)?([\w-]+)/?(?:\[[\w,]*\])?")


def read(manifest: Manifest) -> list[Declaration]:
    lines = list(_logical_lines(manifest.text))
    found = read_lines(manifest, lines, {manifest.path})
    packages = [line for _, line in lines if not line.startswith("-")]
    if len(packages) > 2 and all(_FOR_A_PYTHON.search(line) for line in packages):
        # Poetry's export marks every line with the project's Pythons.
        markers = {each.marker for each in found}
        pythons = (each for each in PYTHONS if any(marker_holds(m, each) for m in markers))
        found += declare_python("||".join(f"=={a}.{b}.*" for a, b, _ in pythons), manifest.place(1))
    return found


def read_included(manifest: Manifest, name: str) -> list[Declaration]:
    """A requirements file that a project's own description points to."""
    return _read_included(manifest, name, set(), 0)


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
            found += parse_line(requirement, f"pip install in {notebook}")
    return [replace(each, is_own=True) for each in reversed(found)]


def parse_line(line: str, source: str) -> list[Declaration]:
    line = _OPTION.split(_EDITABLE.sub("", line))[0]
    if listed := _LISTED.fullmatch(line):
        name, specifier = listed[1], from_conda(listed[2])
        return (
            declare_python(specifier, source)
            if name == "python"
            else declare(name, specifier, source)
        )
    if folder := _FOLDER.fullmatch(line):
        return declare(folder[1], "", source, fork=True)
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
