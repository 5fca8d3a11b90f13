"""Which layer of an env or a VecEnv has an attribute, and whether the outer ones pass it on."""

from __future__ import annotations

from itertools import takewhile
from typing import NamedTuple

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Access
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    Env,
    Instance,
    Value,
    VecEnv,
)


class Lookup(NamedTuple):
    found: bool | None
    holder: Instance | None
    """The object, itself or inside, that has the attribute."""


def look_up(m: Machine, owner: Instance, name: str) -> Lookup:
    if name in m.patched:
        return Lookup(None, None)
    if isinstance(owner, Env):
        return _in_env(m, owner, name)
    if isinstance(owner, VecEnv):
        return _in_vec_env(m, owner, name)
    found = owner.has_own(name)
    return Lookup(found if owner.tracked or found else None, owner if found else None)


def _forwards(m: Machine, wrapper: Env, name: str) -> bool:
    outside = takewhile(lambda each: not each.is_shim, wrapper.layers)
    old = any(each.package == "gym" for each in outside) or m.versions.gymnasium.version < (1,)
    return old and not name.startswith("_")


def _in_env(m: Machine, env: Env, name: str) -> Lookup:
    reached: bool | None = True
    for layer in (each for each in env.layers if not each.is_shim):
        has = layer.has_own(name)
        if has:
            return Lookup(reached, layer)
        if has is None and (reached or layer.inner is not None):
            return Lookup(None if reached else False, None)
        if layer.inner is not None and not _forwards(m, layer, name):
            reached = False
    return Lookup(False, None)


def _in_vec_env(m: Machine, vec: VecEnv, name: str) -> Lookup:
    for layer in vec.layers:
        has = layer.has_own(name)
        if has is None and layer.presumed and layer.cls is None and layer.symbol is not None:
            has = False if name == "envs" else None
        if has is not False:
            return Lookup(True if name == "num_envs" else has, layer if has else None)
    inside = (_in_env(m, env, name).holder for env in vec.envs)
    return Lookup(False, next(filter(None, inside), None))


def note_write(m: Machine, owner: Instance, name: str, value: Value, site: Site) -> None:
    has = owner.has_own(name)
    holder: Instance | None = None
    if has is False and isinstance(owner, Env):
        holder = next((layer for layer in owner.layers if layer.has_own(name)), None)
    elif has is False and isinstance(owner, VecEnv):
        holder = _in_vec_env(m, owner, name).holder
    m.emit(Access(site, owner, name, has, holder, value))
