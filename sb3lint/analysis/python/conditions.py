"""Tests: which way they can go, and what each way says about the values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import libcst as cst

from sb3lint.analysis.domain.choices import add_way, choose, contradict, transform
from sb3lint.analysis.domain.code import Instance
from sb3lint.analysis.domain.core import (
    FALSE,
    HOLE,
    PLATFORM,
    TRUE,
    Choice,
    Const,
    Count,
    Entries,
    Formula,
    Items,
    Text,
    Unknown,
    truth_value,
)
from sb3lint.analysis.domain.program import (
    NO_GUARDS,
    Condition,
    External,
    Guards,
    Mark,
    Site,
    Value,
)
from sb3lint.analysis.machine import Machine


@dataclass(slots=True)
class Test:
    site: Site
    ways: dict[bool, Guards]
    """The outcomes that are possible, and what each implies."""
    value: Value
    unknowns: Sequence[Unknown] = ()
    conditions: tuple[Condition, ...] = ()
    controls: tuple[Condition, ...] = ()
    """The conditions, but for whether the file is run as a script."""

    @property
    def is_on_platform(self) -> bool:
        """It rests on a version or the like, maybe through a flag that was set earlier."""
        tested: tuple[Unknown | Condition, ...] = (*self.unknowns, *self.conditions)
        for each in tested:
            if PLATFORM in each.about:
                return True
        return False

    def enter(self, m: Machine, outcome: bool) -> None:
        """Go on along the path where the test came out this way."""
        m.assume(self.ways[outcome])
        if len(self.ways) == 1:
            return
        speculative = m.context.speculative or self.is_on_platform
        for unknown in self.unknowns:
            m.store.note_test_of(unknown.condition.subjects)
            for subject in unknown.about:
                if isinstance(subject, Formula):
                    subject.lose_track()
                elif subject.tracked and not subject.survives_tests:
                    m.store.note_test_of([subject])
        m.context = m.context.under(m.context.controls + self.controls, speculative=speculative)
        m.libraries.on_test(self.conditions, self.site)

    def note_if_unread(self, m: Machine) -> None:
        if not all(map(_varies, self.controls)):
            m.store.note_unread_test()

    def choose(self, m: Machine, arm: Callable[[bool], Value]) -> Value:
        """Run `arm` for each possible outcome, and join."""
        if len(self.ways) == 1:
            return arm(next(iter(self.ways)))

        def run(outcome: bool) -> Value:
            self.enter(m, outcome)
            self.note_if_unread(m)
            value = arm(outcome)
            if on_platform:
                _forget_since(m, mark)
                return value if isinstance(value, External) else Unknown(PLATFORM.why)
            return value

        on_platform = self.is_on_platform
        mark = m.store.mark()
        exits = len(m.context.frame.exits)
        result = m.branch([partial(run, outcome) for outcome in self.ways])
        if on_platform and len(m.context.frame.exits) > exits:
            # One arm returned, so the rest of the function is the other arm.
            m.context = m.context._replace(speculative=True)
        return result


def _varies(condition: Condition) -> bool:
    """It changes while the program runs, so it is no setting that another could go with."""
    for value in (*condition.subjects, *condition.about):
        if isinstance(value, Count) or value.is_transient:
            return True
    return condition.turn is not None


def _forget_since(m: Machine, mark: Mark) -> None:
    """Only one arm of a version check runs, so what either leaves behind is not known."""
    for owner, key in m.store.previous(mark):
        value = owner.slots.get(key)
        if value is not None and (value.tracked or isinstance(value, Const | External)):
            m.store.set(owner, key, Unknown(PLATFORM.why, value.origin))


def test(m: Machine, node: cst.BaseExpression) -> Test:
    start = len(m.tested)
    return test_of(m, m.evaluate(node), m.site(node), start)


def test_of(m: Machine, value: Value, site: Site, start: int | None = None) -> Test:
    start = len(m.tested) if start is None else start
    m.use(value, "truth", site)
    cases: dict[bool, list[Guards]] = {True: [], False: []}
    value = m.content(value)
    if type(value) is Const and not value.doubts:
        m.pruned += 1
        return Test(site, {bool(value.value): NO_GUARDS}, value)
    for option, guards in value.options if isinstance(value, Choice) else ((value, NO_GUARDS),):
        for outcome, own in _outcomes(m, option):
            if not contradict(guards, own) and m.store.possible(both := guards | own):
                add_way(cases[outcome], both)
    if not (cases[True] and cases[False]):
        m.pruned += 1
        return Test(site, {bool(cases[True]): NO_GUARDS}, value)
    conditions = {c for ways in cases.values() for way in ways for c, _ in way}
    for compound in list(conditions):
        if compound.cases:
            conditions.update(inner for way in compound.cases[True] for inner, _ in way)
    atoms = tuple([c for c in conditions if not c.cases and c not in m.store.facts])
    for condition in atoms:
        if condition.turn:
            condition.turn.tested = True
    ways = {True: _implied(m, cases, True), False: _implied(m, cases, False)}
    is_main = m.is_main.condition
    controls = tuple(c for c in atoms if c is not is_main) if is_main in atoms else atoms
    return Test(site, ways, value, m.tested[start:], atoms, controls)


def _implied(m: Machine, cases: dict[bool, list[Guards]], outcome: bool) -> Guards:
    ways = cases[outcome]
    if len(ways) == 1:
        return ways[0]
    key = (frozenset(cases[True]), frozenset(cases[False]))
    if key not in m.memo:
        atoms = [condition for way in (*cases[True], *cases[False]) for condition, _ in way]
        compound = Condition(frozenset(s for condition in atoms for s in condition.subjects))
        compound.cases = {True: tuple(cases[True]), False: tuple(cases[False])}
        compound.about = frozenset(subject for condition in atoms for subject in condition.about)
        compound.turn = next((condition.turn for condition in atoms if condition.turn), None)
        m.memo[key] = compound
    return frozenset.intersection(*ways) | {(m.memo[key], outcome)}


def _outcomes(m: Machine, value: Value) -> Iterable[tuple[bool, Guards]]:
    if isinstance(value, Formula):
        return value.outcomes()
    known = _truth(value)
    if known is not None:
        return [(known, NO_GUARDS)]
    unknown = value if isinstance(value, Unknown) else Unknown()
    m.tested.append(unknown)
    condition = unknown.condition
    return (True, frozenset({(condition, True)})), (False, frozenset({(condition, False)}))


def _truth(value: Value) -> bool | None:
    if type(value) is Unknown:
        return None
    if isinstance(value, Const):
        return None if value.doubts else bool(value.value)
    if isinstance(value, Count):
        return True if value.at_least > 0 else None
    if isinstance(value, Text):
        return True if value.pattern.strip(HOLE) else None
    if isinstance(value, Items):
        return None if value.length is None else value.length > 0
    if isinstance(value, Entries):
        return True if value.entries else None if value.open else False
    if isinstance(value, Instance):
        cls = value.cls
        sized = cls is not None and (cls.opaque or cls.find("__len__") or cls.find("__bool__"))
        return None if sized else True
    if isinstance(value, External):
        return True if value.symbol else None
    return value.is_always_true or None


def as_boolean(m: Machine, value: Value, site: Site, *, negated: bool = False) -> Value:
    """`bool(value)`, or `not value`."""
    m.use(value, "truth", site)

    def convert(option: Value) -> Value:
        if isinstance(option, Formula):
            return option.as_boolean(negated=negated)
        return choose((truth_value(way != negated), g) for way, g in _outcomes(m, option))

    return transform(m.content(value), convert)


def boolean_operation(m: Machine, node: cst.BooleanOperation) -> Value:
    either = type(node.operator) is cst.Or
    start = len(m.tested)
    left = m.evaluate(node.left)
    site = m.site(node.left)
    # Two formulas of one call make one; evaluating the second early can do no harm.
    right = m.evaluate(node.right) if isinstance(left, Formula) else None
    if isinstance(left, Formula) and right and (both := left.combined(right, either=either)):
        m.use(left, "truth", site)
        return both.as_boolean()
    return short_circuit(
        m, test_of(m, left, site, start), left, lambda: right or m.evaluate(node.right), either
    )


def short_circuit(
    m: Machine, first: Test, left: Value, right: Callable[[], Value], either: bool
) -> Value:
    def arm(outcome: bool) -> Value:
        if outcome != either:
            return right()
        is_flag = isinstance(left, Formula) or (isinstance(left, Unknown) and left.subjects)
        return (TRUE if either else FALSE) if is_flag else m.store.live(left)

    start = len(m.tested)
    result = first.choose(m, arm)
    if type(result) is Unknown and result.subjects is None and len(first.ways) > 1:
        parts = [*first.unknowns, *m.tested[start:], result]
        result = computed_from(parts)
    return result


def computed_from(operands: Iterable[Value], why: str = "is computed at run time") -> Unknown:
    """An unknown whose truth says something about its operands."""
    result = Unknown(why)
    subjects: set[Value] = set()
    for each in operands:
        if isinstance(each, Unknown):
            subjects.update(each.subjects or (each, *each.inputs))
            if each.about:
                result.about |= each.about
    result.subjects = frozenset(subjects)
    return result
