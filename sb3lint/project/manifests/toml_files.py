"""`pyproject.toml`, `Pipfile`, and the lock files of uv, Poetry, PDM and Pipenv."""

from __future__ import annotations

import re
from typing import Any

from sb3lint.project.manifests.declarations import (
    Declaration,
    Manifest,
    declare,
    library_named,
    marker_holds,
    parse_requirement,
    pin_in_url,
)
from sb3lint.project.text import parse_toml

# Parsing a long lock file whole would take longer than checking a script.
_LONG_LOCK = 30_000


def read_pyproject(manifest: Manifest) -> list[Declaration]:
    data = parse_toml(manifest.text)
    poetry = _table(data, "tool", "poetry")
    found = _requirements(manifest, _table(data, "project").get("dependencies", []))
    found += _constraints(manifest, _table(poetry, "dependencies"))
    for group in (
        *_table(data, "project", "optional-dependencies").values(),
        *_table(data, "dependency-groups").values(),
        *_table(data, "tool", "pdm", "dev-dependencies").values(),
        _table(data, "tool", "uv").get("dev-dependencies", []),
        _table(data, "tool", "uv").get("constraint-dependencies", []),
    ):
        found += _requirements(manifest, group)
    for name in _table(poetry, "group"):
        found += _constraints(manifest, _table(poetry, "group", name, "dependencies"))
    return found + _constraints(manifest, _table(poetry, "dev-dependencies"))


def read_pipfile(manifest: Manifest) -> list[Declaration]:
    return _sections(manifest, parse_toml(manifest.text), ("packages", "dev-packages"))


def read_pipfile_lock(manifest: Manifest) -> list[Declaration]:
    import json

    try:
        data = json.loads(manifest.text)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    return _sections(manifest, data, ("default", "develop"))


def read_lock(manifest: Manifest) -> list[Declaration]:
    text = manifest.text
    if len(text) > _LONG_LOCK:
        blocks = re.split(r"\n(?=\[\[packages?\]\])", text)
        text = "\n".join(block for block in blocks if _is_wanted(block))
    data = parse_toml(text)
    packages = data.get("package", data.get("packages", []))
    if not isinstance(packages, list) or not all(isinstance(item, dict) for item in packages):
        raise ValueError("`package` is not a list of tables")
    found = []
    for package in packages:
        name, version = str(package.get("name")), package.get("version")
        if library_named(name) and _is_for_this_python(package):
            place = manifest.place_of(rf'^name = "{re.escape(name)}"')
            found += declare(name, f"=={version}" if version else "", place)
    return found


def _is_wanted(block: str) -> bool:
    name = re.search(r"""^name\s*=\s*["']([^"']*)""", block, re.MULTILINE)
    return name is None or library_named(name[1]) is not None


def _is_for_this_python(package: dict[str, Any]) -> bool:
    """A lock holds a library twice where Python versions need different releases."""
    markers = package.get("resolution-markers") or [package.get("markers", package.get("marker"))]
    return not isinstance(markers, list) or any(
        not isinstance(marker, str) or "dependency_groups" in marker or marker_holds(marker)
        for marker in markers
    )


def _table(data: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key, {}) if isinstance(data, dict) else None
    if not isinstance(data, dict):
        raise ValueError(f"`{'.'.join(keys)}` is not a table")
    return data


def _sections(manifest: Manifest, data: object, names: tuple[str, ...]) -> list[Declaration]:
    return [found for name in names for found in _constraints(manifest, _table(data, name))]


def _requirements(manifest: Manifest, items: object) -> list[Declaration]:
    if not isinstance(items, list):
        raise ValueError("dependencies must be a list")
    return [
        found
        for item in items
        if isinstance(item, str)
        for found in parse_requirement(item, manifest.place_of(f"[\"']{re.escape(item[:40])}"))
    ]


def _constraints(manifest: Manifest, table: dict[str, Any]) -> list[Declaration]:
    """A table from name to constraint, as Poetry and Pipenv write it."""
    found = []
    for name, value in table.items():
        if not library_named(name):
            continue
        place = manifest.place_of(rf"""^[ \t]*["']?{re.escape(name)}["']?\s*[=:]""")
        for option in value if isinstance(value, list) else [value]:
            details = option if isinstance(option, dict) else {"version": option}
            if not marker_holds(str(details.get("markers", ""))) or not _suits_python(details):
                continue
            if "version" in details:
                specifier = _from_poetry(str(details["version"]))
            else:
                reference = details.get("tag") or details.get("rev") or details.get("ref")
                specifier = pin_in_url(f"@{reference}" if reference else str(details.get("url")))
            found += declare(name, specifier, place)
    return found


def _suits_python(details: dict[str, Any]) -> bool:
    if "python" not in details:
        return True
    import platform

    from packaging.specifiers import SpecifierSet

    return any(
        SpecifierSet(alternative).contains(platform.python_version(), prereleases=True)
        for alternative in _from_poetry(str(details["python"])).split("||")
    )


def _from_poetry(constraint: str) -> str:
    """Spell carets, tildes and bare versions as PEP 440 does."""
    alternatives = []
    for alternative in re.split(r"\|\|?", constraint):
        clauses = re.split(r"[\s,]+", re.sub(r"(?<=[<>=^~])\s+", "", alternative.strip()))
        alternatives.append(",".join(_clause(c) for c in clauses if c not in ("", "*")))
    return "||".join(alternatives)


def _clause(clause: str) -> str:
    if short := re.fullmatch(r"([\^~])(\d+(?:\.\d+)*)(.*)", clause):
        parts = [int(part) for part in short[2].split(".")]
        fixed = min(1, len(parts) - 1)
        if short[1] == "^":
            fixed = next((index for index, part in enumerate(parts) if part), len(parts) - 1)
        limit = ".".join(map(str, [*parts[:fixed], parts[fixed] + 1]))
        return f">={short[2]}{short[3]},<{limit}"
    return re.sub(r"^=?(?=\d)", "==", clause)
