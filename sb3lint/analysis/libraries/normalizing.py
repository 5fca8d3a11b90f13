"""The mode and the statistics of a VecNormalize."""

from __future__ import annotations

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    FRESH,
    LOADED,
    TRUE,
    Arguments,
    Callback,
    Normalization,
    Unknown,
    Value,
    VecEnv,
    boolean,
    string,
)

_MODES = ("training", "norm_obs")


def start(m: Machine, vec: VecEnv, arguments: Arguments) -> None:
    for name in _MODES:
        m.store.set(vec, name, TRUE if arguments.lacks(name) else arguments.get(name) or Unknown())
    m.store.set(vec, "#statistics", FRESH)


def save(m: Machine, vec: VecEnv, path: str) -> None:
    for name in _MODES:
        m.memo[name, path] = m.get(vec, name) or TRUE


def load(m: Machine, vec: VecEnv, path: str) -> None:
    """Statistics are saved while training, and come back in that mode."""
    m.store.set(vec, "#statistics", LOADED)
    scales_rewards_only = any(
        syntax.dotted(value) == "False"
        for document in (
            m.main.source,
            *m.project.documents_mentioning("norm_obs", "False", "save"),
        )
        for value in syntax.given_as(document, "norm_obs")
    )
    for name in _MODES:
        default = Unknown() if name == "norm_obs" and scales_rewards_only else TRUE
        m.store.set(vec, name, m.memo.get((name, path), default))


def state(m: Machine, env: Value | None) -> Normalization | None:
    layer = env.layer("VecNormalize") if isinstance(env, VecEnv) else None
    if layer is None:
        return None
    if layer.has_unknown_past or layer.managed or layer.cls is not None or layer.presumed:
        return Normalization(layer, None, None, None)
    return Normalization(
        layer,
        boolean(m.get(layer, "norm_obs")),
        boolean(m.get(layer, "training")),
        string(m.get(layer, "#statistics")),
    )


def note_managed(vec: Value, site: Site) -> None:
    """A callback or a context manager changes its normalization, at times that are not followed."""
    layer = vec.layer("VecNormalize") if isinstance(vec, VecEnv) else None
    frames = [each.frame for each in site.stack()] if layer else []
    in_context = any(frame.function and frame.function.binding == "context" for frame in frames)
    if layer and (in_context or any(isinstance(frame.receiver, Callback) for frame in frames)):
        layer.managed = True
