"""Loops in a thorough run, which keeps count of what they add to lists.

A short loop is unrolled. Any other is run on a state that stands for all of its passes: a list that
grows alike in the first and the last of them grows so in each.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sb3lint.analysis.domain.choices import any_of
from sb3lint.analysis.domain.code import Instance
from sb3lint.analysis.domain.core import Const, Count, Entries, Items, Unknown, integer, options
from sb3lint.analysis.domain.program import Key, Loop, Site, Value
from sb3lint.analysis.domain.sizes import Dim, some_length
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import havoc, recipes

_MAX_PASSES = 4
_MAX_UNROLLED = 32
"""Passes of the innermost body."""
_MAX_UNROLLED_RANGE = 3
_MAX_NESTING = 4
_LOWEST = -(2**63)


def unrolled(m: Machine, items: Items) -> list[Value] | None:
    """Each item, if they are all known and few."""
    room = _MAX_UNROLLED
    for outer in m.context.passes:
        room //= max(outer.loop.runs, 1)
    if items.length is None or items.length > room or m.out_of_fuel:
        return None
    if items.form != "range":
        return list(items.items) if items.exact else None
    start = integer(items.items[0]) if items.items else 0
    if start is None or items.length > _MAX_UNROLLED_RANGE:
        return None
    last = items.items[-1] if items.items else None
    stride = int(last.at_least) - start if isinstance(last, Count) else 0
    return [Const(start + stride * index, items.origin) for index in range(items.length)]


def any_item(m: Machine, items: Items, index: int) -> Value:
    """A new value that stands for every item."""
    samples = [m.store.live(each) for each in items.items]
    if items.form in ("range", "endless"):
        start = integer(samples[0]) if samples else None
        return Count(_LOWEST if start is None else start)
    if not samples:
        return Unknown("comes from a container")
    classes = {each.cls if isinstance(each, Instance) else None for each in samples}
    if len(classes) == 1 and None not in classes:
        return samples[-min(index, 1)]
    rows = [each for each in samples if isinstance(each, Items) and each.exact]
    if len(rows) == len(samples) and len({each.length for each in rows}) == 1:
        columns = (Items("tuple", c, None) for c in zip(*(r.items for r in rows), strict=True))
        row = tuple(any_item(m, column, index) for column in columns)
        return Items(rows[0].form, row, len(row))
    return recipes.one_of(m, Unknown("changes in a loop"), samples, None)


def blurred(m: Machine, items: Items, *, always: bool = False) -> Items:
    """With two samples that each stand for any item, unless all items are known."""
    if not m.thorough or (items.exact and not always):
        return items
    return Items("iterator", (any_item(m, items, 0), any_item(m, items, 1)), None).counting(
        items.count
    )


@dataclass
class _Change:
    first: tuple[Value, Value]
    last: tuple[Value, Value] | None = None


def passes(m: Machine, loop: Loop) -> Iterator[int]:
    """Count passes until one changes nothing that the earlier ones left alone."""
    site = m.site(loop.node)
    changes: dict[Key, _Change] = {}
    met: set[Key] = set()
    for index in range(_MAX_PASSES):
        mark = m.store.mark()
        yield index
        if not m.alive:
            return
        is_settled = True
        for slot, before in m.store.previous(mark).items():
            owner, key = slot
            after = owner.slots.get(key)
            is_old = before is not None and owner.serial < mark.serial
            if is_old and before and after and after is not before:
                is_settled &= slot in met
                if index == 0:
                    changes[slot] = _Change((before, after))
                elif slot in changes:
                    changes[slot].last = (before, after)
                m.store.set(owner, key, _blurred(m, before, after, site))
            met.add(slot)
        if is_settled:
            for (owner, key), change in changes.items():
                if change.last and loop.count is not None:
                    ends = (*change.first, *change.last)
                    counted = _counted(m, ends, owner.slots[key], loop.count, site)
                    m.store.set(owner, key, counted)
            return
        if m.out_of_fuel or len(m.context.passes) >= _MAX_NESTING:
            break
    havoc.skip_statement(m, loop.node)


def _blurred(m: Machine, before: Value, after: Value, site: Site) -> Value:
    """What stands for the value before or after any pass."""
    both = [*options(after), *options(before)]
    lists = [each for each in both if isinstance(each, Items) and each.form != "tuple"]
    if len(lists) == len(both):
        counts = {each.count for each in lists}
        count = counts.pop() if len(counts) == 1 else None
        samples = tuple(dict.fromkeys(item for each in lists for item in each.items))
        blurred = Items(lists[0].form, samples, None, lists[0].origin)
        return blurred.counting(some_length() if count is None else count)
    if all(isinstance(each, Entries) for each in both):
        return Entries({}, True, before.origin)
    if all(isinstance(each, Instance) for each in both):
        return any_of([after, before])
    return recipes.one_of(m, Unknown("changes in a loop"), both, site)


def _counted(m: Machine, ends: tuple[Value, ...], blurred: Value, count: Dim, site: Site) -> Value:
    if not isinstance(blurred, Items):
        if not isinstance(blurred, Unknown):
            return blurred
        result = Unknown(blurred.why)
        result.aliases = blurred.aliases
        return recipes.note(m, result, recipes.REPEATED, site, *ends, recipes.as_value(count))
    lengths = [each.count for each in ends if isinstance(each, Items) and each.count is not None]
    length = recipes.grown(*lengths, count) if len(lengths) == len(ends) else None
    return Items(blurred.form, blurred.items, None, blurred.origin).counting(length)
