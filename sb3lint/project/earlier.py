"""The older libraries that a project may really run on, where it does not settle their versions."""

from __future__ import annotations

from dataclasses import replace

from sb3lint.knowledge.history import GYMNASIUM_FOR_SB3, RELEASES
from sb3lint.knowledge.schema import Version
from sb3lint.project.versions import Resolved, Versions, admits

_FIRST_GYM = (0, 17, 0)
_FIRST_SB3 = (1, 0, 0)
_FIRST_SB3_FOR_GYMNASIUM = (2, 0, 0)
_FIRST_GYMNASIUM_FOR_SB3 = (0, 28, 1)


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


def _back_to(resolved: Resolved, version: Version) -> Resolved:
    if resolved.oldest is None:
        return resolved
    return replace(resolved, version=min(resolved.version, max(resolved.oldest, version)))
