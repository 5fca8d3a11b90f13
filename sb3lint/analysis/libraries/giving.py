"""Envs, and things mistaken for envs, on their way into the libraries."""

from __future__ import annotations

from sb3lint.analysis.domain.sites import Site
from sb3lint.analysis.events import Given
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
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


def note(
    m: Machine, symbol: Symbol, arguments: Arguments, site: Site, taker: Instance | None = None
) -> None:
    """`arguments` are by name."""
    for name in _PARAMETERS:
        entry = arguments.keywords.get(name)
        for value in options(entry.value) if entry else ():
            if entry and not isinstance(value, Unknown):
                is_factory = makes_env(m, value, site)
                m.emit(Given(site, symbol, value, entry.site, is_factory, taker))


def makes_env(m: Machine, value: Value, site: Site) -> bool:
    if isinstance(value, Class | External):
        return instance_type(value.symbol, value if isinstance(value, Class) else None) is Env
    if not isinstance(value, Function | Partial):
        return False
    with m.aside(speculative=True):
        made = m.call(value, Arguments(open=True), m.site(site.node))
    return all(isinstance(each, Env | VecEnv) for each in options(made))
