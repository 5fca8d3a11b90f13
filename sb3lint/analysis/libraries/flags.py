"""Operators on the done flags of a step."""

from __future__ import annotations

from collections.abc import Sequence

from sb3lint.analysis.python import conditions, operators
from sb3lint.analysis.values import OUTCOMES, Const, Flags, Unknown, Value


def inverted(flags: Flags) -> Flags:
    return Flags(flags.turn, frozenset(OUTCOMES) - flags.true_when, flags.batched)


def binary(operator: str, left: Value, right: Value) -> Value | None:
    flags, other = (left, right) if isinstance(left, Flags) else (right, left)
    if not isinstance(flags, Flags) or operator not in ("BitOr", "BitAnd", "Add"):
        return None
    either = operator != "BitAnd"
    both = flags.combined(other, either=either)
    if both or operator == "Add":
        return both
    if isinstance(other, Const) and bool(other.value) != either:
        return flags
    result = Unknown("mixes done flags with other values")
    result.about = frozenset({flags})
    return result


def compare(operator: str, left: Value, right: Value) -> Value | None:
    if operator == "In":
        is_asked = isinstance(left, Const) and left.value
        return right.as_boolean() if isinstance(right, Flags) and is_asked else None
    if not (isinstance(left, Flags) and isinstance(right, Const) and right.value in (True, False)):
        return None
    if operator == "LessThan" or (operator == "GreaterThan" and right.value):
        return operators.undecided(operator, left, right)
    result = left if right.value or operator == "GreaterThan" else inverted(left)
    return Flags(left.turn, result.true_when, left.batched and operator != "Is")


def reduced(items: Sequence[Value]) -> Value | None:
    flags = [each for each in items if isinstance(each, Flags)]
    if not flags:
        return None
    if len(flags) == len(items) and all(each.true_when == flags[0].true_when for each in flags):
        return flags[0].as_boolean()
    result = conditions.computed_from(items)
    result.about |= set(flags)
    return result
