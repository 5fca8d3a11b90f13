"""All that the interpreter asks of a library, and all that it tells one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from sb3lint.analysis.domain.code import Arguments, Instance
from sb3lint.analysis.domain.core import Const
from sb3lint.analysis.domain.events import Event
from sb3lint.analysis.domain.program import (
    Class,
    Condition,
    External,
    Function,
    Guards,
    Site,
    Value,
)
from sb3lint.knowledge.schema import Symbol


class Library:
    """A library overrides what concerns it. None leaves a question to the next, then to Python."""

    packages: frozenset[str] = frozenset()
    """Top-level names that mean the library, even if the project has a folder of that name."""
    fixed_attributes: frozenset[str] = frozenset()
    """Attributes that the library reads once an object is made, whatever assigns them later."""

    def external(self, name: str, site: Site, origin: Site) -> Value | None:
        """A dotted name outside the project. `origin` is its import."""

    def starred(self, module: External, name: str) -> Value | None:
        """A name that `from module import *` may bind."""

    def unbound(self, name: str, site: Site) -> Value | None:
        """A name that nothing binds."""

    def outer_variable(self, value: Value, site: Site) -> Value | None:
        """What a function that is run without a caller finds in place of an older `value`."""

    def parameters(self, function: Function) -> Arguments | None:
        """What the library gives to a function that only it calls."""

    def switch(self, name: str, value: Const, site: Site) -> Value | None:
        """What a constant of the checked file holds, if people flip it by hand."""

    def attribute(self, owner: Value, name: str, site: Site) -> Value | None:
        """`owner.name`."""

    def item(self, owner: Value, key: Value, site: Site) -> Value | None:
        """`owner[key]`, for anything but Python's own containers."""

    def element(self, value: Value, site: Site) -> Value | None:
        """What iterating over it gives."""

    def unpack(self, value: Value, count: int, starred: bool, site: Site) -> Sequence[Value] | None:
        """Its parts, for `count` targets."""

    def call(self, callee: Value, arguments: Arguments, site: Site) -> Value | None:
        """The result of any call."""

    def unary(self, operator: str, value: Value, site: Site) -> Value | None:
        """Operators go by the names of LibCST's classes."""

    def binary(self, operator: str, left: Value, right: Value, site: Site) -> Value | None:
        """Arithmetic and the bitwise operators."""

    def compare(self, operator: str, left: Value, right: Value, site: Site) -> Value | None:
        """`Equal`, `Is`, `LessThan`, `GreaterThan` or `In`; the others are their negations."""

    def as_number(self, value: Value, site: Site) -> Value | None:
        """`int(value)` or `float(value)`."""

    def reduced(self, items: Sequence[Value]) -> Value | None:
        """`any`, `all`, `sum` and the like."""

    def length(self, value: Value, site: Site) -> Value | None:
        """`len(value)`."""

    def is_instance(self, value: Value, cls: External) -> bool | None:
        """`isinstance(value, cls)`."""

    def is_foreign_to(self, value: Value, cls: External) -> bool | None:
        """True if the value cannot be of this class, which no table describes."""

    def has_attribute(self, value: Value, name: str) -> bool | None:
        """`hasattr(value, name)`."""

    def is_callable(self, value: Value) -> bool | None:
        """`callable(value)`."""

    def differs_by_version(self, value: Value) -> bool | None:
        """Whether asking for its attributes is a way to find out a library's version."""

    def defies_annotations(self, value: Value) -> bool | None:
        """Whether people pass it to functions that are annotated for something else."""

    def instance_type(self, cls: Class) -> type[Instance] | None:
        """What the instances of a project's class are."""

    def annotated(self, symbol: Symbol, site: Site) -> Instance | None:
        """The object that an annotation with a library's class promises."""

    def common_class(self, classes: Sequence[Value]) -> Value | None:
        """One class to stand for those in a table."""

    def common_instance(self, instances: Sequence[Value], site: Site) -> Value | None:
        """One object to stand for those that a union of annotations promises."""

    def on_create(self, instance: Instance) -> None:
        """An object of a project's class exists, and its `__init__` has yet to run."""

    def on_complete(self, instance: Instance) -> None:
        """Its `__init__` has run."""

    def on_read(self, value: Value, site: Site) -> None:
        """A tracked value is read from a variable or an attribute."""

    def on_store(self, value: Value, site: Site) -> None:
        """A tracked value is given to a variable."""

    def on_write(self, owner: Instance, name: str, value: Value, site: Site) -> None:
        """`owner.name = value` is about to happen."""

    def on_store_item(self, owner: Value, key: Value, value: Value, site: Site) -> None:
        """`owner[key] = value`, or a write to an attribute of a library's plain value."""

    def on_unpack(self, value: Value, count: int, site: Site) -> None:
        """In a thorough run: something whose parts are not known is unpacked into `count` names."""

    def on_event(self, event: Event) -> None:
        """It has just been recorded."""

    def on_assume(self, guards: Guards) -> None:
        """These hold from here on."""

    def on_test(self, conditions: Sequence[Condition], site: Site) -> None:
        """The path has gone one way on a test of these conditions."""

    def on_escape(self, instance: Instance, site: Site) -> None:
        """A tracked object is handed to code that is not followed."""


class Libraries(Library):
    """Several as one: each question goes to those that override it, until one answers."""

    def __init__(self, members: Sequence[Library]) -> None:
        for name, default in vars(Library).items():
            if name.startswith("_"):
                continue
            own = [getattr(each, name) for each in members if getattr(type(each), name) != default]
            setattr(self, name, _first_answer(own) if callable(default) else default.union(*own))


def _first_answer(methods: Sequence[Callable[..., Any]]) -> Callable[..., Any]:
    def ask(*arguments: Any) -> Any:
        for method in methods:
            if (answer := method(*arguments)) is not None:
                return answer
        return None

    return methods[0] if len(methods) == 1 else ask
