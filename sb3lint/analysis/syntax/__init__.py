"""Facts about source text that need no values, computed once for each document."""

from sb3lint.analysis.syntax.blocks import (
    always_returns_false_at,
    cost,
    is_stub,
    leaves_loop,
    returns,
    returns_in,
    statements,
    unpacks_into,
)
from sb3lint.analysis.syntax.classes import (
    CALLBACK_SET_UP,
    CONSTRUCTORS,
    ClassOutline,
    outline,
    returns_by_setting,
)
from sb3lint.analysis.syntax.memory import remembered
from sb3lint.analysis.syntax.nodes import (
    ancestors,
    call_of,
    callee,
    dotted,
    enclosing,
    is_discarded,
    keywords,
    leaves,
    nodes_of,
    parameters,
    receiver,
    tuple_size,
)
from sb3lint.analysis.syntax.variables import Names, declared, driven, mentions, names

__all__ = [
    "CALLBACK_SET_UP",
    "CONSTRUCTORS",
    "ClassOutline",
    "Names",
    "always_returns_false_at",
    "ancestors",
    "call_of",
    "callee",
    "cost",
    "declared",
    "dotted",
    "driven",
    "enclosing",
    "is_discarded",
    "is_stub",
    "keywords",
    "leaves",
    "leaves_loop",
    "mentions",
    "names",
    "nodes_of",
    "outline",
    "parameters",
    "receiver",
    "remembered",
    "returns",
    "returns_by_setting",
    "returns_in",
    "statements",
    "tuple_size",
    "unpacks_into",
]
