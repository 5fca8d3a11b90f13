"""Building a small set of alternatives out of many."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from sb3lint.analysis.domain.core import (
    EITHER,
    Array,
    Choice,
    Const,
    Items,
    Recipe,
    Unknown,
    are_unknown,
    number,
    options,
)
from sb3lint.analysis.domain.program import NO_GUARDS, Condition, Guards, Value

MAX_OPTIONS = 12
_MAX_KEPT = MAX_OPTIONS - 4
"""That leaves room for a blurred option of each kind."""

Option = tuple[Value, Guards]


def contradict(one: Guards, other: Guards) -> bool:
    if len(one) > len(other):
        one, other = other, one
    for condition, outcome in one:
        if (condition, outcome) in other:
            continue
        if type(outcome) is bool:
            if (condition, not outcome) in other:
                return True
        elif any(each is condition for each, _ in other):
            return True
    return False


def all_contradict(cases: Iterable[Guards], guards: Guards) -> bool:
    for case in cases:
        if not contradict(case, guards):
            return False
    return True


def _compatible(own: Guards, added: Guards) -> bool:
    for condition, outcome in added:
        if condition.cases and all_contradict(condition.cases[outcome], own):
            return False
    return not contradict(own, added)


def choose(candidates: Iterable[Option]) -> Value:
    """The value that is each candidate under its guards."""
    groups: dict[object, tuple[Value, list[Guards]]] = {}
    for candidate, guards in candidates:
        if isinstance(candidate, Choice):
            flat = [(v, own | guards) for v, own in candidate.options if _compatible(own, guards)]
        else:
            flat = [(candidate, guards)]
        for value, combined in flat:
            identity = value.kind if isinstance(value, Const) else value
            if not (group := groups.get(identity)):
                groups[identity] = (value, [combined])
            elif len(group[1]) <= MAX_OPTIONS:
                add_way(group[1], combined)
            else:  # of so many, only what they have in common is kept
                group[1].append(combined)
    found = [(value, guards) for value, ways in groups.values() for guards in ways]
    if len(groups) == 1:
        return found[0][0]
    values, conditions = zip(*found, strict=True)
    if are_unknown(values):
        return either(values, conditions)
    if len(found) > MAX_OPTIONS:
        found = _shortened(found)
    return Choice(tuple(found)) if len(found) > 1 else found[0][0]


def add_way(ways: list[Guards], new: Guards) -> None:
    """Add a way to a disjunction, keeping it short."""
    for old in ways:
        if old <= new:
            return
        if new <= old or (len(old) == len(new) and _are_complementary(old, new)):
            ways.remove(old)
            add_way(ways, old & new)
            return
    ways.append(new)


def _are_complementary(one: Guards, other: Guards) -> bool:
    """Of two that are equally long: they differ only in how one test came out."""
    if len(own := one - other) != 1:
        return False
    ((condition, outcome),) = own
    return type(outcome) is bool and (condition, not outcome) in other - one


def either(values: tuple[Value, ...], guards: tuple[Guards, ...]) -> Unknown:
    """One unknown value for all of these."""
    merged = _any_unknown(values)
    merged.recipe = Recipe(EITHER, values, guards=guards)
    return merged


def coarsened(value: Value) -> Value:
    """Numbers to choose from as one unknown number, and lists of one length as one list."""
    if not isinstance(value, Choice):
        return value
    values = options(value)
    if all(isinstance(each, Unknown) or number(each) is not None for each in values):
        return either(*zip(*value.options, strict=True))
    lists = [each for each in values if isinstance(each, Items) and each.form == "list"]
    if len(lists) < len(values) or len({each.count for each in lists}) > 1:
        return value
    first = lists[0]
    if all(each.exact for each in lists):
        guards = [each for _, each in value.options]
        columns = zip(*(each.items for each in lists), strict=True)
        items = tuple(
            c[0] if len(set(c)) == 1 else coarsened(choose(zip(c, guards, strict=True)))
            for c in columns
        )
        return Items("list", items, first.length, first.origin)
    samples = tuple(dict.fromkeys(item for each in lists for item in each.items))
    return Items("list", samples, None, first.origin).counting(first.count)


def _any_unknown(values: Sequence[Value]) -> Unknown:
    unknowns = [value for value in values if isinstance(value, Unknown)]
    if not unknowns:
        return Unknown("has too many possible values")
    first = unknowns[0]
    all_arrays = first.is_array and all(isinstance(value, Array) for value in values)
    merged = (Array if all_arrays else Unknown)(first.why, first.origin)
    for each in unknowns:
        if each.about:
            merged.about |= each.about
    return merged


def _shortened(found: Sequence[Option]) -> list[Option]:
    """Merge the options that are alike; of too many still, blur the last ones by their kind.

    Which conditions chose a merged option is then in doubt.
    """
    groups: dict[object, list[Option]] = {}
    for option in found:
        likeness = option[0].likeness
        if likeness not in groups and len(groups) >= _MAX_KEPT:
            likeness = None
        if likeness is None and option[0].blurred() is not None:
            likeness = (None, option[0].kind)
        groups.setdefault(likeness, []).append(option)
    selector = selector_of(guards for _, guards in found)
    return [
        (
            _merged([value for value, _ in group]),
            frozenset.intersection(*(guards for _, guards in group)) | {(selector, index)},
        )
        for index, group in enumerate(groups.values())
    ]


def selector_of(ways: Iterable[Guards]) -> Condition:
    """It says which of these ways was taken, and so depends on all that they test."""
    conditions = {condition for condition, _ in NO_GUARDS.union(*ways)}
    return Condition(frozenset().union(*[each.subjects for each in conditions]))


def _merged(values: Sequence[Value]) -> Value:
    first = values[0]
    likenesses = {value.likeness for value in values}
    if all(value is first for value in values):
        return first
    if len(likenesses) > 1 or None in likenesses:
        blurred = _blur(values)
        blurred.is_overflow = any(value.tracked or value.is_overflow for value in values)
        return blurred
    return first.simplified()


def _blur(values: Sequence[Value]) -> Value:
    first = values[0]
    return first if all(v is first for v in values) else first.blurred() or _any_unknown(values)


def any_of(values: Sequence[Value], subjects: frozenset[Value] = frozenset()) -> Value:
    """One of these values; which one depends on `subjects`, in a way that is not known."""
    if not values:
        return Unknown("comes from an empty container")
    selector = Condition(subjects)
    return choose((value, frozenset({(selector, index)})) for index, value in enumerate(values))


def transform(value: Value, change: Callable[[Value], Value]) -> Value:
    """Apply `change`, which must leave the state alone, to everything that `value` may be."""
    if isinstance(value, Choice):
        return choose([(change(option), guards) for option, guards in value.options])
    return change(value)


def transform_both(left: Value, right: Value, change: Callable[[Value, Value], Value]) -> Value:
    """`transform`, for every pair."""
    if type(left) is not Choice and type(right) is not Choice:
        return change(left, right)
    return transform(left, lambda one: transform(right, partial(change, one)))


def agreed(values: Sequence[Value], why: str) -> Value:
    """One value to stand for all of these, if they are of one kind."""
    found = [option for value in values for option in options(value)]
    classes = {getattr(value, "cls", None) for value in found if not value.tracked}
    if len({value.kind for value in found}) == 1 and len(classes) <= 1:
        return found[0] if found[0].blurred() is None else _blur(found)
    return Unknown(why)


def guarded(value: Value | None) -> Iterable[tuple[Value, Guards]]:
    """Everything that `value` may be, each with its guards."""
    return value.options if isinstance(value, Choice) else [(value, NO_GUARDS)] if value else []
