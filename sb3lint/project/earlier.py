"""The other libraries that a project may really run on, where it does not settle their versions."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from sb3lint.knowledge.history import GYMNASIUM_FOR_SB3, RELEASES
from sb3lint.knowledge.schema import Version
from sb3lint.project.declared import admits
from sb3lint.project.versions import Resolved, Versions

_FIRST_GYM = (0, 17, 0)
_FIRST_SB3 = (1, 0, 0)
_FIRST_SB3_FOR_GYMNASIUM = (2, 0, 0)
_FIRST_GYMNASIUM_FOR_SB3 = (0, 28, 1)
_ERAS: Sequence[tuple[str, Mapping[str, Version]]] = (
    ("gymnasium", {"gymnasium": (1, 2, 3), "sb3": (2, 8, 0)}),
    ("gymnasium", {"gymnasium": (0, 29, 1), "sb3": (2, 3, 2)}),
    ("gymnasium", {"gymnasium": (0, 28, 1), "sb3": (2, 0, 0)}),
    ("gym", {"gym": (0, 21, 0), "sb3": (1, 8, 0)}),
    ("gym", {"gym": (0, 25, 2)}),
    ("gym", {"gym": (0, 19, 0), "sb3": (1, 3, 0)}),
)


def earliest(versions: Versions, *, uses_gym: bool, uses_gymnasium: bool) -> Versions:
    """Each library as old as the project admits, and as goes with the others."""
    gymnasium = _back_to(versions.gymnasium, _FIRST_GYMNASIUM_FOR_SB3)
    first: Version = _FIRST_SB3
    if versions.sb3.oldest and uses_gymnasium and versions.gym.version >= (0, 26):
        fitting = (
            release
            for release in RELEASES["sb3"]
            if release >= _FIRST_SB3_FOR_GYMNASIUM
            and admits(GYMNASIUM_FOR_SB3[release[:2]], gymnasium.version)
        )
        first = next(fitting, _FIRST_SB3_FOR_GYMNASIUM)
    sb3, gym = _back_to(versions.sb3, first), versions.gym
    if uses_gym or sb3.version < _FIRST_SB3_FOR_GYMNASIUM:
        gym = _back_to(gym, _FIRST_GYM)
    return replace(versions, sb3=sb3, gym=gym, gymnasium=gymnasium)


def latest(versions: Versions) -> Versions:
    """Each library as new as the project may have moved on to."""
    moved = {
        name: replace(old, version=old.newest) for name, old in vars(versions).items() if old.newest
    }
    return replace(versions, **moved)


def eras(versions: Versions, gyms: Collection[str], source: str) -> Iterator[Versions]:
    """Older sets of libraries that went together and that the project admits, the newest first."""
    for gym, releases in _ERAS:
        if gym in gyms or not gyms:
            older = {
                name: Resolved(
                    version, source, now.declared, False, now.floor, now.version, is_traced=True
                )
                for name, version in releases.items()
                if (now := getattr(versions, name)).floor and now.floor <= version < now.version
            }
            if older and not ("sb3" in older and gym == "gym" and "gymnasium" in gyms):
                yield replace(versions, **older)


def _back_to(resolved: Resolved, version: Version) -> Resolved:
    if resolved.oldest is None:
        return resolved
    return replace(resolved, version=min(resolved.version, max(resolved.oldest, version)))
