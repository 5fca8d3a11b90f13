"""Calls of the libraries' classes and functions."""

from __future__ import annotations

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Call, Handover, PolicyLoad, Wrap
from sb3lint.analysis.libraries import (
    callbacks,
    driving,
    envs,
    episodes,
    giving,
    models,
    normalizing,
    presumed,
    protocols,
    spaces,
    vec_envs,
)
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import havoc
from sb3lint.analysis.values import (
    NONE,
    TRAINED,
    Arguments,
    Callback,
    Class,
    Env,
    External,
    Instance,
    Method,
    Model,
    Policy,
    Scores,
    Unknown,
    Value,
    VecEnv,
    VectorEnv,
    instance_type,
    options,
)
from sb3lint.knowledge import symbols
from sb3lint.knowledge.schema import Symbol

_WRAPPED = ("env", "venv")
_PARTICULAR = (
    "sb3_contrib.TimeFeatureWrapper",
    "stable_baselines3.VecFrameStack",
    "stable_baselines3.VecNormalize",
)


def prepare(m: Machine, instance: Instance) -> None:
    if isinstance(instance, Env) and instance.symbol is not None:
        instance.package = protocols.package_of(m, instance.symbol.package)
        instance.named_at = instance.cls.named_at if instance.cls else None


def initialise(
    m: Machine, instance: Instance, symbol: Symbol, arguments: Arguments, site: Site
) -> None:
    """Run a library class's constructor on an instance of it, or of a project's subclass."""
    named = arguments.named(symbol.parameters)
    giving.note(m, symbol, named, site, instance)
    if symbol.key in _PARTICULAR and instance.cls is None:
        inner = next(filter(None, map(named.get, _WRAPPED)), Unknown())
        space = spaces.of(m, inner, "observation_space", site)
        m.emit(Wrap(site, symbol, m.freeze(named), inner, space))
    if isinstance(instance, Env):
        envs.initialise(m, instance, symbol, named, site)
    elif isinstance(instance, VecEnv):
        vec_envs.initialise(m, instance, symbol, named, site)
    elif isinstance(instance, Model):
        models.initialise(m, instance, symbol, named, site)
    elif isinstance(instance, Callback):
        callbacks.initialise(m, instance, symbol, named, site)
    else:
        instance.arguments = m.freeze(named)
    m.emit(Call(site, symbol, m.freeze(named), instance))


def call(m: Machine, callee: External, arguments: Arguments, site: Site) -> Value | None:
    """The result, or None if the tables say nothing of this name."""
    symbol = callee.symbol
    if symbol is None:
        return None
    named = arguments.named(symbol.parameters)
    if instance_type(symbol) is not Instance:
        wrapped = next(filter(None, map(named.get, _WRAPPED)), None)
        splits = symbol.role in ("wrapper", "vec_wrapper")
        return m.each_argument(
            wrapped if splits else None, arguments, lambda each: _construct(m, symbol, each, site)
        )
    frozen = m.freeze(named)
    result: Value
    if symbol.role == "space":
        result = spaces.construct(symbol, frozen, site)
        result.named_at = callee.origin
    elif symbol.role == "function":
        giving.note(m, symbol, named, site)
        result = _function(m, symbol, named, site)
        for env in options(result):
            if isinstance(env, Env):
                env.named_at = callee.origin
    else:
        result = Instance(site, symbol)
        result.arguments = frozen
    m.emit(Call(site, symbol, frozen, result))
    return result


def _construct(m: Machine, symbol: Symbol, arguments: Arguments, site: Site) -> Instance:
    instance = instance_type(symbol)(site, symbol)
    prepare(m, instance)
    initialise(m, instance, symbol, arguments, site)
    return instance


def _function(m: Machine, symbol: Symbol, arguments: Arguments, site: Site) -> Value:
    name, first = symbol.name, arguments.first() or Unknown()
    if symbol.key in ("gymnasium.make", "gym.make"):
        return envs.make(m, symbol.package, arguments, site)
    if symbol.key in ("gymnasium.register", "gym.register"):
        return envs.register(m, m.freeze(arguments))
    if name == "make_vec" or symbol.key.endswith("vector.make"):
        return VectorEnv(site, symbols.by_key(f"{symbol.package}.VectorEnv"))
    if name in ("make_vec_env", "make_atari_env") and symbol.package.startswith("stable_baselines"):
        return vec_envs.make_vec_env(m, symbol, arguments, site)
    if name == "evaluate_policy":
        model, env = arguments.get("model") or Unknown(), arguments.get("env") or Unknown()
        driving.evaluate(m, symbol, model, env, arguments, site)
        if symbol.package != "stable_baselines":
            return Scores(site, arguments.truth("return_episode_rewards", False))
    elif name == "check_env":
        for env in options(first):
            if isinstance(env, Env):
                m.emit(Handover(site, env, symbol, spaces.of(m, env, "action_space", site)))
                episodes.forget(m, env)
        return NONE
    elif name in ("unwrap_vec_normalize", "unwrap_vec_wrapper"):
        wanted = arguments.get("vec_wrapper_class")
        named = wanted.symbol.name if isinstance(wanted, External) and wanted.symbol else None
        return vec_envs.unwrap(m, first, "VecNormalize" if wanted is None else named)
    elif name == "sync_envs_normalization":
        for env in options(arguments.get("eval_env")):
            if synced := normalizing.state(m, env):
                m.store.set(synced.layer, "#statistics", TRAINED)
                normalizing.note_managed(env, site)
    elif symbol.package in ("imitation", "rl_zoo3"):
        return havoc.opaque_call(m, arguments, f"comes from `{symbol.key}`", site, by=symbol.key)
    result = havoc.opaque_result(arguments, f"comes from `{name}`", site)
    if not name.startswith("is_"):
        result.about = frozenset()
    return result


def load_statistics(m: Machine, symbol: Symbol, arguments: Arguments, site: Site) -> Value:
    named = arguments.named(("load_path", "venv"))

    def load(each: Arguments) -> Value:
        giving.note(m, symbol, each, site)
        result = vec_envs.load_normalization(m, symbol, each, site)
        m.emit(Call(site, symbol, m.freeze(each), result))
        return result

    return m.each_argument(named.get("venv"), named, load)


def call_on_class(
    m: Machine, cls: External | Class, name: str, arguments: Arguments, site: Site
) -> Value:
    """`PPO.load(...)`, `Wrapper.__init__(self, ...)` and the like."""
    symbol, first = cls.symbol, arguments.at(0)
    assert symbol is not None
    if name == "load" and symbol.role == "algorithm":
        return models.load(m, symbol, cls if isinstance(cls, Class) else None, arguments, site)
    if name == "load" and symbol.is_a(
        "stable_baselines3.VecNormalize", "stable_baselines.VecNormalize"
    ):
        return load_statistics(m, symbol, arguments, site)
    is_policy = symbol.role == "policy" or symbol.key == "stable_baselines3.BaseModel"
    if name == "load" and is_policy and symbol.package != "stable_baselines" and first:
        m.emit(PolicyLoad(site, symbol, arguments.positional[0]))
        if symbol.role == "policy" and isinstance(cls, External):
            return Policy(presumed.model(site))
    if isinstance(first, Instance) and first.tracked and first.cls is not None:
        rest = Arguments(arguments.positional[1:], arguments.keywords, arguments.open)
        return m.call(Method(first, name, inherited=True), rest, site)
    return havoc.opaque_call(
        m, arguments, f"comes from `{symbol.name}.{name}`", site, by=symbol.key
    )
