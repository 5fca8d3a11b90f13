"""The doubts of a report, given everything else that reaches the same code."""

from __future__ import annotations

from collections.abc import Iterable

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import guarded
from sb3lint.analysis.events import Access, MethodCall
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Action,
    Bundle,
    Env,
    Instance,
    Result,
    Unknown,
    Value,
    VecEnv,
    is_none,
    options,
)
from sb3lint.doubts import NO_DOUBTS, Doubt, Doubts, doubt_if
from sb3lint.rules.authoring import usage
from sb3lint.rules.base import Report


def doubts(analysis: Analysis, report: Report) -> Doubts:
    # A result has the doubts that its env or model had then, whatever came of those later.
    is_result = isinstance(report.event.subject, Result | Bundle | Action)
    found = analysis.doubts_at(
        report.event, None if is_result else report.subject, *report.rests_on
    )
    is_test = any(syntax.imports(analysis.document, each) for each in ("pytest", "unittest"))
    found |= doubt_if(is_test and report.raises is None, Doubt.IN_A_TEST)
    owner = report.at.frame.receiver
    if isinstance(owner, Env) and owner.cls and is_presumed(report.subject):
        found |= usage.handover_doubts(analysis, owner.cls)
    given = _given_by_callers(analysis, report)
    found |= doubt_if(given and all(_is_doubted(*each) for each in given), Doubt.ESCAPED)
    return found | report.doubts | _of_branches(analysis, report)


def _of_branches(analysis: Analysis, report: Report) -> Doubts:
    """Another branch brings a value for which the code is right."""
    if report.basis is None:
        return NO_DOUBTS
    node, value = report.basis
    for _, seen in analysis.seen.get(node, ()):
        chosen_by = [c for each, guards in guarded(seen) if each is value for c, _ in guards]
        others = (each for each in options(seen) if _is_known(each))
        if chosen_by and any(_differs(report, value, other) for other in others):
            is_tested = report.event.last_test > max(each.serial for each in chosen_by)
            return frozenset({Doubt.UNRELATED_TESTS if is_tested else Doubt.ONE_BRANCH})
    return NO_DOUBTS


def _differs(report: Report, value: Value, other: Value) -> bool:
    if isinstance(report.event, Access) and isinstance(value, VecEnv) and isinstance(other, VecEnv):
        return report.event.name == "envs" and other.core.is_a("DummyVecEnv")
    return other.kind != value.kind


def is_refuted(analysis: Analysis, report: Report) -> bool:
    """Only an annotation or a base class speaks for the value, and every caller brings another."""
    if report.basis is None or not is_presumed(report.subject):
        return False
    envs = [each for _, each in _given_by_callers(analysis, report)]
    if envs and all(_is_unlike(each, report.subject) for each in envs):
        return True
    node, value = report.basis
    callers = analysis.users_with(report.at.document, Analysis.nodes_reached, [node])
    given = [each for caller in callers for each in caller.values_at(node)]
    # Callers whose env is known, but not what it returns, do not bear out a base class either.
    is_wrapper = isinstance(report.at.frame.receiver, Env)
    telling = [each for each in given if each.tracked or is_wrapper]
    return bool(telling) and all(each.kind != value.kind for each in telling)


def _given_by_callers(analysis: Analysis, report: Report) -> list[tuple[Analysis, Instance]]:
    """For a parameter that is known by its annotation: the objects that other files pass."""
    origin = report.subject.origin if report.subject and report.subject.presumed else None
    if origin is None or not isinstance(origin.document.parent(origin.node), cst.Param):
        return []
    function = syntax.enclosing(origin.document, origin.node, cst.FunctionDef)
    name = syntax.dotted(origin.node)
    nodes = syntax.nodes_of(origin.document, function)
    uses = [n for n in nodes if isinstance(n, cst.Attribute) and syntax.dotted(n.value) == name]
    return [
        (user, value)
        for user in analysis.users_with(origin.document, Analysis.nodes_reached, uses)
        for node in uses
        for value in user.values_at(node)
        if isinstance(value, Instance) and not value.presumed
    ]


def _is_doubted(user: Analysis, env: Instance) -> bool:
    events = (each for each in user.events(MethodCall) if each.receiver is env)
    is_opaque = env.cls is not None and env.cls.opaque
    return is_opaque or any(Doubt.ESCAPED in user.doubts_at(each) for each in events)


def _is_unlike(given: Instance, presumed: Instance | None) -> bool:
    """It is another kind of object, or has had a method replaced."""
    is_patched = not given.slots.keys().isdisjoint({"reset", "step"})
    is_known = given.tracked or (given.cls is not None and not given.cls.opaque)
    return is_patched or (is_known and type(given) is not type(presumed))


def is_mixed(report: Report, analyses: Iterable[Analysis]) -> bool:
    """The code also works, as it is, on another kind of value."""
    return any(map(_is_known, other_kinds(report, analyses)))


def other_kinds(report: Report, analyses: Iterable[Analysis]) -> list[Value]:
    if report.basis is None:
        return []
    node, value = report.basis
    seen = (each for analysis in analyses for each in analysis.values_at(node))
    return [each for each in seen if each.kind != value.kind and not is_none(each)]


def _is_known(value: Value) -> bool:
    return not (isinstance(value, Unknown) or is_none(value))


def is_presumed(subject: Instance | None) -> bool:
    layers = subject.layers if isinstance(subject, Env | VecEnv) else [subject]
    return any(layer is not None and layer.presumed for layer in layers)
