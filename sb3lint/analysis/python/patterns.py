"""`match` statements."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.core import (
    FALSE,
    NONE,
    TRUE,
    Bundle,
    Items,
    Unknown,
    options,
    truth_value,
)
from sb3lint.analysis.domain.program import Value
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import assignment, conditions, inspection, operators
from sb3lint.sources.walk import walk


def match_statement(m: Machine, node: cst.Match) -> None:
    subject = m.evaluate(node.subject)
    m.use(subject, "type", m.site(node.subject))
    _cases(m, subject, node.cases)


def _cases(m: Machine, subject: Value, cases: Sequence[cst.MatchCase]) -> Value:
    if not cases:
        return NONE
    case = cases[0]

    def guarded(passed: bool) -> Value:
        if not passed:
            return _cases(m, subject, cases[1:])
        m.execute(case.body)
        return NONE

    def matched(passed: bool) -> Value:
        if passed:
            _capture(m, case.pattern, m.store.live(subject))
        if passed and case.guard is not None:
            return conditions.test(m, case.guard).choose(m, guarded)
        return guarded(passed)

    answer = _matches(m, case.pattern, m.store.live(subject))
    return conditions.test_of(m, answer, m.site(case.pattern)).choose(m, matched)


def _matches(m: Machine, pattern: cst.MatchPattern, subject: Value) -> Value:
    site = m.site(pattern)
    if isinstance(pattern, cst.MatchAs):
        return TRUE if pattern.pattern is None else _matches(m, pattern.pattern, subject)
    if isinstance(pattern, cst.MatchValue | cst.MatchSingleton):
        return operators.compare(m, "Equal", subject, m.evaluate(pattern.value), site=site)
    if isinstance(pattern, cst.MatchClass) and not (pattern.patterns or pattern.kwds):
        return inspection.is_instance(m, subject, m.evaluate(pattern.cls), site)
    if isinstance(pattern, cst.MatchOr):
        answers = [_matches(m, each.pattern, subject) for each in pattern.patterns]
        if any(answer is TRUE for answer in answers) or all(answer is FALSE for answer in answers):
            return truth_value(any(answer is TRUE for answer in answers))
    undecided = conditions.computed_from(options(subject))
    undecided.about |= {option for option in options(subject) if option.tracked}
    if isinstance(pattern, cst.MatchList | cst.MatchTuple):
        return transform(subject, lambda one: _fits(pattern, one) or undecided)
    return undecided


def _fits(pattern: cst.MatchList | cst.MatchTuple, subject: Value) -> Value | None:
    plain = all(
        isinstance(each, cst.MatchSequenceElement)
        and isinstance(each.value, cst.MatchAs)
        and each.value.pattern is None
        for each in pattern.patterns
    )
    if plain and isinstance(subject, Bundle):
        return truth_value(len(subject.parts) == len(pattern.patterns))
    if plain and isinstance(subject, Items) and subject.exact:
        return truth_value(subject.length == len(pattern.patterns))
    return None


def _capture(m: Machine, pattern: cst.MatchPattern, subject: Value) -> None:
    values: dict[cst.CSTNode, Value] = {pattern: subject}
    if isinstance(pattern, cst.MatchList | cst.MatchTuple) and _fits(pattern, subject) is TRUE:
        parts = subject.parts if isinstance(subject, Bundle) else getattr(subject, "items", ())
        elements = [each for each in pattern.patterns if isinstance(each, cst.MatchSequenceElement)]
        values.update(zip((each.value for each in elements), parts, strict=True))
    for node in walk(pattern):
        name = node.rest if isinstance(node, cst.MatchMapping) else getattr(node, "name", None)
        if isinstance(name, cst.Name):
            assignment.assign(m, name, values.get(node) or Unknown("is captured by a pattern"))
