"""Envs, models, callbacks and spaces."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from sb3lint.analysis.domain.code import Instance
from sb3lint.analysis.domain.core import Const, Unknown
from sb3lint.analysis.domain.events import Hook
from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.program import Class, External, Site, Value
from sb3lint.analysis.domain.sizes import Dim, some_length
from sb3lint.knowledge.algorithms import ALGORITHMS
from sb3lint.knowledge.schema import AlgorithmFacts, EnvFacts, SpaceFacts, Symbol

_E = TypeVar("_E", bound=Instance)


class Space(Value):
    is_for_actions = False
    """It was read as an env's `action_space`."""
    original: Space | None = None
    """The space that it was read from, as such."""
    parts: Value | None = None
    """The `spaces` of a Dict, once they have been read."""

    def __init__(
        self,
        facts: SpaceFacts,
        package: str | None,
        origin: Site | None,
        children: Mapping[str, Value] | None = None,
        layout: Layout | None = None,
        choices: Dim | None = None,
    ) -> None:
        if layout is not None:
            known = tuple(each if isinstance(each, int) else None for each in layout.dims)
            facts = replace(facts, shape=None if layout.rank is None else known, dtype=layout.dtype)
        self.facts = facts
        self.layout = layout
        """Of what lies in it."""
        self.choices = choices
        """A Discrete's `n`, or the sum of a MultiDiscrete's."""
        self.package = package
        self.origin = origin
        self.children = children
        """Of a Dict, where all of its keys are known."""
        self.named_at: Site | None = None
        """The import that its class came from."""

    @property
    def kind(self) -> object:
        return (Space, self.facts.kind)

    @staticmethod
    def described(facts: SpaceFacts, package: str | None = None) -> Space:
        children = {name: Space.described(child, package) for name, child in facts.children}
        layout = None
        if facts.shape is not None:
            dims = tuple(some_length() if each is None else each for each in facts.shape)
            layout = Layout(dims, dtype=facts.dtype)
        return Space(facts, package, None, children or None, layout, facts.choices)

    def forget(self) -> None:
        """It is changed in place, so only its kind is known."""
        self.facts = SpaceFacts(self.facts.kind)
        self.children = self.layout = self.choices = self.parts = None
        if self.original is not None:
            self.original.forget()


class Protocol(NamedTuple):
    """What an env's `step` and `reset` return; None where that is not known."""

    step_values: int | None
    reset_pair: bool | None


NEW_PROTOCOL = Protocol(5, True)
OLD_PROTOCOL = Protocol(4, False)
NO_PROTOCOL = Protocol(None, None)


class Env(Instance):
    """A single env, or one wrapper around one."""

    tracked = True
    inner: Env | None = None
    protocol: Protocol | None = None
    """Set where the library decides it. Else its own methods do, or the env inside."""
    package: str | None = None
    """"gymnasium" or "gym"."""
    vague = False
    """It stands for any number of wrappers around an env that is not known."""
    made = False
    """It stands for the wrappers that `make` adds."""
    is_shim = False
    """It is the adapter from Shimmy that SB3 2 puts around an old-gym env."""
    holds_vec_env = False
    """It is a wrapper that was given a VecEnv, and passes on whatever that gives."""
    facts: EnvFacts | None = None
    env_id: str | None = None
    time_limit: Value | None = None
    render_mode: Value | None = None
    runner: VecEnv | None = None
    """The VecEnv that steps this very object."""
    named_at: Site | None = None
    """The import that its maker, or its base class, came from."""
    fetched = False
    """It was taken out of a VecEnv's `envs`."""
    hooks: Mapping[str, Hook] = {}
    """What its own `reset` and `step` do."""
    limits_changed = False
    """A setting that may decide its episodes' length was changed from outside."""
    is_plain = False
    """Its class is in another file, and plainly keeps Gymnasium's protocol."""

    @property
    def layers(self) -> list[Env]:
        """Itself and everything inside it, outermost first."""
        layers = [self]
        while layers[-1].inner is not None:
            layers.append(layers[-1].inner)
        return layers

    @property
    def core(self) -> Env:
        return self.layers[-1]

    @property
    def kind(self) -> object:
        return (Env, self.known_protocol)

    @property
    def known_protocol(self) -> Protocol:
        """The protocol, as far as the methods that decide it have been read."""
        return next((each.protocol for each in self.layers if each.protocol), NO_PROTOCOL)

    @property
    def is_inexact(self) -> bool:
        return self.presumed or self.vague or self.made

    @property
    def likeness(self) -> object:
        return tuple(
            (e.cls, e.class_name, e.env_id, e.protocol, e.vague, e.doubts) for e in self.layers
        )

    def simplified(self) -> Env:
        twin = super().simplified()
        twin.inner = self.inner and self.inner.simplified()
        twin.limits_changed, twin.render_mode = True, twin.render_mode and Unknown()
        return twin

    def blurred(self) -> Env:
        found = Env(self.origin, None)
        found.vague, found.protocol, found.package = True, self.known_protocol, self.package
        return found

    def clone(self) -> Env:
        twin = _outside_any_episode(super().clone())
        twin.inner = self.inner and self.inner.clone()
        return twin

    def has_own(self, name: str) -> bool | None:
        found = super().has_own(name)
        # Old gym's own envs are known only through their successors in Gymnasium.
        is_older = self.package == "gym" and self.cls is None and self.inner is None
        return None if found is False and is_older else found

    @property
    def is_wrapper(self) -> bool:
        return self.inner is not None

    def layer(self, *names: str) -> Env | None:
        return next((each for each in self.layers if each.is_a(*names)), None)


class VecEnv(Instance):
    """An SB3 VecEnv, or one wrapper around one."""

    tracked = True
    inner: VecEnv | None = None
    count: int | None = None
    members: tuple[Value, ...] = ()
    """The single envs inside a base VecEnv: each one that is different."""
    vague = False
    """It stands for any number of wrappers around a base that is not known."""
    managed = False
    """A VecNormalize whose mode or statistics may change at any time."""
    custom = False
    """Its class is a third party's, whose methods may take more than SB3's."""
    hooks: Mapping[str, Hook] = {}

    @property
    def layers(self) -> list[VecEnv]:
        layers = [self]
        while layers[-1].inner is not None:
            layers.append(layers[-1].inner)
        return layers

    @property
    def core(self) -> VecEnv:
        return self.layers[-1]

    @property
    def size(self) -> int | None:
        """The number of envs."""
        reshaped = any(each.cls and each.cls.declares("num_envs") for each in self.layers[:-1])
        return None if reshaped else self.core.count

    @property
    def envs(self) -> list[Env]:
        """The known single envs inside; none unless all are known."""
        members = self.core.members
        envs = [member for member in members if isinstance(member, Env)]
        return envs if len(envs) == len(members) else []

    @property
    def is_inexact(self) -> bool:
        return self.presumed or self.vague

    @property
    def likeness(self) -> object:
        layers = tuple((each.cls, each.class_name, each.vague) for each in self.layers)
        return (layers, self.size, *(each.likeness for each in self.core.members))

    def simplified(self) -> VecEnv:
        twin = super().simplified()
        twin.inner = self.inner and self.inner.simplified()
        return twin

    def blurred(self) -> VecEnv:
        found = VecEnv(self.origin, None)
        found.vague = True
        return found

    def clone(self) -> VecEnv:
        twin = _outside_any_episode(super().clone())
        twin.inner = self.inner and self.inner.clone()
        twin.members = tuple(v.clone() if isinstance(v, Env) else v for v in self.members)
        return twin

    def layer(self, *names: str) -> VecEnv | None:
        return next((each for each in self.layers if each.is_a(*names)), None)


def _outside_any_episode(env: _E) -> _E:
    env.slots.pop("#episode", None)
    env.slots.pop("#latest", None)
    return env


class VectorEnv(Instance):
    """A Gymnasium vector env, which is not a VecEnv."""

    tracked = True

    @property
    def core(self) -> VectorEnv:
        return self


class AgentsEnv(Value):
    """A PettingZoo env, at the moment when it is given to a library."""

    def __init__(self, origin: Site | None) -> None:
        self.origin = origin


AnyEnv = Env | VecEnv | VectorEnv


def env_count(env: Value | None) -> int | None:
    return env.size if isinstance(env, VecEnv) else 1 if isinstance(env, Env) else None


class Model(Instance):
    tracked = True
    path: str | None = None
    """The pattern of the path that it was loaded from."""

    @property
    def kind(self) -> object:
        return (Model, self.symbol.key if self.symbol else None)

    @property
    def likeness(self) -> object:
        return self.kind

    @property
    def loaded(self) -> bool:
        return self.path is not None

    @property
    def facts(self) -> AlgorithmFacts | None:
        return algorithm_facts(self.symbol)

    @property
    def is_sb2(self) -> bool:
        return self.symbol is not None and self.symbol.package == "stable_baselines"


class Menu(External):
    """One of the algorithms in a table, by a key that is not known."""

    is_stand_in = True

    def __init__(self, members: Sequence[Value], base: Symbol | None) -> None:
        super().__init__("stable_baselines3.common.base_class.BaseAlgorithm", base)
        self.members = members


def algorithm_facts(symbol: Symbol | None) -> AlgorithmFacts | None:
    return ALGORITHMS.get(symbol.key) if symbol else None


class Callback(Instance):
    tracked = True
    initialised = False
    """The library's constructor has run on it."""


class Policy(Unknown):
    """A model's `policy`, of which only `predict` is known."""

    def __init__(self, model: Model) -> None:
        super().__init__("is a model's policy", model.origin)
        self.model = model


class NoEnv(Const):
    """The None that a model loaded without an env has in its place."""

    def __init__(self, model: Model) -> None:
        super().__init__(None, model.origin)
        self.model = model


class Locals(Value):
    """A callback's `self.locals`."""

    def __init__(self, model: Value, known: Mapping[str, Value]) -> None:
        self.model = model
        self.known = known


class Workers(Value):
    """The `envs` list of a VecEnv."""

    tracked = True
    is_always_true = True

    def __init__(self, vec: VecEnv) -> None:
        self.vec = vec


@dataclass(frozen=True)
class Normalization:
    """The state of a VecNormalize at one moment; None where it is not known."""

    layer: VecEnv
    observations: bool | None
    training: bool | None
    statistics: str | None
    """"fresh", "loaded" or "trained"."""


_ROLES: Mapping[str, type[Instance]] = {
    "env": Env,
    "wrapper": Env,
    "vec_env": VecEnv,
    "vec_wrapper": VecEnv,
    "vector_env": VectorEnv,
    "algorithm": Model,
    "callback": Callback,
}


def instance_type(symbol: Symbol | None, cls: Class | None = None) -> type[Instance]:
    """What the instances of a class are. One with no library base is what its methods do."""
    if symbol is not None:
        return _ROLES.get(symbol.role, Instance)
    if cls is not None and cls.method("step") and cls.method("reset"):
        has_spaces = cls.declares("action_space") and cls.declares("observation_space")
        if not cls.declares("num_envs") and (has_spaces or cls.outline.steps_like_gymnasium):
            return Env
    return Instance


FRESH = Const("fresh")
LOADED = Const("loaded")
TRAINED = Const("trained")
