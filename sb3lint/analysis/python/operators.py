"""Arithmetic and comparisons."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import libcst as cst

from sb3lint.analysis.domain.choices import transform, transform_both
from sb3lint.analysis.domain.code import Instance
from sb3lint.analysis.domain.core import (
    FALSE,
    HOLE,
    PLATFORM,
    TRUE,
    Array,
    Bundle,
    Choice,
    Const,
    Count,
    Entries,
    Formula,
    Items,
    Measure,
    Mutable,
    Text,
    Unknown,
    integer,
    is_none,
    is_text,
    number,
    pattern,
    string,
    truth_value,
)
from sb3lint.analysis.domain.program import Class, External, Site, Value
from sb3lint.analysis.domain.sizes import differ, is_at_least
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import conditions, containers, recipes

_Operation = Callable[[Any, Any], Any]

_ARITHMETIC: dict[str, _Operation] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": operator.truediv,
    "FloorDivide": operator.floordiv,
    "Modulo": operator.mod,
    "Power": lambda base, exponent: base**exponent if abs(exponent) <= 64 else None,
}
_COMPARISONS: dict[str, _Operation] = {
    "Equal": operator.eq,
    "Is": operator.eq,
    "LessThan": operator.lt,
    "GreaterThan": operator.gt,
    "In": lambda item, container: item in container,
}
_NEGATIONS = {
    "NotEqual": "Equal",
    "IsNot": "Is",
    "GreaterThanEqual": "LessThan",
    "LessThanEqual": "GreaterThan",
    "NotIn": "In",
}
_MIRRORED = {"LessThan": "GreaterThan", "GreaterThan": "LessThan", "Equal": "Equal", "Is": "Is"}
_LARGEST_NUMBER = 1e18
_LONGEST_TEXT = 1000
_MAX_EXACT_ITEMS = 16


def text(joined: str, site: Site) -> Value:
    if len(joined) > _LONGEST_TEXT:
        return Text(HOLE, site)
    return Text(joined, site) if HOLE in joined else Const(joined, site)


def joined(m: Machine, separator: str, pieces: Sequence[Value], site: Site) -> Value:
    """Where settings are applied, a piece with a few values gives a text for each."""
    varied = [each for each in pieces if isinstance(each, Choice)]

    def with_one(option: Value) -> Value:
        chosen = (option if each in varied else each for each in pieces)
        return text(separator.join(map(pattern, chosen)), site)

    is_spelt_out = m.configuration.is_applied and len(set(varied)) == 1
    return transform(varied[0], with_one) if is_spelt_out else with_one(Unknown())


def binary(m: Machine, name: str, left: Value, right: Value, site: Site) -> Value:
    """`left <name> right`, where `name` is that of the LibCST operator class."""
    left, right = m.content(left), m.content(right)
    if isinstance(left, Choice):
        other = right if right.tracked or not isinstance(right, Choice) else Unknown()
        return transform(left, lambda option: binary(m, name, option, other, site))
    if isinstance(right, Choice):
        return transform(right, lambda option: binary(m, name, left, option, site))
    result = _binary(m, name, left, right, site)
    is_new = isinstance(result, Unknown) and result.recipe is None
    return recipes.note(m, result, name, site, left, right) if is_new else result


def _binary(m: Machine, name: str, left: Value, right: Value, site: Site) -> Value:
    if (known := m.libraries.binary(name, left, right, site)) is not None:
        return known
    if number(left) is not None and number(right) is not None:
        folded = _fold(name, number(left), number(right), site)
        folded.doubts = left.doubts | right.doubts
        return folded
    if isinstance(left, (Items, Entries)) or isinstance(right, Items):
        return _containers(name, left, right, site)
    if is_text(left) or is_text(right):
        separator = {"Add": "", "Divide": "/"}.get(name)
        if separator is None:
            return Text(HOLE, site)
        return text(pattern(left) + separator + pattern(right), site)
    if isinstance(left, Count) and name in ("Add", "Subtract") and number(right) is not None:
        return Count(_ARITHMETIC[name](left.at_least, number(right)))
    for side, other in ((left, right), (right, left)):
        # A tuple can be repeated and concatenated, and NumPy takes one as an operand.
        harmless = name in ("Add", "Multiply") and not isinstance(other, Array)
        scalar = isinstance(other, Const) and (name == "Add" or integer(other) is None)
        if scalar or not (harmless and isinstance(side, Bundle)):
            m.use(side, "array", site)
    is_array = left.is_array or right.is_array
    result = Array() if is_array else conditions.computed_from((left, right))
    if name == "Add" and type(result) is Unknown and integer(right) == 1:
        counter = Count(-math.inf)
        counter.subjects, counter.about = result.subjects, result.about
        return counter
    for side in (left, right):
        if isinstance(side, Formula):
            result.about |= {side}
    return result


def _fold(name: str, left: Any, right: Any, site: Site) -> Value:
    with suppress(ArithmeticError, KeyError):
        result = _ARITHMETIC[name](left, right)
        if type(result) in (int, float) and not _LARGEST_NUMBER < abs(result) < float("inf"):
            return Const(result, site)
    return Unknown()


def _containers(name: str, left: Value, right: Value, site: Site) -> Value:
    if isinstance(left, Entries):
        if name != "BitOr" or not isinstance(right, Entries):
            return Unknown()
        return Mutable(Entries({**left.entries, **right.entries}, left.open or right.open, site))
    items, other = (left, right) if isinstance(left, Items) else (right, left)
    assert isinstance(items, Items)
    if containers.is_deque(items):
        return Unknown()
    if name == "Multiply" and not (other.is_array or isinstance(other, Items)):
        times = integer(other)
        length = None if times is None or items.length is None else items.length * max(times, 0)
        exact = items.exact and length is not None and 0 < length <= _MAX_EXACT_ITEMS
        samples = items.items * (times if exact and times else 1) if length != 0 else ()
        result = Items(items.form, samples, length, site)
        if items.count is not None and (times is None or times >= 0):
            result.counting(items.count * recipes.size_of(other))
    elif name == "Add" and isinstance(other, Items):
        known = items.length is not None and other.length is not None
        length = (items.length or 0) + (other.length or 0) if known else None
        result = Items(
            items.form, (items.items + other.items)[: _MAX_EXACT_ITEMS * 4], length, site
        ).counting(recipes.sum_of(items.count, other.count))
    elif name == "Add" and items is left and items.form == "tuple":
        result = Items("tuple", items.items, None, site)
    else:
        return Unknown()
    return Mutable(result) if result.form == "list" else result


def unary(m: Machine, node: cst.UnaryOperation) -> Value:
    value = m.evaluate(node.expression)
    if type(node.operator) is cst.Not:
        return conditions.as_boolean(m, value, m.site(node.expression), negated=True)

    name, site = type(node.operator).__name__, m.site(node)

    def apply(option: Value) -> Value:
        if (known := m.libraries.unary(name, option, site)) is not None:
            return known
        if name != "BitInvert" and (amount := number(option)) is not None:
            return Const(-amount if name == "Minus" else amount, site)
        return conditions.computed_from([option])

    result = transform(value, apply)
    return recipes.note(m, result, name, site, value) if result is not value else result


def comparison(m: Machine, node: cst.Comparison) -> Value:
    first, *more = node.comparisons
    left, right = m.evaluate(node.left), m.evaluate(first.comparator)
    if more:
        return conditions.computed_from([left, right, *(m.evaluate(c.comparator) for c in more)])
    name = type(first.operator).__name__
    if name in ("In", "NotIn") and _is_own_attribute(m, left, first.comparator):
        return truth_value(name == "In")
    return compare(m, name, left, right, m.site(node))


def _is_own_attribute(m: Machine, key: Value, container: cst.BaseExpression) -> bool:
    """As in `"name" in self.__dict__`, after it has been assigned."""
    match container:
        case cst.Attribute(value=cst.Name() as variable, attr=cst.Name(value="__dict__")):
            owner = m.evaluate(variable)
            return isinstance(owner, Instance) and string(key) in owner.slots
    return False


def compare(m: Machine, name: str, left: Value, right: Value, site: Site) -> Value:
    left, right = m.content(left), m.content(right)
    positive = _NEGATIONS.get(name, name)
    result = transform_both(left, right, lambda one, other: _compare(m, positive, one, other, site))
    is_computed = m.thorough and (getattr(left, "recipe", None) or getattr(right, "recipe", None))
    if is_computed and type(result) is Unknown and positive not in ("In", "Is"):
        # NumPy answers with an array of flags, or with a flag of its own type.
        answer = result if name == positive else conditions.computed_from([result])
        return recipes.note(m, answer, recipes.COMPARISON, site, left, right)
    if name == positive or (result.tracked and not isinstance(result, Formula | Choice)):
        return result
    return conditions.as_boolean(m, result, site, negated=True)


def _compare(m: Machine, name: str, left: Value, right: Value, site: Site) -> Value:
    if name != "In" and isinstance(left, Const) and not isinstance(right, Const):
        name, left, right = _MIRRORED[name], right, left
    if (known := m.libraries.compare(name, left, right, site)) is not None:
        return known
    if name == "In":
        return _contains(m, left, right, site)
    if left is m.module_name and string(right) == "__main__":
        return m.is_main
    if number(right) is not None:
        m.use(left, "number", site)
    answer = _decide(name, left, right)
    return undecided(name, left, right) if answer is None else truth_value(answer)


def _decide(name: str, left: Value, right: Value) -> bool | None:
    if (isinstance(left, Const) and left.doubts) or (isinstance(right, Const) and right.doubts):
        return None
    if isinstance(left, Const) and isinstance(right, Const):
        with suppress(TypeError):
            return bool(_COMPARISONS[name](left.value, right.value))
        return None
    if Measure in (type(left), type(right)) and all(map(_may_be_whole, (left, right))):
        return _decide_sizes(name, left, right)
    if isinstance(left, Count) and (bound := number(right)) is not None:
        if left.at_least > bound:
            return name == "GreaterThan"
        return False if name == "LessThan" and left.at_least == bound else None
    if name not in ("Is", "Equal"):
        return None
    if is_none(right):
        vague = isinstance(left, External) and left.symbol is None
        return None if vague or type(left) is Unknown else False
    if all(map(_is_definite_class, (left, right))):
        return left.kind == right.kind
    if name == "Is" and isinstance(left, Instance) and left is right:
        return True
    return None


def _may_be_whole(value: Value) -> bool:
    return isinstance(value, Unknown) or integer(value) is not None


def _decide_sizes(name: str, left: Value, right: Value) -> bool | None:
    one, other = recipes.size_of(left), recipes.size_of(right)
    if name in ("Equal", "Is"):
        return True if one == other else False if differ(one, other) else None
    low, high = (one, other) if name == "LessThan" else (other, one)
    return True if is_at_least(high, low + 1) else False if is_at_least(low, high) else None


def _is_definite_class(value: Value) -> bool:
    if isinstance(value, External):
        return not value.is_stand_in and (
            value.symbol is not None or value.name.startswith("builtins.")
        )
    return isinstance(value, Class)


def _contains(m: Machine, item: Value, container: Value, site: Site) -> Value:
    if item is m.module_name:
        return m.is_main
    if isinstance(container, Entries):
        m.use(item, "key", site)
        if isinstance(item, Const) and (item.value in container.entries or not container.open):
            return truth_value(item.value in container.entries)
    elif isinstance(container, Items) and container.exact:
        answers = [_decide("Equal", item, each) for each in container.items]
        if True in answers or None not in answers:
            return TRUE if True in answers else FALSE
    elif isinstance(container, Const) and (answer := _decide("In", item, container)) is not None:
        return truth_value(answer)
    if isinstance(item, Const):
        return undecided("Has", container, item)
    return undecided("In", item, container)


def undecided(name: str, left: Value, right: Value) -> Unknown:
    """The same question about the same value gets the same unknown answer."""
    key = (name, _identity(right))
    if isinstance(left, Unknown) and name in ("Equal", "Is", "In"):
        compared = right.items if isinstance(right, Items) else (right,)
        left.compared_with += tuple([each.value for each in compared if isinstance(each, Const)])
    if isinstance(left, Unknown) and key in left.parts:
        return left.parts[key]
    inside = left.items if isinstance(left, Items) else ()
    result = conditions.computed_from((left, right, *inside))
    if (
        result.about
        and name in ("LessThan", "GreaterThan")
        and not getattr(left, "tells_kind", False)
    ):
        # A score that was computed from an object says nothing about what kind of object it is.
        result.about = frozenset(s for s in result.about if not isinstance(s, Instance))
    if name == "Has" and isinstance(left, Unknown):
        result.subjects = frozenset({left.part(_identity(right))})
    for side, other in ((left, right), (right, left)):
        if isinstance(side, (Formula, Instance)):
            result.about |= {side}
        if isinstance(side, Count):
            result.condition.limit = number(other)
    if isinstance(left, Unknown) and left is not PLATFORM:
        left.parts[key] = result
    return result


def _identity(value: Value) -> Any:
    if isinstance(value, Items) and value.exact:
        return tuple(map(_identity, value.items))
    return value.kind if isinstance(value, (Const, External)) else value
