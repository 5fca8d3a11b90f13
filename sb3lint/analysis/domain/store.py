"""The program's state along one path, with the means to go back and to join paths."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, starmap
from typing import Any

from sb3lint.analysis.domain.choices import (
    all_contradict,
    choose,
    coarsened,
    contradict,
    either,
    selector_of,
)
from sb3lint.analysis.domain.core import Choice, Const, Entries, Exposure, Unknown, are_unknown
from sb3lint.analysis.domain.program import (
    NO_GUARDS,
    Condition,
    Guards,
    Key,
    Mark,
    Owner,
    Path,
    Value,
    tick,
)

_COMPOUNDS, _EXPOSURE, _LAST_TEST = "compounds", "exposure", "last test"
_UNEXPOSED = Exposure()
_UNDER_TEST = "is under a test that the analysis cannot interpret"
_MAX_COMPOUNDS = 8
_MAX_EXCLUSIVE_CHECK = 6


def _is_doubted_data(value: Choice, kept: list[tuple[Value, Guards]]) -> bool:
    """Of constants or settings, doubt has left nothing known."""
    for each, _ in kept:
        if type(each) is not Unknown:
            return False
    own = [each for each, _ in value.options]
    is_data = all(type(each) in (Const, Entries, Unknown) for each in own)
    return is_data and any(each not in own for each, _ in kept)


def _side_by_side(paths: Sequence[Path]) -> dict[Key, list[Any]]:
    """For each slot that one of the paths changed, what each of them left there."""
    table: dict[Key, list[Any]] = {}
    for index, path in enumerate(paths):
        for slot, value in path.changes.items():
            row = table.get(slot)
            if row is None:
                owner, key = slot
                if owner.finished:
                    continue
                row = table[slot] = [owner.slots.get(key)] * len(paths)
            row[index] = value
    return table


def _assumed_on(path: Path) -> Guards:
    facts = path.changes.items()
    return frozenset(
        [(c, way) for (_, c), way in facts if type(c) is Condition and way is not None]
    )


def _are_alike(values: list[Any]) -> bool:
    return not values or values.count(values[0]) == len(values)


class Store:
    """Every write is logged, so a branch costs what it changes, not what exists."""

    is_coarse = False
    """A join keeps less of what tells its paths apart, so that long computations stay small."""

    def __init__(self) -> None:
        self._doubted: dict[Choice, Value] = {}
        self._log: list[tuple[Owner, Any, Any]] = []
        self._facts = Owner()
        self._facts.slots = {}
        self.facts = self._facts.slots

    def set(self, owner: Owner, key: Any, value: Any) -> None:
        slots = owner.slots
        self._log.append((owner, key, slots.get(key)))
        if value is None:
            slots.pop(key, None)
        else:
            slots[key] = value

    def mark(self) -> Mark:
        return Mark(len(self._log), tick())

    def undo(self, mark: Mark, *, keep_new_objects: bool = False) -> None:
        entries = self._log[mark.length :]
        del self._log[mark.length :]
        for owner, key, old in reversed(entries):
            if keep_new_objects and owner.serial > mark.serial:
                continue
            if old is None:
                owner.slots.pop(key, None)
            else:
                owner.slots[key] = old

    def capture(self, mark: Mark, value: Value) -> Path:
        entries = self._log[mark.length :]
        changes = {(o, k): o.slots.get(k) for o, k, _ in entries if not o.finished}
        return Path(changes, value, mark.serial)

    def previous(self, mark: Mark) -> dict[Key, Value | None]:
        """For each slot written since the mark, what it held then."""
        entries = reversed(self._log[mark.length :])
        return {(o, k): old for o, k, old in entries if o is not self._facts and not o.finished}

    def changes_to_older(self, mark: Mark) -> dict[Key, Value | None]:
        """What is now in the slots written since the mark, of objects that were there by then."""
        entries = self._log[mark.length :]
        older = ((o, k) for o, k, _ in entries if o.serial < mark.serial and o is not self._facts)
        return {(owner, key): owner.slots.get(key) for owner, key in older}

    def assume(self, guards: Guards) -> None:
        for condition, outcome in guards:
            if condition not in self.facts:
                self.set(self._facts, condition, outcome)
                if condition.cases:
                    known = (*self.facts.get(_COMPOUNDS, ()), condition.cases[outcome])
                    self.set(self._facts, _COMPOUNDS, known[-_MAX_COMPOUNDS:])

    def forget_facts(self) -> None:
        for key in self.facts.keys() - {_EXPOSURE}:
            self.set(self._facts, key, None)

    @property
    def exposure(self) -> Exposure:
        found: Exposure = self.facts.get(_EXPOSURE, _UNEXPOSED)
        return found

    def expose(self, values: frozenset[Value]) -> None:
        if not values <= self.exposure.always:
            self.set(self._facts, _EXPOSURE, self.exposure.including(values))

    @property
    def last_test(self) -> int:
        """When the path last went one way on a condition that could not be read."""
        found: int = self.facts.get(_LAST_TEST, 0)
        return found

    def note_unread_test(self) -> None:
        self.set(self._facts, _LAST_TEST, tick())

    def note_test_of(self, subjects: Iterable[Value]) -> None:
        """Record that the path rests on a test of these values that was not understood."""
        for subject in subjects:
            self.set(self._facts, subject, tick())

    def possible(self, guards: Guards) -> bool:
        facts = self.facts
        for condition, outcome in guards:
            known = facts.get(condition)
            if known is not None:
                if known != outcome:
                    return False
            elif condition.cases and not any(map(self._allows, condition.cases[outcome])):
                return False
        for cases in facts.get(_COMPOUNDS, ()):
            if all_contradict(cases, guards):
                return False
        return True

    def _allows(self, guards: Guards) -> bool:
        for condition, outcome in guards:
            if self.facts.get(condition, outcome) != outcome:
                return False
        return True

    def _in_doubt(self, guards: Guards) -> bool:
        """A later test of what chose this option may have ruled it out."""
        facts = self.facts
        for condition, _ in guards:
            if condition not in facts:
                for subject in condition.subjects:
                    if facts.get(subject, 0) > condition.serial:
                        return True
        return False

    def live(self, value: Value) -> Value:
        """The value, less what the current path rules out or casts doubt on."""
        if type(value) is not Choice:
            return self._unless_tested(value) if value.tracked else value
        kept = [self._trusted(*option) for option in value.options if self.possible(option[1])]
        if _is_doubted_data(value, kept):
            # Whichever it is, it is the same at every read, and so is a test of it.
            return self._doubted.setdefault(value, choose(kept))
        if len(kept) == 1:
            return kept[0][0]
        if not kept:
            return Unknown("is not set on this path")
        return value if tuple(kept) == value.options else Choice(tuple(kept))

    def _trusted(self, option: Value, guards: Guards) -> tuple[Value, Guards]:
        if not isinstance(option, Unknown) and self._in_doubt(guards):
            # Without its guards, or taking it up would settle the very thing that is in doubt.
            why = "depends on a condition that is tested again here"
            return Unknown(why, option.origin), frozenset({(Condition(), True)})
        if option.tracked and any(option in condition.about for condition, _ in guards):
            return Unknown(_UNDER_TEST, option.origin), guards
        return self._unless_tested(option) if option.tracked else option, guards

    def _unless_tested(self, value: Value) -> Value:
        if value in self.facts:
            return Unknown(_UNDER_TEST, value.origin)
        return value

    def join(self, paths: Sequence[Path]) -> Value:
        """Go on from all of these paths, which left the current state; return their value."""
        if len(paths) == 1:
            for (owner, key), value in paths[0].changes.items():
                if not owner.finished:
                    self.set(owner, key, value)
            return paths[0].value
        guards: list[Guards] = []

        def chosen(values: Sequence[Value | None]) -> Value:
            present = list(filter(None, values))
            if are_unknown(present):
                distinct = tuple(dict.fromkeys(present))
                return either(distinct, (NO_GUARDS,) * len(distinct))
            guards[:] = guards or self._distinguish(paths)
            found = choose([(v, g) for v, g in zip(values, guards, strict=True) if v is not None])
            return coarsened(found) if self.is_coarse else found

        for (owner, key), values in _side_by_side(paths).items():
            if owner is self._facts:
                if _are_alike(values):
                    self.set(owner, key, values[0])
                elif key == _EXPOSURE:
                    always, sometimes = zip(*(each or _UNEXPOSED for each in values), strict=True)
                    joined = Exposure(frozenset.intersection(*always), frozenset.union(*sometimes))
                    self.set(owner, key, joined)
                continue
            if None in values and owner.serial < paths[0].since:
                values = [value or owner.inherited(key) for value in values]
            present = list(filter(None, values))
            if _are_alike(present):
                self.set(owner, key, present[0] if present else None)
            else:
                self.set(owner, key, chosen(values))
        results = [path.value for path in paths]
        return results[0] if _are_alike(results) else chosen(results)

    def _distinguish(self, paths: Sequence[Path]) -> list[Guards]:
        """For each path, conditions that hold on it and on no other."""
        found = list(map(_assumed_on, paths))
        common = frozenset.intersection(*found)
        found = [guards - common for guards in found]
        few = len(paths) <= _MAX_EXCLUSIVE_CHECK
        if few and all(starmap(contradict, combinations(found, 2))):
            return found
        selector = selector_of(found)
        return [guards | {(selector, index)} for index, guards in enumerate(found)]
