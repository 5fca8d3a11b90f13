"""The `[tool.sb3lint]` table of a `pyproject.toml`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from sb3lint.errors import UsageError
from sb3lint.project.settings import Settings, did_you_mean
from sb3lint.project.text import decode, parse_toml

# These steer the command; the others decide findings, and make up `Settings`.
COMMAND_OPTIONS: Mapping[str, type] = {
    "baseline": str,
    "cache-dir": str,
    "diff": bool,
    "exit-zero": bool,
    "fix": bool,
    "force-exclude": bool,
    "jobs": int,
    "markdown": bool,
    "no-cache": bool,
    "output-format": str,
    "unsafe-fixes": bool,
}
SETTING_KEYS = tuple(setting.name.replace("_", "-") for setting in fields(Settings))
_KINDS = {str: "a string", bool: "true or false", int: "a whole number"}


@dataclass(frozen=True)
class ConfigFile:
    path: str | None = None
    settings: Settings = field(default_factory=Settings)
    options: Mapping[str, Any] = field(default_factory=dict)


def read_config(path: str, data: bytes) -> ConfigFile | None:
    """None if the file has no such table. Raises `UsageError`, without naming the file."""
    text = decode(data)
    if "sb3lint" not in text:
        return None
    try:
        tool = parse_toml(text).get("tool")
    except ValueError as error:
        if re.search(r"tool\W+sb3lint", text):
            raise UsageError(f"invalid TOML: {error}") from None
        return None
    if not isinstance(tool, dict) or "sb3lint" not in tool:
        return None
    table = tool["sb3lint"]
    if not isinstance(table, dict):
        raise UsageError("`tool.sb3lint` must be a table")

    settings, options = {}, {}
    for key, value in table.items():
        if key in SETTING_KEYS:
            settings[key.replace("-", "_")] = value
        elif key not in COMMAND_OPTIONS:
            hint = did_you_mean(key, [*SETTING_KEYS, *COMMAND_OPTIONS])
            raise UsageError(f"unknown setting `{key}`{hint}")
        elif type(value) is not COMMAND_OPTIONS[key]:
            raise UsageError(f"`{key}` must be {_KINDS[COMMAND_OPTIONS[key]]}, not {value!r}")
        else:
            options[key] = value
    return ConfigFile(path, Settings(**settings), options)
