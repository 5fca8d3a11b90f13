"""What a value of a trial may be, and what sort of test chooses between its forms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sb3lint.analysis.domain.core import EITHER, Measure
from sb3lint.analysis.values import (
    NO_GUARDS,
    Choice,
    Condition,
    Entries,
    Guards,
    Instance,
    Items,
    Mutable,
    Unknown,
    Value,
)

Variant = tuple[Value, Guards]

_MAX_VARIANTS = 24
_MAX_DEPTH = 8
_MAX_ANCESTORS = 300
_PASSING_ON = frozenset({"array", "asarray", "astype", "clip", "copy", "flatten", "nan_to_num"})
_MEASURES = ("dtype", "len", "ndim", "shape", "size")
_TYPE_TESTS = frozenset({"hasattr", "isinstance", "isscalar", "type", *_MEASURES})


def variants(value: Value, guards: Guards = NO_GUARDS) -> list[Variant]:
    """The forms that branches give it, each with the conditions under which it has that one."""
    found = list(_variants(value, guards, 0))
    return found if len(found) <= _MAX_VARIANTS else [(value, guards)]


def _variants(value: Value, guards: Guards, depth: int) -> Iterator[Variant]:
    recipe = value.recipe if isinstance(value, Unknown) and depth < _MAX_DEPTH else None
    if isinstance(value, Choice):
        for option, own in value.options:
            yield from _variants(option, guards | own, depth + 1)
    elif recipe and recipe.name == EITHER and 0 < len(recipe.guards) <= _MAX_DEPTH:
        for option, own in zip(recipe.operands, recipe.guards, strict=True):
            if isinstance(option, Unknown) and isinstance(value, Unknown):
                option.is_written |= value.is_written
            yield from _variants(option, guards | own, depth + 1)
    elif recipe and recipe.operands and recipe.name.rpartition(".")[2] in _PASSING_ON:
        inner = list(_variants(recipe.operands[0], guards, depth + 1))[: _MAX_VARIANTS + 1]
        for option, own in inner if len(inner) > 1 else ():
            made = Unknown(origin=value.origin)
            made.recipe = recipe._replace(operands=(option, *recipe.operands[1:]))
            made.is_written = isinstance(value, Unknown) and value.is_written
            yield made, own
        if len(inner) <= 1:
            yield value, guards
    else:
        yield value, guards


def _sources(value: Unknown) -> list[Unknown]:
    operands = value.recipe.operands if value.recipe else ()
    found = (value.whole, *operands, *(value.subjects or ()), *value.inputs)
    return [each for each in found if isinstance(each, Unknown) and each is not value]


def ancestors(values: Iterable[Value]) -> list[Unknown]:
    """The unknown ones among them, and the nearest of those that they were computed from."""
    found = [each for each in values if isinstance(each, Unknown)]
    seen = set(found)
    for value in found:
        for source in _sources(value) if len(found) < _MAX_ANCESTORS else ():
            if source not in seen:
                seen.add(source)
                found.append(source)
    return found


def settings_of(instance: Instance, depth: int = 0) -> frozenset[Unknown]:
    """Whatever is not known about a new object goes back to these."""
    held: list[Value] = []
    found: set[Unknown] = set()
    for value in instance.slots.values():
        content = value.slots["content"] if isinstance(value, Mutable) else value
        if isinstance(content, Instance) and depth < 2:
            found |= settings_of(content, depth + 1)
        elif isinstance(content, Entries):
            held += [entry.value for entry in content.entries.values()]
        elif isinstance(content, Choice):
            held += [s for _, guards in content.options for c, _ in guards for s in c.subjects]
        held += content.items if isinstance(content, Items) else [content]
    return frozenset(found.union(each for each in ancestors(held) if not _sources(each)))


def tests_form(condition: Condition) -> bool:
    """It asks for the length or the type of something, as code does that then mends it."""
    near = [s for each in condition.subjects if isinstance(each, Unknown) for s in _near(each)]
    return (
        any(
            isinstance(each, Measure)
            or each.member in _MEASURES
            or (each.recipe is not None and each.recipe.name.rpartition(".")[2] in _TYPE_TESTS)
            for each in near
        )
        or condition.asks_for_type
    )


def _near(value: Unknown) -> list[Unknown]:
    return [value, *([value.whole] if value.whole else [])]


def tests_setting(condition: Condition, settings: frozenset[Unknown]) -> bool:
    """It has the same outcome as long as the object lives, and that may be the harmless one."""
    roots = [each for each in ancestors(condition.subjects) if not _sources(each)]
    return bool(roots) and settings.issuperset(roots)
