"""Objects of which only an annotation, a base class or a setting says what they are."""

from __future__ import annotations

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    NO_PROTOCOL,
    Env,
    Instance,
    Model,
    VecEnv,
    VectorEnv,
    instance_type,
)
from sb3lint.doubts import Doubt
from sb3lint.knowledge import symbols
from sb3lint.knowledge.schema import Symbol
from sb3lint.knowledge.surface import SB3_PACKAGES


def env(m: Machine, package: str | None, site: Site) -> Env:
    found = Env(site, None)
    found.vague, found.doubts = True, frozenset({Doubt.WRAPPED})
    found.package = package
    found.protocol = protocols.of_package(m, package)
    # Old gym's classes are subclassed with either protocol, and so are Gymnasium's under SB3 1.x.
    if (package == "gym" and m.versions.gym.version >= (0, 26)) or (
        package == "gymnasium" and m.versions.sb3.version < (2,)
    ):
        found.protocol = NO_PROTOCOL
    return found


def is_adapter(wrapper: Env) -> bool:
    """Its `step` gives five values, without taking five from the env inside."""
    step = wrapper.cls.method("step") if wrapper.cls else None
    return (
        step is not None
        and any(syntax.tuple_size(each.value) == 5 for each in syntax.returns(step.node))
        and not syntax.unpacks_into(step.node, 5)
    )


def wrapped_env(m: Machine, wrapper: Env, site: Site) -> Env:
    """What a wrapper is taken to hold, when the env that it was given is not known."""
    keeps_old_protocol = wrapper.cls is not None and wrapper.package == "gym"
    return env(m, None if keeps_old_protocol or is_adapter(wrapper) else wrapper.package, site)


def vec_env(site: Site) -> VecEnv:
    found = VecEnv(site, None)
    found.vague = True
    return found


def model(site: Site, symbol: Symbol | None = None) -> Model:
    found = Model(site, symbol or symbols.by_key("stable_baselines3.BaseAlgorithm"))
    found.doubts = frozenset({Doubt.PRESUMED})
    found.slots["env"] = vec_env(site)
    return found


def logger(owner: Instance, site: Site) -> Instance | None:
    """SB3's own, unless the owner may not be SB3's."""
    if owner.symbol is None or owner.symbol.package not in SB3_PACKAGES:
        return None
    found = Instance(site, symbols.by_key("stable_baselines3.Logger"))
    found.doubts = frozenset({Doubt.PRESUMED}).union(owner.cls.doubts if owner.cls else ())
    return found


def instance_of(m: Machine, symbol: Symbol, site: Site) -> Instance | None:
    kind = instance_type(symbol)
    if kind is Env:
        return env(m, protocols.package_of(m, symbol.package), site)
    if kind is Model:
        return model(site, symbol)
    if kind is VectorEnv:
        return VectorEnv(site, symbol)
    if kind is not VecEnv:
        return None
    if symbol.name in ("VecEnv", "VecEnvWrapper"):
        return vec_env(site)
    found = VecEnv(site, symbol)
    found.inner = vec_env(site) if symbol.role == "vec_wrapper" else None
    return found


def complete(m: Machine, instance: Instance) -> None:
    """Finish an instance of a project class, once its `__init__` has run."""
    role = instance.symbol.role if instance.symbol else None
    if isinstance(instance, Env) and role == "wrapper" and instance.inner is None:
        held = instance.slots.get("env")
        is_env = isinstance(held, Env) and instance not in held.layers
        instance.inner = held if is_env else wrapped_env(m, instance, instance.origin)
    elif isinstance(instance, VecEnv) and role == "vec_wrapper" and instance.inner is None:
        held = instance.slots.get("venv")
        is_vec = isinstance(held, VecEnv) and instance not in held.layers
        instance.inner = held if is_vec else vec_env(instance.origin)
    if isinstance(instance, Env | VecEnv) and not m.thorough:
        protocols.learn(m, instance)
