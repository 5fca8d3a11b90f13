"""How far a report can be trusted, given everything else that reaches the same code."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.beliefs import DRIVING
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import Env, Instance, Unknown, Value, VecEnv, is_none
from sb3lint.rules.base import Report
from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk


class Support(Enum):
    FULL = "every value seen there is of this kind"
    PARTIAL = "some value there is not known"
    MIXED = "the code also works, as it is, on another kind of value"
    REFUTED = "the code is meant for another kind of value, and nothing shows that it gets this one"


def support(analysis: Analysis, report: Report) -> Support:
    if report.basis is None:
        return Support.FULL
    node, value = report.basis
    here = _compare(analysis.values_at(node), value)
    subject, site = report.subject, report.at
    if here is Support.MIXED and _has_a_branch_for_each_kind(site):
        return Support.REFUTED
    owner = site.frame.receiver
    wrapper = owner.cls if isinstance(owner, Env) and _presumed(subject) else None
    if wrapper is not None and analysis.is_unused(wrapper):
        return Support.REFUTED
    if here is Support.FULL and _may_keep_either_protocol(subject):
        here = Support.PARTIAL
    made_here = subject is not None and not subject.presumed and _is_local(subject, site)
    if made_here or site.frame.function is None or (report.fix is None and not _presumed(subject)):
        return here
    callers = analysis.outside_callers(site)
    if callers is None:
        return Support.PARTIAL if here is Support.FULL and not _declared(subject) else here
    given = [each for caller in callers for each in caller.values_at(node)]
    known = [each for each in given if each.tracked]
    # Callers whose env is known, but not what it returns, do not bear out an annotation either.
    telling = given if wrapper else known
    if _presumed(subject) and telling and all(each.kind != value.kind for each in telling):
        return Support.REFUTED
    outside = _compare(known if _declared(subject) else given, value)
    return max(here, outside, key=list(Support).index)


def _has_a_branch_for_each_kind(site: Site) -> bool:
    """The other arm of an undecided `if` makes the same call in another way."""
    document = site.document
    around = list(syntax.ancestors(document, site.node)) if site.context.controls else []
    statement = next((n for n in around if isinstance(n, cst.BaseSmallStatement)), None)
    own = _driving_calls(document, statement) if statement else {}
    for branch in (node for node in around if isinstance(node, cst.If) and node.orelse):
        other = branch.orelse if branch.body in around else branch.body
        theirs = _driving_calls(document, other) if other else {}
        if any(theirs.get(name, shape) != shape for name, shape in own.items()):
            return True
    return False


def _driving_calls(document: Document, scope: cst.CSTNode) -> dict[str, object]:
    """For each `step`, `reset` or `predict` in it: its keywords, and how many names take it."""
    found: dict[str, object] = {}
    for call in (node for node in walk(scope) if isinstance(node, cst.Call)):
        name = syntax.dotted(call.func) or ""
        if name.rpartition(".")[2] in DRIVING:
            keywords = {syntax.dotted(argument.keyword) for argument in call.args}
            found[name] = (keywords, syntax.unpacked_into(document, call))
    return found


def _may_keep_either_protocol(subject: Instance | None) -> bool:
    """Only the wrapper around it speaks for it, or old gym made it from an id that is not known."""
    if not isinstance(subject, Env):
        return False
    made = (each for each in subject.layers if each.made and each.package == "gym")
    is_wrapped = subject.is_wrapper and subject.core.presumed and not subject.core.declared
    return is_wrapped or any(each.env_id is None for each in made)


def _presumed(subject: Instance | None) -> bool:
    layers = subject.layers if isinstance(subject, Env | VecEnv) else [subject]
    return any(layer is not None and layer.presumed for layer in layers)


def _declared(subject: Instance | None) -> bool:
    return subject is not None and subject.declared


def _is_local(subject: Instance, site: Site) -> bool:
    """It was made by the function that uses it, and no parameter can choose another."""
    function = site.frame.function
    if function is None or subject.origin.frame is not site.frame:
        return False
    parameters = {each.name.value for each in syntax.parameters(function.node)}
    tests = [node.test for node in walk(function.node) if isinstance(node, cst.If | cst.IfExp)]
    return all(parameters.isdisjoint(syntax.names(site.document, test).reads) for test in tests)


def _compare(values: Sequence[Value], expected: Value) -> Support:
    others = [value for value in values if value.kind != expected.kind and not is_none(value)]
    if any(not isinstance(value, Unknown) for value in others):
        return Support.MIXED
    return Support.PARTIAL if others else Support.FULL
