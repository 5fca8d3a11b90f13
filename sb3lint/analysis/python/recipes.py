"""How unknown values were computed, and the lengths that follow from that.

Recording a recipe is cheap. What it implies is worked out only when someone asks.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from sb3lint.analysis.domain.code import Arguments
from sb3lint.analysis.domain.core import (
    EITHER,
    Choice,
    Const,
    Entries,
    Items,
    Measure,
    Mutable,
    Recipe,
    Unknown,
    integer,
    options,
)
from sb3lint.analysis.domain.program import External, Site, Value
from sb3lint.analysis.domain.sizes import Dim, floor_quotient, is_at_least, some_length, symbol
from sb3lint.analysis.machine import Machine

_V = TypeVar("_V", bound=Value)

ITEM, COMPARISON = "[]", "comparison"
IN_PLACE = "InPlace"
"""Before the name of an operator."""
REPEATED = "repeated"
"""What a loop leaves: the value before and after its first and its last pass, and their number."""
RESIZING = frozenset(
    {
        *("add", "add_module", "append", "appendleft", "clear", "drop", "dropna", "extend"),
        *("insert", "pop", "popleft", "remove", "resize", "update"),
    }
)
_CONTAINERS = frozenset({Mutable, Items, Entries, Choice})


def note(m: Machine, result: _V, name: str, site: Site | None, *operands: Value) -> _V:
    """Say how a new unknown value came about."""
    if isinstance(result, Unknown):
        result.recipe = Recipe(name, _kept(m, operands), {}, site)
    return result


def note_call(m: Machine, result: Unknown, callee: Value, arguments: Arguments, site: Site) -> None:
    """A function goes by its dotted name; a method by a dot and its name, its receiver first."""
    is_old = result.whole is not None or (result.recipe and result.recipe.name != EITHER)
    if is_old or arguments.open or result in arguments.values():
        return
    values, count = _kept(m, arguments.values()), len(arguments.positional)
    given, keywords = values[:count], dict(zip(arguments.keywords, values[count:], strict=True))
    if isinstance(callee, External):
        result.recipe = Recipe(callee.name, given, keywords, site)
    elif isinstance(callee, Unknown) and callee.whole and isinstance(callee.member, str):
        result.recipe = Recipe(f".{callee.member}", (callee.whole, *given), keywords, site)


def _kept(m: Machine, values: Sequence[Value]) -> tuple[Value, ...]:
    if _CONTAINERS.isdisjoint(map(type, values)):
        return tuple(values)
    return tuple([m.frozen(each) if type(each) in _CONTAINERS else each for each in values])


def one_of(m: Machine, result: Unknown, values: Sequence[Value], site: Site | None) -> Unknown:
    """`result` is any of these, and changing it changes one of them."""
    result.aliases = tuple([each for value in values for each in options(value)])
    return note(m, result, EITHER, site, *values)


def note_change(m: Machine, target: Unknown, *, resizes: bool) -> None:
    """Its items are replaced, and with `resizes` added to or taken away."""
    if resizes:
        target.is_resized = True
        target.forget_recipe()
        for measure in ("len", "shape", "columns"):
            target.parts.pop(measure, None)
    for alias in target.aliases:
        if isinstance(alias, Unknown) and not (alias.is_resized if resizes else alias.is_written):
            note_change(m, alias, resizes=resizes)
        elif isinstance(alias, Mutable):
            content = m.content(alias)
            keeps_length = isinstance(content, Items) and not resizes
            changed = overwritten(content) if keeps_length else Unknown("may have been changed")
            m.store.set(alias, "content", changed)
    view: Value | None = target
    while isinstance(view, Unknown) and not view.is_written:
        view.is_written = True
        view = view.whole or next(iter(view.recipe.operands if view.recipe else ()), None)


def overwritten(content: Value) -> Value:
    """A list of which any item may have been replaced."""
    if not isinstance(content, Items) or content.count is None:
        return Unknown("is a list that is changed by index")
    return Items(content.form, (Unknown(),), None, content.origin).counting(content.count)


def size_of(value: Value | None) -> Dim:
    """A value that is used as a length."""
    if isinstance(value, Const) and not value.doubts and (known := integer(value)) is not None:
        return known
    if not isinstance(value, Unknown):
        return symbol(value if isinstance(value, Const) else object())
    if value.size is None:
        derived = _derived(value.recipe) if value.recipe else None
        value.size = symbol(value) if derived is None else derived
    return value.size


def _derived(recipe: Recipe) -> Dim | None:
    name, operands = recipe.name.removeprefix(IN_PLACE), recipe.operands
    if not all(isinstance(each, Unknown) or integer(each) is not None for each in operands):
        return None
    if name == "builtins.int" and len(operands) == 1:
        return size_of(operands[0])
    if name == REPEATED:
        return grown(*map(size_of, operands))
    if name == EITHER and len(found := set(map(size_of, operands))) == 1:
        return found.pop()
    if name not in ("Add", "Subtract", "Multiply", "FloorDivide", "Power"):
        return None
    left, right = map(size_of, operands)
    if name == "Power":
        return left * left if right == 2 else None
    if name == "FloorDivide":
        return floor_quotient(left, right)
    return left + right if name == "Add" else left - right if name == "Subtract" else left * right


def sum_of(one: Dim | None, other: Dim | None) -> Dim | None:
    return None if one is None or other is None else one + other


def grown(*sizes: Dim) -> Dim | None:
    """See `REPEATED`. It is known if both passes add the same."""
    start, after_first, before_last, after_last, passes = sizes
    growth = after_first - start
    return start + growth * passes if growth == after_last - before_last else None


def as_value(size: Dim, site: Site | None = None) -> Value:
    return Const(size, site) if isinstance(size, int) else Measure(size, site)


def length_of(value: Unknown) -> Dim:
    """Of something that is not known, the same each time."""
    return some_length() if value.is_resized else size_of(value.part("len"))


def sliced(length: Dim, bounds: Sequence[Value]) -> Dim:
    """The length of a slice. Where it may reach past the end, that is some length short of full."""
    start, stop, step = (
        None if isinstance(each, Const) and each.value is None else size_of(each) for each in bounds
    )
    if isinstance(length, int) and step != 0:
        known = [each for each in (start, stop, step) if each is None or isinstance(each, int)]
        if len(known) == 3:
            return len(range(length)[slice(*known)])
    if step not in (None, 1):
        return length if step == -1 and start is stop is None else some_length()
    if start is None and stop is None:
        return length
    if stop is None and start is not None:
        if isinstance(start, int) and start >= 0:
            return length - start if is_at_least(length, start) else some_length()
        return _at_most(start * -1, length) if isinstance(start, int) else some_length()
    assert stop is not None
    if isinstance(stop, int) and stop < 0 and not (isinstance(start, int) and start < 0):
        is_plain = not start and is_at_least(length, -stop)
        return length + stop if is_plain else some_length()
    if isinstance(start, int) and isinstance(stop, int) and start >= 0:
        return max(stop - start, 0) - (0 if is_at_least(length, stop) else some_length())
    if not start:
        return length if stop == length else some_length()
    return stop - start - some_length() if _is_window(start, stop) else some_length()


def _is_window(start: Dim, stop: Dim) -> bool:
    """Such as `[now - width : now]`, where the bounds move together."""
    if isinstance(start, int) or isinstance(stop, int):
        return False
    return any(factors and stop.terms.get(factors) == n for factors, n in start.terms.items())


def _at_most(most: Dim, length: Dim) -> Dim:
    return most if is_at_least(length, most) else most - some_length()
