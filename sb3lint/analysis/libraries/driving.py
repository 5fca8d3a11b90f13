"""The env that a model is put to work on."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Evaluate, Meeting
from sb3lint.analysis.libraries import (
    envs,
    episodes,
    normalizing,
    presumed,
    protocols,
    spaces,
    stepping,
    vec_envs,
)
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    NONE,
    Arguments,
    Const,
    Env,
    Model,
    Normalization,
    Text,
    Unknown,
    Value,
    VecEnv,
    boolean,
    is_absent,
    is_none,
    options,
    string,
)
from sb3lint.knowledge.schema import Symbol

_State = tuple[
    Model, Value | None, Normalization | None, Normalization | None, bool | None, Arguments
]


def from_id(m: Machine, symbol: Symbol, env: Value, site: Site) -> Value:
    if string(env) is None and not isinstance(env, Text):
        return env
    package = protocols.package_of(m, symbol.package)
    return envs.make(m, package, Arguments.of(site, id=env, render_mode=Const("rgb_array")), site)


def vectorized(m: Machine, symbol: Symbol, env: Value, site: Site, *, monitor: bool) -> Value:
    """The VecEnv that the library makes of what it is given."""

    def convert(option: Value) -> Value:
        if isinstance(option, VecEnv) or is_none(option):
            return option
        if symbol.package == "stable_baselines":
            return Unknown("may or may not be vectorized by Stable Baselines 2", site)
        if not isinstance(option, Env):
            return presumed.vec_env(site)
        if monitor and not option.layer("Monitor") and option.package != "gym":
            option = envs.wrap_in(m, "stable_baselines3.Monitor", option, site)
        return vec_envs.dummy(m, option, symbol, site)

    return transform(env, convert)


def env_of(m: Machine, model: Model) -> Value:
    env = m.get(model, "env")
    unsure = model.has_unknown_past or model.serial < m.detached
    if env is None or (unsure and is_none(env)):
        return Unknown("is the env of a model whose history is not known", model.origin)
    return env


def state(m: Machine, model: Model, env: Value | None, arguments: Arguments) -> _State:
    """The fields of a `ModelUse`, after its site."""
    under = m.get(model, "#trained_under")
    unsure = model.has_unknown_past or model.serial < m.detached
    return (
        model,
        env,
        normalizing.state(m, env),
        under.value if isinstance(under, Const) else None,
        None if unsure else boolean(m.get(model, "#learned")),
        m.freeze(arguments),
    )


def for_each_past(m: Machine, model: Model, action: Callable[[], None]) -> None:
    """It may have learned under VecNormalize on some paths only."""

    def run(_: Value) -> Value:
        action()
        return NONE

    past = m.get(model, "#trained_under") or NONE
    is_split = any(isinstance(each, Const) and each.value for each in options(past))
    m.each(past if is_split else NONE, run)


def evaluate(
    m: Machine,
    symbol: Symbol,
    model: Value,
    env: Value,
    arguments: Arguments,
    site: Site,
    **by: Any,
) -> None:
    """`evaluate_policy`, or an evaluation callback."""

    def on(one: Value) -> Value:
        vec = vectorized(m, symbol, one, site, monitor=False)

        def record(each: Model) -> None:
            m.emit(Evaluate(site, *state(m, each, vec, arguments), symbol, **by))

        for each in options(m.store.live(model)):
            if isinstance(each, Model) and not is_absent(vec):
                for_each_past(m, each, partial(record, each))
                meet(m, each, "evaluate", vec, site, asker=by.get("callback"))
        if isinstance(one, Env | VecEnv):
            stepping.note_driven(m, one, site)
            episodes.forget(m, one)
        return NONE

    m.each(env, on)


def meet(
    m: Machine,
    model: Model,
    how: Literal["load", "set_env", "evaluate", "predict"],
    env: Value | None,
    site: Site,
    **more: Any,
) -> None:
    for each in options(env) or [NONE]:
        if how == "predict" or not is_none(each):
            seen, actions = (spaces.of(m, each, name, site) for name in spaces.NAMES)
            m.emit(Meeting(site, model, how, env and each, seen, actions, **more))
