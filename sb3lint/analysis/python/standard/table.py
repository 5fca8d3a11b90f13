"""The table from a function's dotted name to what it does to values."""

from __future__ import annotations

from collections.abc import Callable

from sb3lint.analysis.domain.code import Arguments
from sb3lint.analysis.domain.core import Unknown
from sb3lint.analysis.domain.program import Site, Value
from sb3lint.analysis.machine import Machine

Behaviour = Callable[[Machine, Arguments, Site], Value]
FUNCTIONS: dict[str, Behaviour] = {}


def models(*names: str) -> Callable[[Behaviour], Behaviour]:
    def register(model: Behaviour) -> Behaviour:
        FUNCTIONS.update((name if "." in name else f"builtins.{name}", model) for name in names)
        return model

    return register


def first(arguments: Arguments) -> Value:
    return arguments.first() or Unknown()
