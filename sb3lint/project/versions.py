"""Which version of each library a file is written for. docs/versions.md gives the order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

from sb3lint.knowledge.history import (
    GYM_FOR_SB3,
    GYMNASIUM_FOR_SB3,
    LAST_BEFORE_PYTHON,
    LAST_SB3_BEFORE_TORCH,
    LAST_SB3_FOR_PACKAGE,
    NEWEST,
    RELEASES,
)
from sb3lint.knowledge.schema import Version
from sb3lint.project.declared import Declared, Range, admits, is_prerelease, three_parts
from sb3lint.project.evidence import Evidence
from sb3lint.project.settings import Settings, parse_version
from sb3lint.project.witnesses import COMPANIONS, DISTRIBUTIONS, Kind, Witness

_LAST_GYM_FOR_SB3_1 = (0, 21, 0)
_ANY = (0, 0, 0)
_BESIDE = (Kind.BESIDE, Kind.ACTIVE_BESIDE)


@dataclass(frozen=True)
class Resolved:
    version: Version
    """Always three parts."""
    source: str
    """For people: "requirements.txt:3", "--gym-version", "implied by SB3 1.8", "newest release"."""
    declared: bool
    """A flag, a setting or a project file names the library, or one that it comes with."""
    assumed: bool
    """It is what a fresh install gives: unpinned or undeclared, and not seen installed."""
    oldest: Version | None = None
    """An older release that may as well be in use."""
    newest: Version | None = None
    """A newer release that may as well be in use."""
    floor: Version | None = None
    """How far back a line that is shown to have run may take it; None if it is settled."""
    is_traced: bool = False
    """An earlier run had it. `newest` is then what the project may have moved on to."""
    is_prerelease: bool = False
    is_fork: bool = False
    """It comes from a checkout, or from a repository other than the library's own."""


@dataclass(frozen=True)
class Versions:
    sb3: Resolved
    gym: Resolved
    gymnasium: Resolved
    sb2: Resolved


class _Limit(NamedTuple):
    """What another library's version asks of this one."""

    admits: Callable[[Version], bool]
    source: str


def resolve_versions(settings: Settings, declared: Declared, evidence: Evidence) -> Versions:
    resolver = _Resolver(settings, declared, evidence)
    sb2, sb3 = resolver.sb2(), resolver.sb3()
    return Versions(sb3, resolver.gym(sb3, sb2), resolver.gymnasium(sb3), sb2)


class _Resolver:
    def __init__(self, settings: Settings, declared: Declared, evidence: Evidence) -> None:
        self._given = {
            "sb3": settings.sb3_version,
            "gym": settings.gym_version,
            "gymnasium": settings.gymnasium_version,
        }
        self._declared = declared
        self._evidence = evidence
        self._ranges = {key: declared.range(name) for key, name in DISTRIBUTIONS.items()}
        self._ranges["sb3"] = _with_contrib(self._ranges["sb3"], declared.range("sb3-contrib"))

    def sb2(self) -> Resolved:
        sb2 = self._stated("sb2") or self._choose("sb2")
        in_environment = not sb2.assumed and sb2.source != "installed"
        return replace(sb2, declared=sb2.declared or in_environment)

    def sb3(self) -> Resolved:
        if settled := self._stated("sb3"):
            return settled
        limits = [*self._limits_on_sb3(), *map(self._limit_by_package, LAST_SB3_FOR_PACKAGE)]
        gym = self._stated("gym") or self._choose("gym")
        fresh = self._choose("sb3", limits, self._agrees)
        is_seen = fresh.floor is None or fresh.is_traced
        if is_seen or gym.version >= (0, 26) or gym.source == "installed":
            return fresh
        # A fork may be of any age, so what a release asks of Gymnasium says nothing about it.
        if fresh.is_fork and gym.version <= _LAST_GYM_FOR_SB3_1 and "gym" in self._evidence.gyms():
            limits = []
        elif self._uses_gymnasium():
            return fresh
        # An old gym tells which SB3 the code was written for, though pip would give the newest.
        if gym.version > _LAST_GYM_FOR_SB3_1:
            return replace(fresh, assumed=False, oldest=fresh.floor)
        limits.append(_Limit(lambda version: version < (2,), _implied_by("gym", gym)))
        old = self._choose("sb3", limits, self._agrees)
        is_guess = old.version < fresh.version
        return replace(old, assumed=False, newest=fresh.version) if is_guess else old

    def gym(self, sb3: Resolved, sb2: Resolved) -> Resolved:
        uses_sb2 = sb2.declared and not sb3.declared
        if sb3.version >= (2,) and not (uses_sb2 and not self._ranges["gym"]):
            return self._stated("gym") or self._choose("gym")
        name, key, other = (
            ("SB3", "sb3", sb3) if sb3.version < (2,) else ("Stable-Baselines", "sb2", sb2)
        )
        last = GYM_FOR_SB3.get(sb3.version[:2], _LAST_GYM_FOR_SB3_1)
        limit = _Limit(lambda version: version <= last, _implied_by(name, other))
        if (stated := self._stated("gym")) and not self._is_replaced("gym", limit):
            return stated
        gym = self._choose("gym", [limit], partial(_vouches, key, other))
        if gym.source != limit.source:
            return gym
        # Every gym that it admits has the old protocol.
        newest = NEWEST["gym"] if other.newest else None
        return Resolved(gym.version, gym.source, True, False, None, newest, None, other.is_traced)

    def gymnasium(self, sb3: Resolved) -> Resolved:
        limits = list(self._limit_by_python("gymnasium"))
        if accepted := GYMNASIUM_FOR_SB3.get(sb3.version[:2]):
            limits.insert(0, _Limit(lambda v: admits(accepted, v), _implied_by("SB3", sb3)))
        stated = self._stated("gymnasium")
        if stated and not (accepted and self._is_replaced("gymnasium", limits[0])):
            return stated
        gymnasium = self._choose("gymnasium", limits, partial(_vouches, "sb3", sb3))
        if not (accepted and gymnasium.source == limits[0].source):
            return gymnasium
        return replace(
            gymnasium,
            declared=sb3.declared or gymnasium.declared,
            assumed=sb3.assumed and gymnasium.assumed,
            newest=NEWEST["gymnasium"] if sb3.newest else None,
            is_traced=sb3.is_traced,
        )

    def _stated(self, library: str) -> Resolved | None:
        """The version that the user gives, or that the project pins."""
        if given := self._given.get(library):
            prefix = parse_version(library, given)
            series = [v for v in RELEASES[library] if v[: len(prefix)] == prefix]
            version = series[-1] if series else three_parts(given)
            return self._with_fork(library, Resolved(version, f"--{library}-version", True, False))
        pin = self._ranges[library]
        if pin is None or not pin.is_exact:
            return None
        version, oldest = pin.releases[-1], pin.oldest
        if pin.is_prerelease:
            oldest = max((v for v in RELEASES[library] if v < version), default=version)
        found = Resolved(version, pin.line.source, True, False, is_prerelease=pin.is_prerelease)
        if oldest < version and not self._environment_has(library, version):
            found = replace(found, oldest=oldest, floor=oldest)
        return self._with_fork(library, found)

    def _choose(
        self,
        library: str,
        limits: Sequence[_Limit] = (),
        vouches: Callable[[Witness], bool] = lambda _: True,
    ) -> Resolved:
        """Among the admitted releases. The limits do not bind a witness that `vouches` for it."""
        own, is_named = self._ranges[library], self._names(library)
        floor = own.oldest if own else _ANY
        for witness in self._witnesses():
            text = witness.versions.get(library)
            version = three_parts(text or "")
            if not text or (own and not own.admits(version)):
                continue
            if vouches(witness) or all(limit.admits(version) for limit in limits):
                found = Resolved(version, witness.source, is_named, False)
                found = replace(found, is_prerelease=is_prerelease(text))
                if witness.kind is not Kind.ENVIRONMENT:
                    found = replace(found, floor=floor)
                if witness.kind is Kind.BESIDE and own and floor < version:
                    found = replace(found, oldest=floor)
                newest = own.releases[-1] if own else NEWEST[library]
                if witness.kind is Kind.TRACE:
                    found = replace(found, is_traced=True, newest=max(newest, version))
                return self._with_fork(library, found)
        releases = own.releases if own else RELEASES[library]
        source = own.line.source if own else "newest release"
        version, kept = releases[-1], []
        for limit in limits:
            kept.append(limit.admits)
            fitting = next((v for v in reversed(releases) if all(fits(v) for fits in kept)), None)
            if fitting is None:
                kept.pop()
            elif fitting != version:
                version, source = fitting, source if own and library != "sb3" else limit.source
        oldest = floor if floor < version else None
        found = Resolved(version, source, is_named, own is None, oldest, floor=floor)
        return self._with_fork(library, found)

    def _limits_on_sb3(self) -> Iterator[_Limit]:
        if gymnasium := self._ranges["gymnasium"]:
            yield _Limit(
                lambda sb3: _accepts(sb3, gymnasium.releases),
                f"implied by Gymnasium, {gymnasium.line.source}",
            )
        if not self._names("sb3"):
            return
        if torch := self._declared.range("torch"):
            last = _last(LAST_SB3_BEFORE_TORCH, torch.releases[-1])
            if last and not (last < (2,) and self._uses_gymnasium()):
                yield _Limit(lambda sb3: sb3 <= last, f"implied by torch, {torch.line.source}")
        yield from self._limit_by_python("sb3")

    def _limit_by_package(self, package: str) -> _Limit:
        """The project is searched only if a release past the limit would be chosen."""
        last, imports = LAST_SB3_FOR_PACKAGE[package], cache(self._evidence.imports)
        return _Limit(lambda sb3: sb3 <= last or not imports(package), f"implied by {package}")

    def _limit_by_python(self, library: str) -> Iterator[_Limit]:
        python = self._declared.last_python
        if python and (last := _last(LAST_BEFORE_PYTHON[library], python.releases[-1])):
            yield _Limit(lambda v: v <= last, f"implied by Python, {python.line.source}")

    def _is_replaced(self, library: str, limit: _Limit) -> bool:
        """A file's own install of SB3 brings a gym that fits, over the project's."""
        sb3, own = self._ranges["sb3"], self._ranges[library]
        if self._given[library] or not (sb3 and sb3.line.is_own and own) or own.line.is_own:
            return False
        if any(map(limit.admits, own.releases)):
            return False
        self._ranges[library] = None
        return True

    def _witnesses(self) -> Iterator[Witness]:
        """A trace is out of date if the project or its environment says otherwise."""
        held: Mapping[str, str] = {}
        for witness in self._evidence.witnesses():
            if witness.kind is Kind.ENVIRONMENT:
                held = witness.versions
            shared = held.keys() & witness.versions.keys()
            is_current = all(_has(witness, key, three_parts(held[key])) for key in shared)
            if witness.kind is not Kind.TRACE or (is_current and self._agrees(witness)):
                yield witness

    def _agrees(self, witness: Witness) -> bool:
        """It is the project's, and holds nothing that the project rules out."""
        return witness.kind not in _BESIDE and all(
            own.admits(three_parts(version))
            for library, version in witness.versions.items()
            if (own := self._ranges[library])
        )

    def _environment_has(self, library: str, version: Version) -> bool:
        first = next(self._evidence.witnesses())
        return first.kind is Kind.ENVIRONMENT and _has(first, library, version)

    def _with_fork(self, library: str, found: Resolved) -> Resolved:
        lines = self._declared.lines(DISTRIBUTIONS[library], *COMPANIONS.get(library, ()))
        is_installed = any(
            library in witness.forks and _has(witness, library, found.version)
            for witness in self._evidence.witnesses()
        )
        if not (is_installed or any(line.is_fork for line in lines)):
            return found
        # A fork's number does not tell which of the library's changes it has.
        return replace(found, is_fork=True, oldest=_ANY)

    def _names(self, library: str) -> bool:
        lines = self._declared.lines(DISTRIBUTIONS[library], *COMPANIONS.get(library, ()))
        return bool(self._given.get(library) or lines)

    def _uses_gymnasium(self) -> bool:
        return self._names("gymnasium") or "gymnasium" in self._evidence.gyms()


def _with_contrib(sb3: Range | None, contrib: Range | None) -> Range | None:
    """sb3-contrib asks for the SB3 of its own number, or any later one."""
    if contrib is None or (sb3 and sb3.is_exact):
        return sb3
    first, last = contrib.releases[0], contrib.releases[-1]
    # SB3 2 cannot run an sb3-contrib of gym's time, though pip would install them together.
    specifier = f">={_dotted(first)}" + (f",<={_dotted(last)}" if last < (2,) else "")
    releases = [v for v in (sb3.releases if sb3 else RELEASES["sb3"]) if admits(specifier, v)]
    if not releases:
        return sb3
    source = f"implied by sb3-contrib, {contrib.line.source}"
    line = sb3.line if sb3 else replace(contrib.line, source=source)
    return Range((*(sb3.specifiers if sb3 else ()), specifier), tuple(releases), line, releases[0])


def _accepts(sb3: Version, gymnasiums: Sequence[Version]) -> bool:
    accepted = GYMNASIUM_FOR_SB3.get(sb3[:2])
    if accepted is None:
        return sb3 > NEWEST["sb3"]
    return any(admits(accepted, each) for each in reversed(gymnasiums))


def _last(table: Mapping[Version, Version], held: Version) -> Version | None:
    return next((last for needed, last in table.items() if held < needed), None)


def _vouches(library: str, chosen: Resolved, witness: Witness) -> bool:
    """It holds that very version, or it is better evidence than that version had."""
    is_weak = chosen.is_traced or chosen.assumed or chosen.source == "installed"
    return _has(witness, library, chosen.version) or (is_weak and witness.kind is Kind.ENVIRONMENT)


def _has(witness: Witness, library: str, version: Version) -> bool:
    return three_parts(witness.versions.get(library, "")) == version


def _dotted(version: Version) -> str:
    return ".".join(map(str, version))


def _implied_by(name: str, other: Resolved) -> str:
    return f"implied by {name} {_dotted(other.version[:2])}"
