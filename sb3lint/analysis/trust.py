"""The doubts that a value carries at one moment."""

from __future__ import annotations

from sb3lint.analysis.values import (
    Action,
    Env,
    Exposure,
    Instance,
    Memory,
    Result,
    Value,
    VecEnv,
    Workers,
)
from sb3lint.doubts import Doubt, Doubts


def doubts_of(value: Value, exposure: Exposure) -> Doubts:
    """A wrapper answers through what is inside it, and a result has its source's doubts."""
    if isinstance(value, Result):
        return value.turn.doubts
    if isinstance(value, Action | Memory) and value.by is not None:
        return value.by.doubts
    if isinstance(value, Workers):
        value = value.vec
    found: set[Doubt] = set()
    for layer in value.layers if isinstance(value, Env | VecEnv) else (value,):
        found.update(layer.doubts)
        if isinstance(layer, Instance) and layer.cls is not None:
            found.update(layer.cls.doubts)
        if layer in exposure.sometimes:
            found.add(Doubt.ESCAPED if layer in exposure.always else Doubt.ONE_BRANCH)
    return frozenset(found)
