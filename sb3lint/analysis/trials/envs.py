"""An env in a trial: it is built, reset and stepped, through all of its wrappers."""

from __future__ import annotations

import copy
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.libraries import spaces
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import classes, functions, havoc
from sb3lint.analysis.trials import branches
from sb3lint.analysis.trials.bench import bench, refuel, thawed
from sb3lint.analysis.trials.wrappers import Demand, Wrappers
from sb3lint.analysis.values import (
    Arguments,
    Class,
    Env,
    Function,
    Guards,
    Instance,
    Items,
    Method,
    Space,
    Unknown,
    Value,
    options,
    string,
    tick,
)

_SIZES = {"reset": 2, "step": 5}
_DRIVEN = ("__init__", "reset", "step")
_MAX_HOLDING_DEPTH = 2
_SHORT = 80


class Return(NamedTuple):
    """One of the tuples that `reset` or `step` may give."""

    method: str
    parts: Sequence[Value]
    site: Site
    guards: Guards
    is_first: bool
    """It comes from the very first call, rather than from one in a state that is not known."""


class Outside(NamedTuple):
    """What other code has done to a layer of the env, between making it and handing it over."""

    attributes: Collection[str] = ()
    methods: Collection[Function] | None = None
    """None if that is not known."""


@dataclass
class EnvTrial:
    env: Env
    """The new one."""
    spaces: dict[str, Value | None]
    """By name, as the constructor leaves them. None for one that is missing."""
    settings: frozenset[Unknown]
    later_space: Value | None = None
    """The observation space after a `reset`."""
    returns: list[Return] = field(default_factory=list)
    demands: list[Demand] = field(default_factory=list)
    mask: Value | None = None


def try_env(
    finished: Machine, env: Env, site: Site, outside: dict[Env, Outside], *, is_checked: bool
) -> EnvTrial | None:
    """None if it cannot be built. It `is_checked` if `check_env` gets it."""
    demands: list[Demand] = []
    with bench(finished, site, lambda m: Wrappers(m, demands)) as m:
        here = m.site(site.node)
        new = _rebuilt(m, env, here, outside)
        if not isinstance(new, Env) or not m.alive:
            return None
        found = {name: _space(m, new, name, here) for name in spaces.NAMES}
        settings = frozenset().union(*map(branches.settings_of, new.layers))
        trial = EnvTrial(new, found, settings, demands=demands)
        has_space = any(isinstance(v, Space) for space in found.values() for v in options(space))
        if has_space and not speaks_old_protocol(env):
            _drive(m, trial, here, is_checked)
    return trial


def speaks_old_protocol(env: Env) -> bool:
    """Other rules tell of that, and a trial would find no pair and no five values to judge."""
    return env.known_protocol.step_values == 4 or env.known_protocol.reset_pair is False


def _rebuilt(m: Machine, env: Env, site: Site, outside: dict[Env, Outside]) -> Value:
    def anew(value: Value) -> Value:
        return (
            _rebuilt(m, value, site, outside)
            if value in env.layers[1:] and isinstance(value, Env)
            else value
        )

    if env.cls is None:
        twin = copy.copy(env)
        twin.serial = tick()
        twin.slots = {
            name: Unknown("is set by a wrapper") if _is_a_wrappers(env, value) else value
            for name, value in env.slots.items()
        }
        if env.inner is not None:
            inner = anew(env.inner)
            if not isinstance(inner, Env):
                return inner
            twin.inner = inner
        return twin
    refuel(m)
    new = classes.instantiate(m, env.cls, thawed(env.given or Arguments(open=True), anew), site)
    if isinstance(new, Env):
        _forget(m, new, outside.get(env, Outside()), site)
    return new


def _is_a_wrappers(env: Env, value: Value) -> bool:
    """A wrapper around the env made it, and will build on it a second time in the trial."""
    makers = (each.frame.receiver for each in value.origin.stack()) if value.origin else ()
    return any(isinstance(each, Env) and env in each.layers[1:] for each in makers)


def _forget(m: Machine, env: Env, outside: Outside, site: Site) -> None:
    for name in outside.attributes:
        m.store.set(env, name, Unknown("is changed from outside"))
    for method in _spare_methods(env) if outside.methods is None else outside.methods:
        havoc.skip_call(m, method, Arguments(), env, site, matters=False)


def _spare_methods(env: Env) -> list[Function]:
    """Those that only other code calls, and that can change an env without stepping it."""
    assert env.cls is not None
    cls = env.cls
    driven = {each for own in filter(None, map(cls.method, _DRIVEN)) for each in cls.reach(own)}
    members = (each for owner in cls.mro for each in owner.scope.slots.values())
    return [
        each
        for each in members
        if isinstance(each, Function)
        and each not in driven
        and each.name not in ("close", "render")
        if syntax.names(each.origin.document, each.node).attributes.isdisjoint(_DRIVEN)
    ]


def _space(m: Machine, env: Env, name: str, site: Site) -> Value | None:
    is_missing = all(
        not layer.is_shared
        and (layer.is_wrapper or (layer.symbol is not None and layer.symbol.name == "Env"))
        and (not layer.cls.is_dynamic if layer.cls else layer.is_wrapper)
        and classes.member(m, layer, name, site) is None
        and f"_{name}" not in layer.slots
        for layer in env.layers
    )
    found = spaces.of(m, env, name, site)
    return None if is_missing and isinstance(found, Unknown) else m.frozen(found)


def _drive(m: Machine, trial: EnvTrial, site: Site, is_checked: bool) -> None:
    env = trial.env
    if not _call(m, trial, "reset", Arguments.of(site, seed=Unknown("is a seed")), site, True):
        return
    trial.later_space = spaces.of(m, env, "observation_space", site)
    with m.aside():
        trial.mask = _mask(m, env, site)
    steps = [
        (each.cls, own) for each in env.layers if each.cls and (own := each.cls.method("step"))
    ]
    if not (is_checked or all(_is_worth_stepping(m, cls, own) for cls, own in steps)):
        return
    pruned = m.pruned
    with m.aside():
        _step(m, trial, site, is_first=True)
    has_exits = any(len(syntax.returns_in(own.origin.document, own.node)) > 1 for _, own in steps)
    if m.pruned != pruned and (has_exits or all(_cost(*each) <= _SHORT for each in steps)):
        # A counter that starts at zero hides the branches that end an episode.
        for layer in env.layers:
            _unsettle(m, layer, 0)
        _step(m, trial, site, is_first=False)


def _cost(cls: Class, method: Function) -> int:
    return sum(syntax.cost(each.origin.document, each.node) for each in cls.reach(method))


def _is_worth_stepping(m: Machine, cls: Class, step: Function) -> bool:
    """A long `step` is tried when its own file is checked, and not again for each script."""
    return step.origin.frame.module is m.main or _cost(cls, step) <= _SHORT


def _step(m: Machine, trial: EnvTrial, site: Site, *, is_first: bool) -> None:
    action = Wrappers.action(spaces.of(m, trial.env, "action_space", site), site)
    _call(m, trial, "step", Arguments.of(site, action), site, is_first)


def _unsettle(m: Machine, instance: Instance, depth: int) -> None:
    held = [each for each in instance.slots.values() if type(each) is Instance]
    classes.unsettle(m, instance)
    for each in held if depth < _MAX_HOLDING_DEPTH else ():
        _unsettle(m, each, depth + 1)


def _call(
    m: Machine, trial: EnvTrial, name: str, arguments: Arguments, site: Site, is_first: bool
) -> bool:
    """Whether it returns."""
    refuel(m)
    result = m.call(m.attribute(trial.env, name, site), arguments, site)
    for value, guards in branches.variants(m.frozen(result)) if m.alive else ():
        if isinstance(value, Items) and value.exact and value.length == _SIZES[name]:
            trial.returns.append(Return(name, value.items, value.origin or site, guards, is_first))
    return m.alive


def _mask(m: Machine, env: Env, site: Site) -> Value | None:
    """What MaskablePPO gets when it asks which actions are allowed."""
    refuel(m)
    for layer in env.layers:
        if layer.cls and (own := layer.cls.method("action_masks")):
            return m.frozen(functions.call(m, own, Arguments(), site, layer))
        if layer.is_a("ActionMasker") and layer.inner and layer.arguments:
            source = layer.arguments.get("action_mask_fn") or Unknown()
            if name := string(source):
                return m.frozen(m.call(m.attribute(layer.inner, name, site), Arguments(), site))
            if isinstance(source, Method):
                return None
            return m.frozen(m.call(source, Arguments.of(site, layer.inner), site))
    return None
