"""Spaces: as the project builds them, and as they come out of wrappers."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from dataclasses import replace

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.sites import Site
from sb3lint.analysis.language import classes
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    Arguments,
    Array,
    Const,
    Entries,
    Env,
    External,
    Instance,
    Items,
    Space,
    Unknown,
    Value,
    VecEnv,
    integer,
    is_absent,
    number,
    string,
)
from sb3lint.knowledge.envs import KEEPS_OBSERVATION_KIND, WRAPPER_SPACES
from sb3lint.knowledge.schema import SpaceFacts, Symbol

NAMES = ("observation_space", "action_space")


def construct(symbol: Symbol, arguments: Arguments, site: Site) -> Space:
    """`arguments` are frozen, and by name."""
    kind, first = symbol.name, arguments.first()
    facts = SpaceFacts(kind)
    children = None
    if kind == "Box":
        facts = _box(arguments)
    elif kind == "Discrete":
        start = 0 if arguments.lacks("start") else integer(arguments.get("start"))
        facts = SpaceFacts(kind, shape=(), start=start)
    elif kind == "MultiDiscrete":
        starts = _numbers(arguments.get("start")) or ()
        offset = next((int(each) for each in starts if each), 0)
        facts = SpaceFacts(kind, shape=_nested_shape(first), start=offset)
    elif kind == "MultiBinary":
        facts = SpaceFacts(kind, shape=(integer(first),) if integer(first) else _shape(first))
    elif kind == "Dict":
        given = arguments.get("spaces")
        if isinstance(given, Entries) and not given.open:
            children = {str(key): entry.value for key, entry in given.entries.items()}
        elif given is None and not arguments.open:
            children = {key: entry.value for key, entry in arguments.keywords.items()}
    return Space(facts, symbol.package, site, children)


def _shape(value: Value | None) -> tuple[int | None, ...] | None:
    return tuple(map(integer, value.items)) if isinstance(value, Items) and value.exact else None


def _nested_shape(value: Value | None) -> tuple[int | None, ...] | None:
    if isinstance(value, Array) and value.source is None:
        return value.shape
    if isinstance(value, Array):
        value = value.source
    if not (isinstance(value, Items) and value.items):
        return None
    if isinstance(value.items[0], Items):
        return (value.length, value.items[0].length)
    return (value.length,) if isinstance(value.items[0], Const) else None


def _numbers(value: Value | None) -> tuple[float | None, ...] | None:
    if isinstance(value, Array):
        return value.numbers
    if isinstance(value, Items):
        return tuple(map(number, value.items))
    return None if number(value) is None else (number(value),)


def _bound(value: Value | None, pick: Callable[[list[float]], float]) -> float | None:
    numbers = _numbers(value) or (None,)
    known = [each for each in numbers if each is not None]
    extreme = pick(known) if known else None
    return extreme if extreme is not None and (None not in numbers or math.isinf(extreme)) else None


def _box(arguments: Arguments) -> SpaceFacts:
    low, high, dtype = arguments.get("low"), arguments.get("high"), arguments.get("dtype")
    shape = _shape(arguments.get("shape"))
    if is_absent(arguments.get("shape")) and not arguments.open:
        shape = _nested_shape(low) or _nested_shape(high)
    name = dtype.name.rpartition(".")[2] if isinstance(dtype, External) else string(dtype)
    if arguments.lacks("dtype"):
        name = "float32"
    return SpaceFacts("Box", shape, name, _bound(low, min), _bound(high, max))


def _from_facts(facts: SpaceFacts, package: str | None) -> Space:
    children = {name: _from_facts(child, package) for name, child in facts.children}
    return Space(facts, package, None, children or None)


def of(m: Machine, env: Value, name: str, site: Site) -> Value:
    """An env's `observation_space` or `action_space`."""
    unknown = Unknown("is a space that is not known")
    if not isinstance(env, Env | VecEnv):
        return unknown
    own = classes.member(m, env, name, site)
    if own is not None:
        return unknown if isinstance(own, Space) and not own.facts.kind else own
    if env.cls is not None and (env.cls.is_dynamic or env.cls.declares(name)):
        return unknown
    if env.inner is not None:
        return transform(of(m, env.inner, name, site), lambda s: _through(env, name, s) or unknown)
    if isinstance(env, VecEnv):
        return of(m, env.envs[0], name, site) if env.envs else unknown
    facts = getattr(env.facts, name, None)
    given = env.arguments or Arguments(open=True)
    if facts is None or env.facts is None:
        return unknown
    changed = env.facts.space_keywords and (
        given.open or any(key in given.keywords for key in env.facts.space_keywords)
    )
    return unknown if changed else _from_facts(facts, env.package)


def read_as(space: Value, name: str) -> Value:
    """Even where nothing else is known of an action space, its samples are single actions."""
    if name != "action_space":
        return space
    found = copy.copy(space) if isinstance(space, Space) else Space(SpaceFacts(""), None, None)
    found.is_for_actions = True
    return found


def _through(wrapper: Instance, name: str, space: Value) -> Value | None:
    """What a wrapper that does not assign the space makes of the one inside."""
    symbol = wrapper.symbol
    abstract = wrapper.cls is not None and symbol is not None and symbol.name.endswith("Wrapper")
    if getattr(wrapper, "made", False) or (abstract and not wrapper.is_a("AtariWrapper")):
        return space
    if symbol is None or symbol.name not in WRAPPER_SPACES:
        return None
    effect = WRAPPER_SPACES[symbol.name][NAMES.index(name)]
    if effect == "same":
        return space
    if effect != "unknown":
        return Space(SpaceFacts("Box", (None,) if effect == "flat" else None), None, None)
    if symbol.name not in KEEPS_OBSERVATION_KIND or not isinstance(space, Space):
        return None
    shape = space.facts.shape and (None,) * len(space.facts.shape)
    blurred = replace(space.facts, shape=shape, dtype=None, low=None, high=None)
    return Space(blurred, space.package, space.origin, space.children)
