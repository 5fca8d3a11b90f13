"""How Hydra composes a config from its defaults list, and how OmegaConf fills in `${...}`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence

from sb3lint.project.data_files import MAX_DEPTH, MAX_VALUES, UNREAD, Datum

_MAX_FILES = 32
_MAX_HOPS = 8
_REFERENCE = re.compile(r"\$\{(\.*)([\w.-]+)\}")
_ENTRY = re.compile(r"(?:(override|optional) )?(/?[\w/.-]+)(?:@([\w.]*))?")

Reader = Callable[[str], tuple[Datum, str | None] | None]
"""From a config's name to its content and the package in its header."""


class _NotUnderstood(Exception):
    pass


def compose(name: str, read: Reader) -> Datum | None:
    """None unless every entry of every defaults list is a file that can be read."""
    try:
        return _Composer(read).config(name, (), None)
    except _NotUnderstood:
        return None


class _Composer:
    def __init__(self, read: Reader) -> None:
        self._read = read
        self._files = 0
        self._overrides: dict[str, Datum] = {}

    def config(self, name: str, package: Sequence[str], forced: Sequence[str] | None) -> Datum:
        self._files += 1
        found = self._read(name) if self._files <= _MAX_FILES else None
        if found is None or not isinstance(found[0].value, dict):
            raise _NotUnderstood
        datum, header = found
        if forced is not None:
            package = forced
        elif header not in (None, "_group_"):
            package = _package(header or "", ())
        own = dict(datum.value)
        listed = own.pop("defaults", datum._replace(value=[])).value
        if not isinstance(listed, list):
            raise _NotUnderstood
        itself = datum._replace(value=own)
        for key in reversed(package):
            itself = datum._replace(value={key: itself})
        entries = listed if any(each.value == "_self_" for each in listed) else [*listed, None]
        # A later entry may override the choice that an earlier one makes.
        parts = [
            itself
            if entry is None or entry.value == "_self_"
            else self._entry(entry, posixpath.dirname(name), package)
            for entry in reversed(entries)
        ]
        result = datum._replace(value={})
        for part in filter(None, reversed(parts)):
            result = _merged(result, part)
        return result

    def _entry(self, entry: Datum, folder: str, package: Sequence[str]) -> Datum | None:
        is_group = isinstance(entry.value, dict) and len(entry.value) == 1
        text, choice = next(iter(entry.value.items())) if is_group else (entry.value, None)
        found = _ENTRY.fullmatch(text) if isinstance(text, str) else None
        if found is None:
            raise _NotUnderstood
        keyword, target, moved = found.groups()
        path = posixpath.join(folder, target).lstrip("/")
        if path.startswith("hydra/"):
            return None
        if keyword == "override" and choice is not None:
            self._overrides.setdefault(path, choice)
            return None
        group = target.strip("/") if is_group else posixpath.dirname(target.strip("/"))
        if choice is not None:
            option = self._overrides.get(path, choice).value
            if option is None:
                return None
            if not isinstance(option, str):
                raise _NotUnderstood
            path = f"{path}/{option}"
        if keyword == "optional" and self._read(path) is None:
            return None
        forced = None if moved is None else _package(moved, package)
        return self.config(path, (*package, *filter(None, group.split("/"))), forced)


def _package(text: str, here: Sequence[str]) -> tuple[str, ...]:
    parts = [part for part in text.split(".") if part not in ("", "_here_")]
    if "_group_" in parts or "_name_" in parts or len(parts) > MAX_DEPTH:
        raise _NotUnderstood
    return tuple(parts[1:]) if parts[:1] == ["_global_"] else (*here, *parts)


def _merged(old: Datum, new: Datum) -> Datum:
    if new.value == "???":
        return old
    if not (isinstance(old.value, dict) and isinstance(new.value, dict)):
        return new
    own = {k: _merged(old.value[k], v) if k in old.value else v for k, v in new.value.items()}
    return new._replace(value=old.value | own)


def interpolated(root: Datum) -> Datum:
    """References to constants are filled in. Any other, and a missing value, is not known."""
    room = MAX_VALUES

    def target(dots: str, dotted: str, keys: Sequence[object], hops: int) -> Datum | None:
        nonlocal room
        room -= 1
        way = [*(keys[: -len(dots)] if dots else ()), *dotted.split(".")]
        found: Datum | None = root
        for key in way:
            found = found.value.get(key) if found and isinstance(found.value, dict) else None
        if found is None or isinstance(found.value, dict | list) or hops > _MAX_HOPS or room < 0:
            return None
        return filled(found, way, hops + 1)

    def filled(datum: Datum, keys: Sequence[object], hops: int) -> Datum:
        value = datum.value
        if isinstance(value, dict):
            value = {key: filled(item, [*keys, key], hops) for key, item in value.items()}
        elif isinstance(value, list):
            value = [filled(item, [*keys, None], hops) for item in value]
        elif isinstance(value, str) and ("${" in value or value == "???"):
            whole = _REFERENCE.fullmatch(value)
            found = target(whole[1], whole[2], keys, hops) if whole else None
            value = found.value if found else UNREAD
        return datum._replace(value=value)

    return filled(root, [], 0)
