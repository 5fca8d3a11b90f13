"""The events that the meaning of Python gives rise to. `analysis/events.py` adds the libraries'."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sb3lint.analysis.domain.code import Instance
from sb3lint.analysis.domain.core import Exposure
from sb3lint.analysis.domain.program import Function, Site, Value

Purpose = Literal[
    "array",
    "predict",
    "action",
    "number",
    "truth",
    "key",
    "mapping",
    "part",
    "type",
    "shown",
    "other",
]


@dataclass(eq=False)
class Event:
    site: Site
    exposure: Exposure = field(default=Exposure(), init=False)
    last_test: int = field(default=0, init=False)
    """These two are as the store had them."""

    @property
    def subject(self) -> Value | None:
        """The value whose doubts it shares."""
        return None


@dataclass(eq=False)
class Unpack(Event):
    """A tracked value is unpacked. The site is the target."""

    value: Value
    count: int
    starred: bool
    parts: Sequence[Value]

    @property
    def subject(self) -> Value | None:
        return self.value


@dataclass(eq=False)
class Use(Event):
    """A tracked value is used for a purpose."""

    value: Value
    purpose: Purpose
    key: Value | None = None

    @property
    def subject(self) -> Value | None:
        return self.value


@dataclass(eq=False)
class Escape(Event):
    """An env, a model or a callback is handed to code that the analysis does not follow."""

    value: Instance


@dataclass(eq=False)
class Construct(Event):
    """An instance of a project class is complete."""

    instance: Instance

    @property
    def subject(self) -> Value | None:
        return self.instance.cls


class Draw(NamedTuple):
    """A random number is drawn."""

    site: Site
    module: str | None
    """The one whose global generator it comes from. None for a generator object."""


@dataclass(eq=False)
class Hook(Event):
    """A method that the library calls has been run: an env's `reset`, a callback's `_on_step`."""

    instance: Instance | None
    function: Function
    returns: Sequence[tuple[Site, Value]]
    """Falling off the end counts as returning None, at the function's own node."""
    draws: Sequence[Draw] = ()
    """Those that it makes, or what it calls."""
    writes: Mapping[str, Value] = field(default_factory=dict)
    """What it assigns to the object's attributes."""

    @property
    def subject(self) -> Value | None:
        return self.instance.cls if self.instance else None
