"""What a project's declarations, taken together, admit of each library."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from sb3lint.knowledge.history import PYTHONS, RELEASES
from sb3lint.knowledge.schema import Version
from sb3lint.project.manifests.declarations import PYTHON, Declaration, marker_holds

_EXACT = re.compile(r"===?\s*(v?\d[\w.+-]*)")
_PRE_RELEASE = re.compile(r"[\d.]+(a|b|rc)\d")
_RELEASES = {
    "stable-baselines3": RELEASES["sb3"],
    "sb3-contrib": RELEASES["sb3"],
    "gym": RELEASES["gym"],
    "gymnasium": RELEASES["gymnasium"],
    "stable-baselines": RELEASES["sb2"],
    "torch": tuple((a, b, c) for a in (1, 2) for b in range(14) for c in (0, 1)),
    PYTHON: PYTHONS,
}


class Range(NamedTuple):
    specifiers: tuple[str, ...]
    releases: tuple[Version, ...]
    """The known ones that it admits, oldest first; at least one."""
    line: Declaration
    """The one that decides the newest of them."""
    oldest: Version
    """Also on the other Pythons that the project may run on."""

    def admits(self, version: Version) -> bool:
        return all(admits(specifier, version) for specifier in self.specifiers)

    @property
    def is_exact(self) -> bool:
        return any(map(_EXACT.fullmatch, self.specifiers))

    @property
    def is_prerelease(self) -> bool:
        return any(each[:2] == "==" and is_prerelease(each[2:]) for each in self.specifiers)


class Declared:
    """`lines` are in order of precedence. `python` is that of the project's environment."""

    def __init__(self, lines: Iterable[Declaration], python: Version | None) -> None:
        self._lines = list(lines)
        self._python = python

    def lines(self, *libraries: str) -> list[Declaration]:
        return [line for line in self._lines if line.library in libraries and self._applies(line)]

    def range(self, library: str) -> Range | None:
        """None if no version is given. A later line narrows the first, unless it contradicts it."""
        lines = [line for line in self._lines if line.library == library]
        found = _narrowed(library, self.lines(library))
        if found and any(line.marker for line in lines):
            for python in self.pythons:
                other = _narrowed(library, [x for x in lines if marker_holds(x.marker, python)])
                found = found._replace(oldest=min(found.oldest, (other or found).oldest))
        return found

    @cached_property
    def pythons(self) -> Sequence[Version]:
        """Those that the project may run on, oldest first."""
        admitted = self._python_range.releases if self._python_range else PYTHONS
        return [each for each in admitted if each[:2] == self._python] or admitted

    @property
    def last_python(self) -> Range | None:
        """The declared Pythons, if they may end before the newest."""
        lines = (line for line in self._lines if line.library == PYTHON)
        is_bounded = any(re.search("<|[=~]=", line.specifier) for line in lines)
        return self._python_range if is_bounded else None

    @cached_property
    def _python_range(self) -> Range | None:
        from packaging.specifiers import SpecifierSet

        def series(line: Declaration) -> Iterable[Declaration]:
            # Only the minor version matters, and a bad specifier is the packager's business.
            with suppress(ValueError):
                sets = [SpecifierSet(each) for each in line.specifier.split("||")]
                minors = (
                    f"==3.{minor}.*"
                    for _, minor, last in PYTHONS
                    if any(f"3.{minor}.{patch}" in s for s in sets for patch in range(last + 1))
                )
                yield Declaration(PYTHON, "||".join(minors), line.source)

        lines = (line for line in self._lines if line.library == PYTHON)
        return _narrowed(PYTHON, [each for line in lines for each in series(line)])

    def _applies(self, line: Declaration) -> bool:
        if not line.marker:
            return True
        ours = (each for each in self.pythons if each[:2] == sys.version_info[:2])
        return marker_holds(line.marker, next(ours, self.pythons[-1]))


def _narrowed(library: str, lines: Sequence[Declaration]) -> Range | None:
    found = None
    for line in (line for line in lines if line.specifier):
        pin = _EXACT.fullmatch(line.specifier)
        if pin:
            # An exact pin is a release even if it is not listed.
            releases = [v for v in [three_parts(pin[1])] if found is None or found.admits(v)]
        else:
            known = found.releases if found else _RELEASES[library]
            releases = [version for version in known if admits(line.specifier, version)]
        if releases or found is None:
            releases = releases or [three_parts(line.specifier)]
            decisive = found.line if found and found.releases[-1] == releases[-1] else line
            specifiers = (*(found.specifiers if found else ()), line.specifier)
            found = Range(specifiers, tuple(releases), decisive, releases[0])
    return found


@lru_cache(maxsize=4096)
def admits(specifier: str, version: Version) -> bool:
    if pin := _EXACT.fullmatch(specifier):
        return three_parts(pin[1]) == version
    from packaging.specifiers import SpecifierSet

    text = ".".join(map(str, version))
    return any(SpecifierSet(alternative).contains(text) for alternative in specifier.split("||"))


@lru_cache(maxsize=256)
def three_parts(text: str) -> Version:
    """The first version in `text`, preferring a lower bound."""
    match = re.search(r"[>=]\s*v?(\d+(?:\.\d+)*)", text) or re.search(r"(\d+(?:\.\d+)*)", text)
    return (*map(int, match[1].split(".") if match else ()), 0, 0, 0)[:3]


def is_prerelease(version: str) -> bool:
    return _PRE_RELEASE.match(version) is not None
