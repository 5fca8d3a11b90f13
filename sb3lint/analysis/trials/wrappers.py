"""In a trial, `reset` and `step` really run: through the project's wrappers and the libraries'."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from sb3lint.analysis.domain.library import Library
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.libraries import spaces
from sb3lint.analysis.libraries.shapes import layout_of
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import functions, recipes
from sb3lint.analysis.values import (
    Arguments,
    Condition,
    Const,
    Entries,
    Env,
    Items,
    Method,
    Mutable,
    Space,
    Unknown,
    Value,
    integer,
)
from sb3lint.knowledge.envs import WRAPPER_SPACES

_MAX_STEPS_FROM_ACTION = 8
_PASSING_ON = (
    "ActionMasker",
    "Monitor",
    "RecordEpisodeStatistics",
    "TimeLimit",
    "ActionWrapper",
    "Wrapper",
)


class Demand(NamedTuple):
    """`step` takes its action, or something of the same shape, to hold so many values."""

    site: Site
    space: Space
    needed: int
    is_unpacked: bool
    """Else it takes the last of them by its index."""
    conditions: tuple[Condition, ...]


class _Action(Unknown):
    is_array = True

    def __init__(self, space: Space) -> None:
        super().__init__("is an action")
        self.space = space


class Wrappers(Library):
    def __init__(self, m: Machine, demands: list[Demand]) -> None:
        self._m, self._demands = m, demands

    @staticmethod
    def action(space: Value, site: Site) -> Value:
        drawn = spaces.sample(space, site)
        if not (isinstance(space, Space) and isinstance(drawn, Unknown) and drawn.layout):
            return drawn
        action = _Action(space)
        action.layout = drawn.layout
        return action

    def item(self, owner: Value, key: Value, site: Site) -> Value | None:
        if (index := integer(key)) is not None:
            self._demand(owner, index + 1 if index >= 0 else -index, site, is_unpacked=False)
        return None

    def on_unpack(self, value: Value, count: int, site: Site) -> None:
        self._demand(value, count, site, is_unpacked=True)

    def _demand(self, value: Value, count: int, site: Site, *, is_unpacked: bool) -> None:
        source: Value | None = value
        for _ in range(_MAX_STEPS_FROM_ACTION):
            recipe = source.recipe if isinstance(source, Unknown) else None
            if recipe and recipe.operands:
                source = recipe.operands[0]
        if isinstance(source, _Action) and layout_of(value)[:2] == layout_of(source)[:2]:
            known = tuple(each for each in self._m.store.facts if isinstance(each, Condition))
            self._demands.append(Demand(site, source.space, count, is_unpacked, known))

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        env = callee.receiver if isinstance(callee, Method) else None
        if not (isinstance(callee, Method) and isinstance(env, Env) and self._m.thorough):
            return None
        if callee.name not in ("reset", "step"):
            return None
        if callee.function is not None:
            return functions.call(self._m, callee.function, arguments, site, env)
        if env.inner is not None:
            return self._through(env, env.inner, callee.name, arguments, site)
        stock = spaces.stock(env, "observation_space")
        if stock is None:
            return Unknown("comes from an env that is not known", site)
        outcome = (Unknown() for _ in range(0 if callee.name == "reset" else 3))
        parts = (spaces.sample(stock, site), *outcome, Mutable(Entries({}, True, site)))
        return Items("tuple", parts, len(parts), site)

    def _through(self, env: Env, inner: Env, name: str, given: Arguments, site: Site) -> Value:
        m = self._m
        own = env.symbol.name if env.symbol else ""
        effects = WRAPPER_SPACES.get(own, ("unknown", "unknown"))
        if name == "step" and effects[1] != "same":
            mapped = self._hook(env, "action", given.first() or Unknown(), site)
            fresh = self.action(spaces.of(m, inner, "action_space", site), site)
            given = Arguments.of(site, mapped or fresh)
        result = m.call(m.attribute(inner, name, site), given, site)
        if own in _PASSING_ON:
            return result

        def observed(value: Value) -> Value:
            if effects[0] == "same":
                return value
            if own == "ObservationWrapper":
                return self._hook(env, "observation", value, site) or Unknown()
            inside = spaces.of(m, inner, "observation_space", site)
            if (
                own == "FlattenObservation"
                and isinstance(inside, Space)
                and inside.facts.kind == "Box"
            ):
                flat = recipes.note(m, Unknown(), "numpy.ravel", None, value)
                return recipes.note(m, Unknown(), ".astype", None, flat, Const(inside.facts.dtype))
            return Unknown("comes from a library's wrapper", site)

        return m.each(
            result, lambda each: _with_parts(each, name, observed, own == "ObservationWrapper")
        )

    def _hook(self, env: Env, name: str, value: Value, site: Site) -> Value | None:
        own = env.cls.method(name) if env.cls else None
        return own and functions.call(self._m, own, Arguments.of(site, value), site, env)


def _with_parts(result: Value, name: str, observed: Callable[[Value], Value], keeps: bool) -> Value:
    """With the observation changed. The other parts are unknown, unless it `keeps` them."""
    size = 2 if name == "reset" else 5
    is_known = isinstance(result, Items) and result.exact and result.length == size
    parts = (
        result.items if is_known and isinstance(result, Items) else [Unknown() for _ in range(size)]
    )
    others = parts[1:] if keeps else [Unknown() for _ in parts[1:]]
    return Items("tuple", (observed(parts[0]), *others), size, result.origin if is_known else None)
