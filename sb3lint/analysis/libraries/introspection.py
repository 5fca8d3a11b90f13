"""What `isinstance`, `hasattr` and `len` say of envs, models and their results."""

from __future__ import annotations

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.libraries import lookups
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    Action,
    Const,
    Count,
    Env,
    External,
    Flags,
    Info,
    Instance,
    Model,
    Observation,
    Reward,
    Space,
    Value,
    VecEnv,
    Workers,
    instance_type,
    unknown_about,
)
from sb3lint.knowledge.algorithms import OTHER_TRAINERS
from sb3lint.knowledge.schema import InstalledEnv, Symbol


def is_instance(value: Value, cls: External) -> bool | None:
    if isinstance(cls.symbol, InstalledEnv):
        return None
    if cls.symbol is None:
        if value.is_array or isinstance(value, Action | Flags):
            return False if cls.name in ("builtins.tuple", "builtins.list") else None
        return False if isinstance(value, Instance) and value.tracked else None
    if isinstance(value, Space) and value.facts.kind:
        return cls.symbol.name in (value.facts.kind, "Space")
    return _is_library_instance(value, cls.symbol) if isinstance(value, Instance) else None


def is_foreign_to(value: Value, cls: External) -> bool | None:
    """No algorithm of SB3's derives from a class of torch's, or of another training library."""
    is_stock = isinstance(value, Model) and value.cls is None
    return (is_stock and cls.name.partition(".")[0] in (*OTHER_TRAINERS, "torch")) or None


def _is_library_instance(value: Instance, symbol: Symbol) -> bool | None:
    if value.symbol is not None and value.symbol.is_a(symbol.key):
        return True
    if value.tracked and instance_type(symbol) is not type(value):
        return False
    if isinstance(value, VecEnv) and symbol.name == "VecEnv":
        return True
    if isinstance(value, Env) and symbol.name == "Env" and value.package:
        return value.package == symbol.package
    return (
        None
        if value.is_inexact or value.symbol is None or (value.cls and value.cls.opaque)
        else False
    )


def has_attribute(m: Machine, value: Value, name: str) -> bool | None:
    if isinstance(value, Instance):
        return lookups.look_up(m, value, name).found
    if isinstance(value, Flags | Info | Reward) and name in ("__len__", "__iter__", "__getitem__"):
        return value.batched or None
    return None


def length(value: Value, site: Site) -> Value | None:
    if isinstance(value, Workers) and value.vec.size is not None:
        return Const(value.vec.size, site)
    if isinstance(value, Flags | Info | Reward) and value.batched:
        return Count(1)
    if isinstance(value, Observation) and value.is_whole and value.turn.is_reset:
        # This is how shims tell an observation from the pair.
        return unknown_about(value)
    return None
