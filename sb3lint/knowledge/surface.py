"""Which releases have which names, attributes and keywords.

scripts/update_surface.py reads them off every release. sb3-contrib goes by SB3's numbers.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from sb3lint.knowledge.generated import tables
from sb3lint.knowledge.schema import Version

SB3_PACKAGES = ("stable_baselines3", "sb3_contrib")
ANY_KEYWORD = "**"
ANY_ATTRIBUTE = "*"
_LIBRARIES = {"gymnasium": "gymnasium", **dict.fromkeys(SB3_PACKAGES, "sb3")}


@dataclass(frozen=True)
class Releases:
    """Spans, each from the first release that has something to the first that has not."""

    spans: tuple[tuple[Version, Version | None], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __contains__(self, version: Version) -> bool:
        return any(start <= version and (not end or version < end) for start, end in self.spans)

    def added_after(self, version: Version) -> Version | None:
        return next((start for start, _ in self.spans if version < start), None)

    def removed_by(self, version: Version) -> Version | None:
        return next((end for _, end in reversed(self.spans) if end and end <= version), None)


NEVER = Releases()
Names = Mapping[str, Releases]


@cache
def _releases(text: str) -> Releases:
    def version(edge: str) -> Version:
        return tuple(map(int, edge.split("."))) if edge else ()

    edges = (span.split("-") for span in text.split())
    return Releases(tuple((version(start), version(end) or None) for start, end in edges))


def _names(row: Mapping[str, str]) -> dict[str, Releases]:
    return {word: _releases(when) for when, words in row.items() for word in words.split()}


def library_of(dotted: str) -> str | None:
    """Whose releases a module, a name or a symbol's key goes by: "sb3" or "gymnasium"."""
    return _LIBRARIES.get(dotted.partition(".")[0])


def _table(dotted: str, kind: str, title: str) -> Mapping[str, Any]:
    library = library_of(dotted)
    return tables(f"{library}_{kind}")[title] if library else {}


@cache
def names_in(module: str) -> Names | None:
    """What a module binds, and its submodules; None if the tables do not cover it."""
    row = _table(module, "names", "modules").get(module)
    return None if row is None else _names(row)


def modules_of(package: str) -> Iterable[str]:
    """Of any release of the library that the package goes with."""
    return _table(package, "names", "modules")


def releases_of(key: str) -> Releases:
    """Of a class or function, wherever it stood."""
    row = _table(key, "members", "symbols").get(key)
    return _releases(row["in"]) if row else NEVER


@cache
def _members(key: str) -> Names:
    row = _table(key, "members", "symbols").get(key)
    return {**_members(row["base"] or ""), **_names(row["has"])} if row else {}


@cache
def attributes_of(key: str) -> Names:
    """Inherited ones too, dunders aside. Empty for a class that the tables do not wholly cover."""
    found = {name: when for name, when in _members(key).items() if when and ":" not in name}
    return {} if ANY_ATTRIBUTE in found else found


@cache
def keywords_of(key: str, method: str, version: Version) -> Names | None:
    """Of a method, or with "" of the class or function itself, in all releases.

    None if in this release it takes any keyword, or is not there.
    """
    prefix = f"{method}:"
    found = {
        name.removeprefix(prefix): when
        for name, when in _members(key).items()
        if when and name.startswith(prefix)
    }
    is_there = version in releases_of(key) and version in found.pop("", NEVER)
    return found if is_there and version not in found.pop(ANY_KEYWORD, NEVER) else None
