"""The row types of the tables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

Version = tuple[int, ...]

SpaceEffect = Literal["same", "box", "flat", "unknown"]
"""What a wrapper makes of a space: "box" is a Box of any shape, "flat" a Box of one dimension."""

Role = Literal[
    "algorithm",
    "policy",
    "extractor",
    "buffer",
    "callback",
    "env",
    "wrapper",
    "vec_env",
    "vec_wrapper",
    "vector_env",
    "space",
    "class",
    "function",
]


@dataclass(frozen=True)
class Symbol:
    """A public class or function of a library.

    `key` is the package and the bare name, whatever module holds it: "stable_baselines3.PPO",
    "sb3_contrib.evaluate_policy", "gymnasium.TimeLimit", "gym.Box". Where a package has two
    things of one name, the less common one keeps a qualifier: "gymnasium.vector.ClipAction".
    """

    key: str
    role: Role
    module: str
    """The shortest public module to import it from."""
    bases: tuple[str, ...] = ()
    """Keys of all its ancestors, nearest first."""
    parameters: tuple[str, ...] = ()
    """Of the function or the constructor, without `self`: those that can be given by position."""
    keyword_only: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    open_keywords: bool = False
    """It takes `**kwargs`, or its signature is not known."""
    attributes: frozenset[str] = frozenset()
    """Everything an instance has, inherited or set at run time, dunders aside."""

    @property
    def package(self) -> str:
        return self.key.partition(".")[0]

    @property
    def name(self) -> str:
        return self.key.rpartition(".")[2]

    def is_a(self, *keys: str) -> bool:
        return any(key == self.key or key in self.bases for key in keys)


@dataclass(frozen=True)
class SpaceFacts:
    """A space; None stands for "not known"."""

    kind: str
    """The class name: Box, Discrete, MultiDiscrete, MultiBinary, Dict, Tuple..."""
    shape: tuple[int | None, ...] | None = None
    dtype: str | None = None
    low: float | None = None
    """The smallest lower bound of a Box."""
    high: float | None = None
    """The largest upper bound of a Box."""
    start: int | None = 0
    children: tuple[tuple[str, SpaceFacts], ...] = ()
    choices: int | None = None
    """A Discrete's `n`, or the sum of a MultiDiscrete's."""


@dataclass(frozen=True)
class InstalledEnv(Symbol):
    """An env class of another package. Its `key` is its entry point. It lists no attributes."""

    protocol: tuple[int | None, bool | None] = (None, None)
    spaces: tuple[tuple[str, SpaceFacts], ...] = ()
    time_limit: int | None = None

    @property
    def package(self) -> str:
        """The gym that it is built on."""
        return self.bases[0].partition(".")[0]

    @property
    def name(self) -> str:
        return self.key.partition(":")[2]


@dataclass(frozen=True)
class EnvFacts:
    """An env id that Gymnasium registers, or an env class of a library."""

    observation_space: SpaceFacts | None
    action_space: SpaceFacts | None
    time_limit: int | None
    terminates: bool | None
    """Whether `step` ever returns a true `terminated`."""
    symbol: str | None = None
    """The key of its class, whose `attributes` are the env's own."""
    space_keywords: tuple[str, ...] = ()
    """Constructor keywords that change a space."""


class AlgorithmFacts(NamedTuple):
    on_policy: bool
    action_spaces: tuple[str, ...]
    policy_aliases: Mapping[str, str]
    """Alias to the key of the policy class."""
    learn_parameters: tuple[str, ...]
    predict_parameters: tuple[str, ...]
    locals_keys: frozenset[str]
    """Every key that a callback's `locals` can ever hold, in any hook; empty if not known."""
    deterministic: bool = False
    """`predict` gives the same action whatever `deterministic` is."""


class Maker(NamedTuple):
    """A third-party function or class that yields an env."""

    yields: Literal["env", "old_env", "vec_env", "vector_env"]
    when: tuple[str, object] | None = None
    """Only if this keyword is given this value (or, with `by_default`, is left out)."""
    by_default: bool = False
    subproc: bool | None = None
    position: int | None = None
    """Where the keyword of `when` stands, if it may be given by position."""
    custom: bool = False
    """A VecEnv class of its own, whose methods may take more than SB3's: `reset(seed=)`."""


class Removal(NamedTuple):
    """A name that a library dropped."""

    since: Version
    successor: str | None = None
    """What to write in its place, where that is a plain rename or move."""
    advice: str = ""
    renamed_keywords: tuple[str, ...] = ()
    """Keywords of the old name that the successor does not take."""
    portable: bool = False
    """The successor was there before the old name went."""
