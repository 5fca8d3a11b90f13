"""Which version of each library a file is written for."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sb3lint.knowledge.history import GYMNASIUM_FOR_SB3, LAST_SB3_BEFORE_TORCH, NEWEST, RELEASES
from sb3lint.project.settings import Settings, parse_version

if TYPE_CHECKING:
    from sb3lint.project.manifests.declarations import Declaration

_DISTRIBUTIONS = {
    "sb3": "stable-baselines3",
    "gym": "gym",
    "gymnasium": "gymnasium",
    "sb2": "stable-baselines",
}
_LAST_SB3_FOR_GYM = (1, 8, 0)
_GYM_FOR_SB3_1 = (0, 21, 0)
_ANY = (0, 0, 0)
_PRE_RELEASE = re.compile(r"==[\d.]+(a|b|rc)\d")
INSTALL_LINE = "pip install in"


@dataclass(frozen=True)
class Resolved:
    version: tuple[int, ...]
    """Always three parts."""
    source: str
    """For people: "requirements.txt:3", "--gym-version", "implied by SB3 1.8", "newest release"."""
    declared: bool
    """A flag, a setting or a project file names the library, or one that it comes with."""
    assumed: bool
    """Nothing constrains the version: it is unpinned or undeclared, and not installed."""
    oldest: tuple[int, ...] | None = None
    """The oldest release that the project admits, if that is not `version` itself."""
    is_prerelease: bool = False
    is_fork: bool = False
    """It comes from a repository other than the library's own."""


@dataclass(frozen=True)
class Versions:
    sb3: Resolved
    gym: Resolved
    gymnasium: Resolved
    sb2: Resolved


def resolve_versions(
    settings: Settings,
    sources: Sequence[Sequence[Declaration]],
    installed: Callable[[str], str],
) -> Versions:
    """`sources` are in order of precedence; `installed` gives a version, or the empty string."""
    versions = _resolve(_Evidence(settings, sources, installed))
    lines = (line for source in sources for line in source)
    is_fork = any(line.is_fork and line.library == _DISTRIBUTIONS["sb3"] for line in lines)
    return replace(versions, sb3=replace(versions.sb3, is_fork=is_fork))


def _resolve(evidence: _Evidence) -> Versions:
    sb2 = evidence.stated("sb2") or evidence.ambient("sb2")

    sb3 = evidence.stated("sb3") or evidence.sb3_of_contrib()
    gym = evidence.stated("gym")
    if not sb3 and gym and gym.version < (0, 26) and not evidence.names("gymnasium"):
        # That tells which SB3 would fit, not that the project uses SB3.
        sb3 = Resolved(
            _LAST_SB3_FOR_GYM, _implied_by("gym", gym), evidence.names("sb3"), False, _ANY
        )
        return Versions(sb3, gym, evidence.ambient("gymnasium"), sb2)
    sb3 = sb3 or evidence.sb3_of_torch()
    sb3_is_fixed = sb3 is not None
    sb3 = sb3 or evidence.ambient("sb3")

    if sb3.version < (2,):
        implied = Resolved(_GYM_FOR_SB3_1, _implied_by("SB3", sb3), True, False)
        gym = evidence.stated("gym", "<=0.21") or (None if sb3_is_fixed else evidence.found("gym"))
        gym = gym or implied
    elif not gym and sb2.declared and not sb3.declared:
        gym = Resolved(_GYM_FOR_SB3_1, _implied_by("Stable-Baselines", sb2), True, False)

    return Versions(sb3, gym or evidence.ambient("gym"), _gymnasium(evidence, sb3), sb2)


def _gymnasium(evidence: _Evidence, sb3: Resolved) -> Resolved:
    accepted = GYMNASIUM_FOR_SB3.get(sb3.version[:2], "")
    stated = evidence.stated("gymnasium", accepted)
    if stated and not _is_replaced(stated, sb3, accepted):
        return stated
    ambient = evidence.ambient("gymnasium")
    if sb3.assumed or not accepted or (sb3.source == "installed" and not ambient.assumed):
        return ambient
    if admits(accepted, ambient.version):
        return ambient
    version = _newest("gymnasium", [accepted]) or ambient.version
    return Resolved(version, _implied_by("SB3", sb3), sb3.declared or ambient.declared, False, _ANY)


def _is_replaced(gymnasium: Resolved, sb3: Resolved, accepted: str) -> bool:
    """A notebook's own install of SB3 brings a Gymnasium that fits, over the project's."""
    is_from_a_file = not gymnasium.source.startswith((INSTALL_LINE, "--"))
    fits = not accepted or admits(accepted, gymnasium.version)
    return sb3.source.startswith(INSTALL_LINE) and is_from_a_file and not fits


class _Evidence:
    def __init__(
        self,
        settings: Settings,
        sources: Sequence[Sequence[Declaration]],
        installed: Callable[[str], str],
    ) -> None:
        self._given = {
            "sb3": settings.sb3_version,
            "gym": settings.gym_version,
            "gymnasium": settings.gymnasium_version,
        }
        self._sources = sources
        self._installed = installed

    def names(self, library: str) -> bool:
        wanted = [_DISTRIBUTIONS[library], *(["sb3-contrib"] if library == "sb3" else [])]
        return bool(self._given.get(library)) or any(
            declaration.library in wanted for source in self._sources for declaration in source
        )

    def stated(self, library: str, preferred: str = "") -> Resolved | None:
        """The version that the user or the project gives, within `preferred` if that can be."""
        if given := self._given.get(library):
            prefix = parse_version(library, given)
            series = [v for v in RELEASES[library] if v[: len(prefix)] == prefix]
            version = series[-1] if series else _three_parts(given)
            return Resolved(version, f"--{library}-version", True, False)
        return self._from_files(library, _DISTRIBUTIONS[library], preferred)

    def sb3_of_contrib(self) -> Resolved | None:
        """sb3-contrib is released in step with SB3."""
        contrib = self._from_files("sb3", "sb3-contrib", "")
        return contrib and replace(contrib, source=f"implied by sb3-contrib, {contrib.source}")

    def sb3_of_torch(self) -> Resolved | None:
        """An unpinned SB3 beside a pinned, older torch is the last release that accepts it."""
        lines = (line for source in self._sources for line in source if line.library == "torch")
        pin = next((line for line in lines if line.specifier.startswith("==")), None)
        if pin is None or not self.names("sb3"):
            return None
        torch = _three_parts(pin.specifier)
        fitting = (sb3 for needed, sb3 in LAST_SB3_BEFORE_TORCH.items() if torch < needed)
        version = next(fitting, None)
        return (
            Resolved(version, f"implied by torch, {pin.source}", True, False, _ANY)
            if version
            else None
        )

    def found(self, library: str) -> Resolved | None:
        if version := self._installed(_DISTRIBUTIONS[library]):
            return Resolved(_three_parts(version), "installed", self.names(library), False)
        return None

    def ambient(self, library: str) -> Resolved:
        newest = Resolved(NEWEST[library], "newest release", self.names(library), True, _ANY)
        return self.found(library) or newest

    def _from_files(self, library: str, distribution: str, preferred: str) -> Resolved | None:
        for source in self._sources:
            lines = [line for line in source if line.library == distribution and line.specifier]
            if not lines:
                continue
            # A later line narrows the first, as a constraints file does, unless it contradicts it.
            kept, origin = [lines[0].specifier], lines[0].source
            version = _newest(library, kept) or _three_parts(kept[0])
            for specifier, place in [*((x.specifier, x.source) for x in lines), (preferred, "")]:
                if specifier and (narrowed := _newest(library, [*kept, specifier])):
                    kept.append(specifier)
                    if narrowed != version:
                        version, origin = narrowed, place or origin
            oldest = next(
                (v for v in RELEASES[library] if all(admits(s, v) for s in kept)), version
            )
            if is_early := _PRE_RELEASE.search(kept[0]) is not None:
                oldest = max((v for v in RELEASES[library] if v < version), default=version)
            older = oldest if oldest < version else None
            return Resolved(version, origin, True, False, older, is_early)
        return None


def _newest(library: str, specifiers: Sequence[str]) -> tuple[int, ...] | None:
    """The newest release that all admit. An exact pin is a release even if it is not listed."""
    pins = [m[1] for text in specifiers if (m := re.fullmatch(r"===?\s*(v?\d[\w.+-]*)", text))]
    for version in [_three_parts(pin) for pin in pins[:1]] or reversed(RELEASES[library]):
        if all(admits(specifier, version) for specifier in specifiers):
            return version
    return None


def admits(specifier: str, version: tuple[int, ...]) -> bool:
    if pin := re.fullmatch(r"===?\s*(v?\d[\w.+-]*)", specifier):
        return _three_parts(pin[1]) == version
    from packaging.specifiers import SpecifierSet

    text = ".".join(map(str, version))
    return any(SpecifierSet(alternative).contains(text) for alternative in specifier.split("||"))


def _three_parts(text: str) -> tuple[int, ...]:
    """The first version in `text`, preferring a lower bound."""
    match = re.search(r"[>=]\s*v?(\d+(?:\.\d+)*)", text) or re.search(r"(\d+(?:\.\d+)*)", text)
    return (*map(int, match[1].split(".") if match else ()), 0, 0, 0)[:3]


def _implied_by(name: str, other: Resolved) -> str:
    return f"implied by {name} {other.version[0]}.{other.version[1]}"
