"""What the user can set, and the checks on each value."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields

from sb3lint.errors import UsageError

FACTORY_KINDS = ("env", "old-env", "vec-env", "dummy-vec-env", "subproc-vec-env", "vector-env")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What decides a file's findings: the keys of `[tool.sb3lint]`, with `_` for `-`.

    A value of the wrong kind raises `UsageError`.
    """

    select: Sequence[str] | None = None
    extend_select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    per_file_ignores: Mapping[str, Sequence[str]] = field(default_factory=dict)
    exclude: Sequence[str] | None = None
    extend_exclude: Sequence[str] = ()
    sb3_version: str | None = None
    gym_version: str | None = None
    gymnasium_version: str | None = None
    factories: Mapping[str, str] = field(default_factory=dict)
    unsure: bool | None = None
    python: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        for setting in fields(self):
            key, value = setting.name.replace("_", "-"), getattr(self, setting.name)
            if value is None and setting.default is None:
                continue
            if key.endswith("-version"):
                parse_version(key, value)
            elif key == "unsure":
                if not isinstance(value, bool):
                    raise UsageError(f"`{key}` must be true or false, not {value!r}")
            elif key == "python":
                if not isinstance(value, str | os.PathLike) or not os.fspath(value):
                    raise UsageError(f"`{key}` must be a path, not {value!r}")
            elif key == "factories":
                object.__setattr__(self, setting.name, _factories(value))
            elif key == "per-file-ignores":
                table = {
                    pattern: _strings(f"{key}.{pattern}", codes)
                    for pattern, codes in _table(key, value).items()
                }
                object.__setattr__(self, setting.name, table)
            else:
                object.__setattr__(self, setting.name, _strings(key, value))


def parse_version(key: str, text: object) -> tuple[int, ...]:
    """The release numbers that `text` gives: one to three of them."""
    if not isinstance(text, str):
        raise UsageError(f'`{key}` must be a version in quotes, such as "1.0", not {text!r}')
    match = re.fullmatch(r"v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:\.?(?:a|b|rc|dev|post)\d+)*", text)
    if not match:
        raise UsageError(f"`{key}` must be a version such as 1.0 or 0.26.2, not {text!r}")
    return tuple(int(part) for part in match[1].split("."))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of a message that suggests the choice nearest to `word`; empty if none is near."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word.lower(), by_lower, n=1)
    return f"; did you mean `{by_lower[near[0]]}`?" if near else ""


def _strings(key: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise UsageError(f"`{key}` must be a list of strings, not {value!r}")
    return tuple(value)


def _table(key: str, value: object) -> Mapping[str, object]:
    if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
        raise UsageError(f"`{key}` must be a table, not {value!r}")
    return value


def _factories(value: object, prefix: str = "") -> dict[str, str]:
    factories = {}
    for key, kind in _table("factories", value).items():
        name = prefix + key
        # TOML reads a dotted key without quotes as nested tables.
        if isinstance(kind, Mapping):
            factories.update(_factories(kind, f"{name}."))
            continue
        if "." not in name or not all(part.isidentifier() for part in name.split(".")):
            raise UsageError(f"factory `{name}` must be a dotted name such as `envs.make_env`")
        if not isinstance(kind, str) or kind not in FACTORY_KINDS:
            hint = did_you_mean(str(kind), FACTORY_KINDS) or f"; use {', '.join(FACTORY_KINDS)}"
            raise UsageError(f"factory `{name}` has the unknown kind `{kind}`{hint}")
        factories[name] = kind
    return factories
