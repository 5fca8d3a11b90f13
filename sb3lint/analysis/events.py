"""What the analysis saw happen. Rules read these, and nothing else.

The subject of an event is one definite value: where a value has alternatives, there is an event
for each. Arguments may still be a `Choice`; lists and dicts in them are frozen as they stood.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sb3lint.analysis.domain.events import Construct as Construct
from sb3lint.analysis.domain.events import Escape as Escape
from sb3lint.analysis.domain.events import Event as Event
from sb3lint.analysis.domain.events import Hook as Hook
from sb3lint.analysis.domain.events import Purpose as Purpose
from sb3lint.analysis.domain.events import Unpack as Unpack
from sb3lint.analysis.domain.events import Use as Use
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.values import (
    AnyEnv,
    Arguments,
    Callback,
    Entry,
    Env,
    Episode,
    Function,
    Instance,
    Model,
    Normalization,
    Prediction,
    Turn,
    Unknown,
    Value,
    VecEnv,
)
from sb3lint.knowledge.schema import Symbol


@dataclass(eq=False)
class Named(Event):
    """A name outside the project is imported, or reached as an attribute of a module."""

    name: str


@dataclass(eq=False)
class Call(Event):
    """A library function or class is called. Its arguments are all by name."""

    symbol: Symbol
    arguments: Arguments
    result: Value


@dataclass(eq=False)
class MethodCall(Event):
    """A method is called on an env or a model. `function` is the project's own, if it has one."""

    receiver: Value
    name: str
    arguments: Arguments
    function: Function | None = None

    @property
    def subject(self) -> Value | None:
        return self.receiver


@dataclass(eq=False)
class Access(Event):
    """An attribute of an env, a model, a callback or an env factory is read or written."""

    owner: Value
    name: str
    found: bool | None
    """Whether the owner has it, or passes the look-up on to something that does."""
    holder: Instance | None = None
    """The wrapped env or VecEnv that has it, where the owner itself does not."""
    written: Value | None = None

    @property
    def subject(self) -> Value | None:
        return self.owner


@dataclass(eq=False)
class Lack(Event):
    """A space, a library class or a plain object is asked for what the newest release lacks."""

    owner: Value
    symbol: Symbol
    name: str

    @property
    def subject(self) -> Value | None:
        return self.owner


@dataclass(eq=False)
class MenuCall(Event):
    """One of these algorithms is constructed."""

    members: Sequence[Value]
    arguments: Arguments


@dataclass(eq=False)
class Seeding(Event):
    """A global generator is seeded, by the function of this dotted name."""

    name: str


@dataclass(eq=False)
class RecordRead(Event):
    """`info["episode"][key]`, or the same of an item of a model's `ep_info_buffer`."""

    env: Value
    key: str
    must_exist: bool
    """False for `get`."""

    @property
    def subject(self) -> Value | None:
        return self.env


@dataclass(eq=False)
class Objective(Event):
    """A function is given to an Optuna study that wants one number of it."""

    function: Function


@dataclass(eq=False)
class Advance(Event):
    """`step` or `reset` is called on a known env."""

    turn: Turn
    arguments: Arguments
    after: Sequence[Episode]
    """How the episode may stand when the call is made."""
    on_done: bool
    """The call is made because this pass of the loop found the done flags set."""

    @property
    def env(self) -> AnyEnv:
        return self.turn.env

    @property
    def subject(self) -> Value | None:
        return self.turn.env


@dataclass(eq=False)
class Step(Advance):
    pass


@dataclass(eq=False)
class Reset(Advance):
    pending: bool
    """A VecEnv may have a seed or options waiting for this reset."""


@dataclass(eq=False)
class FinalRead(Event):
    """An observation, or env state that `reset` sets, is read once a VecEnv's episode ended."""

    turn: Turn
    name: str | None

    @property
    def subject(self) -> Value | None:
        return self.turn.env


@dataclass(eq=False)
class Render(Event):
    """A frame is asked of an env, by `render` or by a recorder."""

    env: Env
    mode: Value | None
    """The env's `render_mode`; None if that is not known."""
    recorder: Symbol | None = None

    @property
    def subject(self) -> Value | None:
        return self.env


@dataclass(eq=False)
class Make(Event):
    """Gymnasium is asked for an id that the project does not register."""

    arguments: Arguments


@dataclass(eq=False)
class Request(Event):
    """`package` is asked for an env by a known id."""

    package: str
    env_id: Value
    registration: Arguments | None
    """The project's, even from a file that this one does not import."""
    maker: Value | None
    """What the registration's entry point names."""
    passed: Arguments
    """What the env's constructor gets."""


@dataclass(eq=False)
class Factory(Event):
    """A VecEnv is given `factory` to make an env with. `product` is None if it is not callable."""

    symbol: Symbol
    factory: Value
    product: Value | None

    @property
    def subject(self) -> Value | None:
        return self.product or self.factory


@dataclass(eq=False)
class Vectorize(Event):
    """A base VecEnv is made."""

    vec: VecEnv
    shared: Env | None
    """An env that several of its workers get."""
    late: Sequence[tuple[Function, Sequence[str]]]
    """Factories that read variables which have moved on since they were made."""
    at_import: bool
    start_method: Value | None


@dataclass(eq=False)
class Given(Event):
    """Something is given to the library where it expects an env. The site is the call."""

    symbol: Symbol
    value: Value
    argument: Site
    is_factory: bool
    """It is not an env, but calling it gives one."""
    taker: Instance | None = None

    @property
    def subject(self) -> Value | None:
        return self.value


@dataclass(eq=False)
class TakenForEnv(Event):
    """The result of a function that is not read is stepped, reset or given to SB3 as an env."""

    value: Unknown


@dataclass(eq=False)
class UnsetObservation(Event):
    """`predict` reads a variable that only a later `step` sets. The site is the variable."""

    from_reset: Site
    """The variable that got the first observation."""


@dataclass(eq=False)
class Interruption(Event):
    """A callback steps the env that its model is training on, or evaluates on it."""

    callback: Callback
    env: AnyEnv

    @property
    def subject(self) -> Value | None:
        return self.callback


@dataclass(eq=False)
class Wrap(Event):
    """A wrapper of SB3's that takes only some observation spaces is put around `inner`."""

    symbol: Symbol
    arguments: Arguments
    inner: Value
    observation_space: Value

    @property
    def subject(self) -> Value | None:
        return self.inner


@dataclass(eq=False)
class Handover(Event):
    """An env is given to SB3, which will call its `reset` and `step`."""

    env: Env
    symbol: Symbol
    action_space: Value | None = None
    """For `check_env`."""

    @property
    def subject(self) -> Value | None:
        return self.env


@dataclass(eq=False)
class Setup(Event):
    """A model is constructed. `env` is the argument, or what `make` gives for an id."""

    model: Model
    arguments: Arguments
    env: Value
    observation_space: Value
    action_space: Value
    policy_arguments: Arguments | None = None
    """With a policy class of the project: what it gives to the library's constructor."""
    reward_hook: Hook | None = None
    """With HER: what the env's `compute_reward` does with a batch."""

    @property
    def subject(self) -> Value | None:
        return self.model


@dataclass(eq=False)
class Load(Event):
    model: Model


@dataclass(eq=False)
class PolicyLoad(Event):
    symbol: Symbol
    path: Entry


@dataclass(eq=False)
class Meeting(Event):
    """A model that exists, or is being loaded, gets an env or an observation."""

    model: Model
    how: Literal["load", "set_env", "evaluate", "predict"]
    env: Value | None
    observation_space: Value
    action_space: Value
    """The env's, as they are then."""
    given: Value | None = None
    """For `predict`: the observation."""
    asker: Callback | None = None

    @property
    def subject(self) -> Value | None:
        return self.model


@dataclass(eq=False)
class ModelUse(Event):
    """A model is put to work on `env`, which is None if that is not known."""

    model: Model
    env: Value | None
    normalization: Normalization | None
    """Of `env`."""
    trained_under: Normalization | None
    """What the model last learned under, in this program."""
    has_learned: bool | None
    arguments: Arguments

    @property
    def subject(self) -> Value | None:
        return self.model


@dataclass(eq=False)
class Learn(ModelUse):
    callbacks: Sequence[Value]
    nested: Sequence[Value] = ()
    """The callbacks that those call in their turn."""


@dataclass(eq=False)
class Evaluate(ModelUse):
    """By `evaluate_policy`, or by an evaluation callback during `learning`."""

    symbol: Symbol
    learning: Learn | None = None
    callback: Callback | None = None


@dataclass(eq=False)
class Predict(ModelUse):
    prediction: Prediction
    newer: Sequence[Turn]
    """The calls of `step` or `reset` that may have outdated the observation."""
    crosses_episodes: bool
    """The state that it is given may belong to an episode that has ended."""


@dataclass(eq=False)
class Save(ModelUse):
    path: str


@dataclass(eq=False)
class LocalsRead(Event):
    """`self.locals[key]` in a callback of `model`."""

    model: Value
    key: str
    must_exist: bool
    """False for `get`."""

    @property
    def subject(self) -> Value | None:
        return self.model
