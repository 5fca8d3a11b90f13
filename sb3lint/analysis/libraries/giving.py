"""Envs, and things mistaken for envs, on their way into the libraries."""

from __future__ import annotations

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Given, TakenForEnv
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    AgentsEnv,
    Arguments,
    Class,
    Env,
    External,
    Function,
    Instance,
    Partial,
    Unknown,
    Value,
    VecEnv,
    instance_type,
    options,
)
from sb3lint.knowledge.schema import Symbol

_PARAMETERS = ("env", "venv", "eval_env")
_PETTINGZOO_MAKERS = ("env", "raw_env", "parallel_env", "aec_to_parallel", "parallel_to_aec")


def note(
    m: Machine, symbol: Symbol, arguments: Arguments, site: Site, taker: Instance | None = None
) -> None:
    """`arguments` are by name."""
    for name in _PARAMETERS:
        entry = arguments.keywords.get(name)
        for value in map(as_given, options(entry.value)) if entry else ():
            if entry and isinstance(value, Unknown):
                note_unknown_env(m, value, entry.site)
            elif entry:
                is_factory = makes_env(m, value, site)
                m.emit(Given(site, symbol, value, entry.site, is_factory, taker))


def as_given(value: Value) -> Value:
    return AgentsEnv(value.origin) if _has_several_agents(value) else value


def _has_several_agents(value: Value) -> bool:
    """It is a PettingZoo env, bare or inside PettingZoo's or SuperSuit's wrappers."""
    if isinstance(value, Instance):
        cls = value.cls
        bases = (
            [b for each in cls.mro for b in each.bases if not isinstance(b, Class)] if cls else []
        )
        names = [base.name if isinstance(base, External) else "" for base in bases]
        return bool(names) and all(name.startswith("pettingzoo.") for name in names)
    if not isinstance(value, Unknown) or value.maker is None:
        return False
    package, name = value.maker.partition(".")[0], value.maker.rpartition(".")[2]
    if package == "supersuit":
        return "vec_env" not in name and any(map(_has_several_agents, value.inputs))
    return package == "pettingzoo" and name in _PETTINGZOO_MAKERS


def note_unknown_env(m: Machine, value: Unknown | None, site: Site) -> None:
    if value is not None and value.call_shape is not None:
        m.emit(TakenForEnv(site, value))


def makes_env(m: Machine, value: Value, site: Site) -> bool:
    if isinstance(value, Class | External):
        return instance_type(value.symbol, value if isinstance(value, Class) else None) is Env
    if not isinstance(value, Function | Partial):
        return False
    with m.aside(speculative=True):
        made = m.call(value, Arguments(open=True), m.site(site.node))
    return all(isinstance(each, Env | VecEnv) for each in options(made))
