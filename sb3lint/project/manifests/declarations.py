"""What every dependency format boils down to: a library, a constraint and a place."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property

from sb3lint.project.inputs import Inputs
from sb3lint.project.origins import is_fork, repository_name
from sb3lint.project.text import decode

LIBRARIES = (
    *("stable-baselines3", "sb3-contrib", "sbx-rl", "gym", "gymnasium", "stable-baselines"),
    "torch",
)
PYTHON = "python"
"""The Python that a project asks for is declared like a library."""
MENTION = re.compile(r"gym|baselines|sb3|sbx|torch\s*[=<~]", re.IGNORECASE)

_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")
# Most lines are this simple, and importing `packaging` takes longer than checking a script.
_EXACT = r"==\d+(?:\.\d+)*"
_PLAIN = re.compile(rf"{_NAME.pattern}(?:\[\w+\])?({_EXACT})?")
_URL = re.compile(r"(?:[a-z]+\+)?[a-z]+://|git[+@]")
_TAG = r"(?:v|release[-/])?(\d+\.\d+(?:\.\d+)?(?:(?:a|b|rc)\d+)?)"
_ARCHIVE = re.compile(r"([a-z][\w.-]*?)-(\d+\.[\w.]*?)(?:-.*)?\.(?:whl|tar\.\w+|zip|conda)", re.I)
_ON_AN_EXTRA = re.compile(
    r"""extra\s*[=!]=\s*(["']).*?\1"""
    r"""|(["'])[^"']*\2\s*(?:[=!]=\s*extra|(?:not\s+)?in\s+(?:extras|dependency_groups))\b"""
)


@dataclass(frozen=True)
class Declaration:
    library: str
    specifier: str
    """As in PEP 440; empty if the library is only named."""
    source: str
    is_fork: bool = False
    marker: str = ""
    """When it applies, as in PEP 508."""
    is_own: bool = False
    """It is the checked file's own word."""


class Manifest:
    """A dependency file. Its reader raises `ValueError` if it is malformed."""

    def __init__(self, path: str, root: str, inputs: Inputs) -> None:
        self.path = path
        self._root = root
        self._inputs = inputs

    @cached_property
    def data(self) -> bytes:
        data = self._inputs.read(self.path)
        if data is None:
            raise ValueError("it cannot be read")
        return data

    @cached_property
    def text(self) -> str:
        text = decode(self.data)
        if "\0" in text:
            raise ValueError("it is not text")
        return text

    def include(self, name: str) -> Manifest:
        path = os.path.normpath(os.path.join(os.path.dirname(self.path), name))
        return Manifest(path, self._root, self._inputs)

    def place(self, line: int | None) -> str:
        name = os.path.relpath(self.path, self._root).replace(os.sep, "/")
        return f"{name}:{line}" if line else name

    def place_of(self, pattern: str) -> str:
        """For formats whose parser keeps no positions: where `pattern` first matches."""
        match = re.search(pattern, self.text, re.MULTILINE)
        return self.place(self.text.count("\n", 0, match.start()) + 1 if match else None)

    def warn(self, message: str, line: int | None = None) -> None:
        place = f"{self.path}:{line}" if line else self.path
        self._inputs.warnings.append(f"{place}: {' '.join(message.split())}")


def library_named(name: str) -> str | None:
    name = re.sub(r"[-_.]+", "-", name).lower()
    return name if name in LIBRARIES else None


def declare(
    name: str, specifier: str, source: str, *, fork: bool = False, marker: str = ""
) -> list[Declaration]:
    """Nothing, unless `name` is a library whose version matters. Raises `ValueError`."""
    library = library_named(name)
    if library is None:
        return []
    if specifier and not re.fullmatch(_EXACT, specifier):
        from packaging.specifiers import SpecifierSet

        for alternative in specifier.split("||"):
            SpecifierSet(alternative)
    marker_holds(marker, (3, 10, 0))
    return [Declaration(library, specifier, source, fork, marker.strip())]


def declare_python(specifier: object, source: str) -> list[Declaration]:
    is_given = isinstance(specifier, str) and specifier.strip()
    return [Declaration(PYTHON, str(specifier).strip(), source)] if is_given else []


def parse_requirement(text: str, source: str) -> list[Declaration]:
    """Read a PEP 508 requirement, or a URL as pip takes it. Raises `ValueError`."""
    text = text.strip()
    if not MENTION.search(text):
        return []
    if _URL.match(text) or _ARCHIVE.fullmatch(text.rpartition("/")[2]):
        url, _, marker = text.partition(" ;")
        return _parse_url(url.strip(), source, marker)
    name = _NAME.match(text)
    if not name or not library_named(name[0]) or text[name.end() :].startswith(("/", "\\")):
        return []
    if plain := _PLAIN.fullmatch(text):
        return declare(name[0], plain[1] or "", source)

    from packaging.requirements import InvalidRequirement, Requirement

    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise ValueError(f"`{text}` is not a valid requirement") from None
    url, marker = requirement.url or "", str(requirement.marker or "")
    specifier = pin_in_url(url) if url else str(requirement.specifier)
    return declare(requirement.name, specifier, source, fork=is_fork(url), marker=marker)


def marker_holds(marker: str, python: tuple[int, ...]) -> bool:
    """On this platform, as pip would decide it. Every extra and group counts as wanted."""
    if not marker.strip():
        return True
    from packaging.markers import Marker

    environment = {
        "python_version": ".".join(map(str, python[:2])),
        "python_full_version": ".".join(map(str, python)),
    }
    try:
        return Marker(_ON_AN_EXTRA.sub("os_name != ''", marker)).evaluate(environment)
    except KeyError:
        raise ValueError(f"the marker `{marker}` cannot be evaluated") from None


def from_conda(constraint: str) -> str:
    """Spell a Conda version constraint as PEP 440 does. To Conda, `0.21` means any 0.21."""

    def clause(text: str) -> str:
        match = re.fullmatch(r"([<>=!~]*)(\d[\w.+]*?)(\.?\*)?", text)
        if match is None:
            return text
        operator, version, star = match.groups()
        is_short = version.count(".") < 2 and version.replace(".", "").isdigit()
        if operator in ("", "="):
            operator, star = "==", star or is_short
        return operator + version + (".*" if star and operator in ("==", "!=") else "")

    return "||".join(
        ",".join(clause(text) for text in alternative.split(",") if text not in ("", "*"))
        for alternative in re.sub(r"\s", "", constraint).split("|")
    )


def pin_in_url(url: str) -> str:
    """The version that a tag or an archive's name gives; a branch or a commit gives none."""
    url = re.split("[#?]", url)[0].rstrip("/")
    if tag := re.search(rf"[@/]{_TAG}(?:\.zip|\.tar\.gz)?$", url):
        return f"=={tag[1]}"
    archive = _ARCHIVE.fullmatch(url.rpartition("/")[2])
    return f"=={archive[2]}" if archive else ""


def _parse_url(url: str, source: str, marker: str) -> list[Declaration]:
    path = re.split("[#?]", url)[0]
    if egg := re.search(r"[#&]egg=([\w.-]+)", url):
        name = egg[1]
    elif repository := repository_name(url):
        name = {"stable-baselines3-contrib": "sb3-contrib", "sbx": "sbx-rl"}.get(
            repository.lower(), repository
        )
    elif archive := _ARCHIVE.fullmatch(path.rpartition("/")[2]):
        name = archive[1]
    else:
        return []
    return declare(name, pin_in_url(url), source, fork=is_fork(url), marker=marker)
