"""What every dependency format boils down to: a library, a constraint and a place."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property

from sb3lint.project.inputs import Inputs
from sb3lint.project.text import decode

LIBRARIES = ("stable-baselines3", "sb3-contrib", "gym", "gymnasium", "stable-baselines", "torch")
MENTION = re.compile(r"gym|baselines|sb3|torch==", re.IGNORECASE)

_NAME = re.compile(r"[A-Za-z0-9][\w.-]*")
# Most lines are this simple, and importing `packaging` takes longer than checking a script.
_EXACT = r"==\d+(?:\.\d+)*"
_PLAIN = re.compile(rf"{_NAME.pattern}(?:\[\w+\])?({_EXACT})?")
_URL = re.compile(r"(?:[a-z]+\+)?[a-z]+://|git[+@]")
_FORK = re.compile(r"(?:github|gitlab)\.com[:/](?!DLR-RM/)", re.IGNORECASE)
_TAG = r"(?:v|release[-/])?(\d+\.\d+(?:\.\d+)?(?:(?:a|b|rc)\d+)?)"
_ARCHIVE = re.compile(r"([a-z][\w.-]*?)-(\d+\.[\w.]*?)(?:-.*)?\.(?:whl|tar\.\w+|zip|conda)", re.I)


@dataclass(frozen=True)
class Declaration:
    library: str
    specifier: str
    """As in PEP 440; empty if the library is only named."""
    source: str
    is_fork: bool = False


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


def declare(name: str, specifier: str, source: str, url: str | None = None) -> list[Declaration]:
    """Nothing, unless `name` is a library whose version matters. Raises `ValueError`."""
    library = library_named(name)
    if library is None:
        return []
    if specifier and not re.fullmatch(_EXACT, specifier):
        from packaging.specifiers import SpecifierSet

        for alternative in specifier.split("||"):
            SpecifierSet(alternative)
    return [Declaration(library, specifier, source, bool(url and _FORK.search(url)))]


def parse_requirement(text: str, source: str) -> list[Declaration]:
    """Read a PEP 508 requirement, or a URL as pip takes it. Raises `ValueError`."""
    text = text.strip()
    if not MENTION.search(text):
        return []
    if _URL.match(text) or _ARCHIVE.fullmatch(text.rpartition("/")[2]):
        url, _, marker = text.partition(" ;")
        return _parse_url(url.strip(), source) if marker_holds(marker) else []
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
    if not marker_holds(str(requirement.marker or "")):
        return []
    specifier = pin_in_url(requirement.url) if requirement.url else str(requirement.specifier)
    return declare(requirement.name, specifier, source, requirement.url)


def marker_holds(marker: str) -> bool:
    """For the running Python, as pip would decide it. Every extra counts as wanted."""
    if not marker.strip():
        return True
    from packaging.markers import Marker

    extras = re.findall(r"""extra\s*==\s*["']([^"']*)""", marker) or [""]
    try:
        return any(Marker(marker).evaluate({"extra": extra}) for extra in extras)
    except KeyError:
        raise ValueError(f"the marker `{marker}` cannot be evaluated") from None


def pin_in_url(url: str) -> str:
    """The version that a tag or an archive's name gives; a branch or a commit gives none."""
    url = re.split("[#?]", url)[0].rstrip("/")
    if tag := re.search(rf"[@/]{_TAG}(?:\.zip|\.tar\.gz)?$", url):
        return f"=={tag[1]}"
    archive = _ARCHIVE.fullmatch(url.rpartition("/")[2])
    return f"=={archive[2]}" if archive else ""


def _parse_url(url: str, source: str) -> list[Declaration]:
    path = re.split("[#?]", url)[0]
    if egg := re.search(r"[#&]egg=([\w.-]+)", url):
        name = egg[1]
    elif repository := re.search(r"[:/][\w.-]+/([\w-]+)(?:\.git)?(?:@|/archive/|/?$)", path):
        name = repository[1].replace("stable-baselines3-contrib", "sb3-contrib")
    elif archive := _ARCHIVE.fullmatch(path.rpartition("/")[2]):
        name = archive[1]
    else:
        return []
    return declare(name, pin_in_url(url), source, url)
