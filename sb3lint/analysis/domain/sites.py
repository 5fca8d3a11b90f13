"""Where the analysis stands: a node, and the calls, loops and `try` blocks around it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import libcst as cst

from sb3lint.analysis.domain.sizes import Dim
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts
from sb3lint.sources.document import Document

if TYPE_CHECKING:
    from sb3lint.analysis.domain.code import Function, Module, Scope
    from sb3lint.analysis.domain.core import Condition, Value
    from sb3lint.analysis.domain.store import Mark, Path


@dataclass(eq=False, slots=True)
class Frame:
    """One run of a module or a function."""

    module: Module
    mark: Mark
    function: Function | None = None
    caller: Site | None = None
    receiver: Value | None = None
    depth: int = 0
    exits: list[Path] = field(default_factory=list)
    returns: list[tuple[Site, Value]] = field(default_factory=list)
    yielded: list[Value] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Loop:
    """One run of a loop statement, over all of its passes."""

    node: cst.CSTNode
    frame: Frame
    mark: Mark
    length: float | None = math.inf
    """The passes that its header allows; None if that is not known."""
    count: Dim | None = None
    """The same, in terms of other numbers."""
    runs: int = 2
    """About how often its body is followed."""
    yields: bool = False
    stuck: bool = False
    """Its condition is a local flag that nothing in it ever changes."""
    cuts: list[Condition] = field(default_factory=list)
    """The conditions under which it is left, or an env in it is reset."""
    breaks: list[Path] = field(default_factory=list)

    @property
    def counted(self) -> float:
        """The most passes that its header and its counters allow, as far as they are known."""
        limits = [cut.limit for cut in self.cuts if cut.limit is not None]
        return min([math.inf if self.length is None else self.length, *limits])

    @property
    def is_left_on_done(self) -> bool:
        return any(cut.turn for cut in self.cuts)

    @property
    def has_opaque_end(self) -> bool:
        return self.length is None or any(c.limit is None and c.turn is None for c in self.cuts)


@dataclass(eq=False, slots=True)
class Pass:
    loop: Loop
    number: int
    mark: Mark
    controls: int
    """How many of the context's controls were there before it began."""
    continues: list[Path] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Handler:
    """An `except` clause that offers a way round the errors that it names."""

    errors: frozenset[str]
    mark: Mark
    raised: list[Path] = field(default_factory=list)

    def catches(self, error: str) -> bool:
        return error in self.errors or "Exception" in self.errors


class Context(NamedTuple):
    frame: Frame
    scope: Scope
    passes: tuple[Pass, ...] = ()
    handlers: tuple[Handler, ...] = ()
    controls: tuple[Condition, ...] = ()
    speculative: bool = False
    """It runs only to learn a value, or for another version: nothing is reported here."""
    doubts: Doubts = NO_DOUBTS
    """What it takes on trust that this code runs at all."""

    @property
    def is_unproved(self) -> bool:
        return self.speculative or Doubt.FALLBACK in self.doubts

    def doubting(self, doubt: Doubt) -> Context:
        return self._replace(doubts=self.doubts | {doubt})


class Site:
    __slots__ = ("context", "node")

    def __init__(self, node: cst.CSTNode, context: Context) -> None:
        self.node = node
        self.context = context

    @property
    def frame(self) -> Frame:
        return self.context.frame

    @property
    def document(self) -> Document:
        return self.context.frame.module.source

    @property
    def loop(self) -> Loop | None:
        """The innermost loop around it, in this function or a caller."""
        passes = self.context.passes
        return passes[-1].loop if passes else None

    def within(self, loop: Loop | None) -> bool:
        return loop is None or any(each.loop is loop for each in self.context.passes)

    def catches(self, error: str) -> bool:
        return any(handler.catches(error) for handler in self.context.handlers)

    def at(self, node: cst.CSTNode) -> Site:
        return Site(node, self.context)

    def stack(self) -> Iterator[Site]:
        """This site, then the calls that led to it."""
        site: Site | None = self
        while site is not None:
            yield site
            site = site.frame.caller
