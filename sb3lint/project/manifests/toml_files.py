"""`pyproject.toml`, `pixi.toml`, `Pipfile`, and the lock files of uv, Poetry, PDM and Pipenv."""

from __future__ import annotations

import re
from typing import Any

from sb3lint.project.manifests.conda import declare_package
from sb3lint.project.manifests.declarations import (
    MENTION,
    Declaration,
    Manifest,
    declare,
    declare_python,
    from_conda,
    library_named,
    parse_requirement,
    pin_in_url,
)
from sb3lint.project.manifests.pip import read_included
from sb3lint.project.origins import is_fork
from sb3lint.project.text import parse_toml

# Parsing a long lock file whole would take longer than checking a script.
_LONG_LOCK = 30_000


def read_pyproject(manifest: Manifest) -> list[Declaration]:
    data = parse_toml(manifest.text)
    poetry = _table(data, "tool", "poetry")
    project, uv = _table(data, "project"), _table(data, "tool", "uv")
    found = declare_python(project.get("requires-python"), manifest.place_of("^requires-python"))
    found += _requirements(manifest, uv.get("override-dependencies", []))
    found += _constraints(manifest, _table(uv, "sources"))
    found += _requirements(manifest, project.get("dependencies", []))
    found += _dynamic(manifest, _table(data, "tool"))
    found += _pixi(manifest, _table(data, "tool", "pixi"))
    found += _constraints(manifest, _table(poetry, "dependencies"))
    for group in (
        *_table(data, "project", "optional-dependencies").values(),
        *_table(data, "dependency-groups").values(),
        *_table(data, "tool", "pdm", "dev-dependencies").values(),
        uv.get("dev-dependencies", []),
        uv.get("constraint-dependencies", []),
    ):
        found += _requirements(manifest, group)
    for name in _table(poetry, "group"):
        found += _constraints(manifest, _table(poetry, "group", name, "dependencies"))
    return found + _constraints(manifest, _table(poetry, "dev-dependencies"))


def read_script_table(manifest: Manifest) -> list[Declaration]:
    data = parse_toml(manifest.text)
    found = declare_python(data.get("requires-python"), manifest.place_of("^requires-python"))
    found += _constraints(manifest, _table(data, "tool", "uv", "sources"))
    return found + _requirements(manifest, data.get("dependencies", []))


def read_pixi(manifest: Manifest) -> list[Declaration]:
    return _pixi(manifest, parse_toml(manifest.text))


def read_pipfile(manifest: Manifest) -> list[Declaration]:
    data = parse_toml(manifest.text)
    found = _pipenv_python(manifest, _table(data, "requires"))
    return found + _sections(manifest, data, ("packages", "dev-packages"))


def read_pipfile_lock(manifest: Manifest) -> list[Declaration]:
    import json

    try:
        data = json.loads(manifest.text)
    except RecursionError:
        raise ValueError("nested too deeply") from None
    found = _pipenv_python(manifest, _table(data, "_meta", "requires"))
    return found + _sections(manifest, data, ("default", "develop"))


def read_lock(manifest: Manifest) -> list[Declaration]:
    text = manifest.text
    if len(text) > _LONG_LOCK:
        blocks = re.split(r"\n(?=\[\[packages?\]\])", text)
        text = "\n".join(block for block in blocks if _is_wanted(block))
    data = parse_toml(text)
    packages = data.get("package", data.get("packages", []))
    if not isinstance(packages, list) or not all(isinstance(item, dict) for item in packages):
        raise ValueError("`package` is not a list of tables")
    python = data.get("requires-python")
    found = declare_python(python, manifest.place_of("^requires-python"))
    for package in packages:
        name, version = str(package.get("name")), package.get("version")
        if library_named(name):
            place = manifest.place_of(rf'^name = "{re.escape(name)}"')
            fork = _is_fork(package) or _is_fork(package.get("source"))
            specifier = f"=={version}" if version else ""
            found += declare(name, specifier, place, fork=fork, marker=_lock_marker(package))
    return found


def _is_wanted(block: str) -> bool:
    name = re.search(r"""^name\s*=\s*["']([^"']*)""", block, re.MULTILINE)
    return name is None or library_named(name[1]) is not None


def _lock_marker(package: dict[str, Any]) -> str:
    """A lock holds a library twice where Python versions need different releases."""
    markers = package.get("resolution-markers") or package.get("markers", package.get("marker"))
    if isinstance(markers, list):
        return " or ".join(f"({marker})" for marker in markers)
    return markers if isinstance(markers, str) else ""


def _is_fork(details: object) -> bool:
    """Whether a table takes its package from a folder, or from someone else's repository."""
    if not isinstance(details, dict):
        return False
    if details.get("type") in ("git", "directory"):
        details = {details["type"]: details.get("url")}
    elif isinstance(vcs := details.get("vcs"), dict):
        details = {"git": vcs.get("url")}
    if "git" in details:
        return is_fork(f"git+{details['git']}")
    folder = details.get("path") or details.get("directory") or details.get("editable")
    is_folder = isinstance(folder, str | dict) and not str(folder).endswith((".whl", ".tar.gz"))
    return is_folder or bool(details.get("workspace")) or is_fork(str(details.get("url", "")))


def _dynamic(manifest: Manifest, tool: dict[str, Any]) -> list[Declaration]:
    """The files from which setuptools, or Hatch's plugin, takes the dependencies."""
    dynamic = _table(tool, "setuptools", "dynamic")
    extras = _table(dynamic, "optional-dependencies")
    hatch = _table(tool, "hatch", "metadata", "hooks", "requirements_txt")
    files = [
        _table(dynamic, "dependencies").get("file", []),
        *(_table(extras, extra).get("file", []) for extra in extras),
        hatch.get("files", hatch.get("filename", [])),
    ]
    return [
        found
        for names in files
        for name in (names if isinstance(names, list) else [names])
        for found in read_included(manifest, str(name))
    ]


def _pixi(manifest: Manifest, pixi: dict[str, Any]) -> list[Declaration]:
    features = [pixi, *(_table(pixi, "feature", name) for name in _table(pixi, "feature"))]
    targets = [_table(f, "target", name) for f in features for name in _table(f, "target")]
    found = []
    for table in (*features, *targets):
        for name, value in _table(table, "dependencies").items():
            version = value.get("version", "") if isinstance(value, dict) else value
            if name == "python" or MENTION.search(f"{name}="):
                found += declare_package(name, from_conda(str(version)), _place(manifest, name))
        found += _constraints(manifest, _table(table, "pypi-dependencies"))
    return found


def _pipenv_python(manifest: Manifest, requires: dict[str, Any]) -> list[Declaration]:
    version = requires.get("python_version")
    return declare_python(version and f"=={version}.*", manifest.place_of("python_version"))


def _place(manifest: Manifest, key: str) -> str:
    return manifest.place_of(rf"""^[ \t]*["']?{re.escape(key)}["']?\s*[=:]""")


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
        if name == "python":
            found += declare_python(_python_from_poetry(str(value)), _place(manifest, name))
        if not library_named(name):
            continue
        place = _place(manifest, name)
        for option in value if isinstance(value, list) else [value]:
            details = option if isinstance(option, dict) else {"version": option}
            if "version" in details:
                specifier = _from_poetry(str(details["version"]))
            else:
                reference = details.get("tag") or details.get("rev") or details.get("ref")
                specifier = pin_in_url(f"@{reference}" if reference else str(details.get("url")))
            found += declare(
                name, specifier, place, fork=_is_fork(details), marker=_marker(details)
            )
    return found


def _marker(details: dict[str, Any]) -> str:
    pythons = [
        " and ".join(
            re.sub(r"([<>=!~]*)(.+)", r"python_full_version \1 '\2'", clause)
            for clause in alternative.split(",")
        )
        for alternative in _python_from_poetry(str(details.get("python", ""))).split("||")
    ]
    parts = (details.get("markers"), details.get("marker"), " or ".join(pythons))
    return " and ".join(f"({part})" for part in parts if part)


def _python_from_poetry(constraint: str) -> str:
    return re.sub(r"(==\d+\.\d+)(?![.\d])", r"\1.*", _from_poetry(constraint))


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
