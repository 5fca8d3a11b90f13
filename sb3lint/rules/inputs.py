"""Whether all that a function can be given is known, or has no say in the line to fix."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Frame
from sb3lint.analysis.events import Construct, Hook, Named
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Function, Instance, Value
from sb3lint.fixes import reach
from sb3lint.rules.base import Report
from sb3lint.sources.document import Document
from sb3lint.sources.walk import walk


def needs_no_callers(report: Report) -> bool:
    frame = report.at.frame
    declares = frame.function and syntax.names(report.at.document, frame.function.node).declared
    return not declares and _is_closed(report, report.subject, frame)


def _is_closed(report: Report, subject: Instance | None, frame: Frame) -> bool:
    """No caller has a say in the object, in what the line works on, or in the code that fails."""
    if frame.function is None or not _is_its_own_choice(subject, frame):
        return False
    document = frame.module.source
    sites = (*report.at.stack(), *report.event.site.stack())
    heads = (_head(document, site.node) for site in sites if site.frame is frame)
    given = _given_by_callers(document, frame.function.node)
    return all(given.isdisjoint(syntax.names(document, each).reads) for each in heads)


def _head(document: Document, node: cst.CSTNode) -> cst.CSTNode:
    """`a`, for `a.b(c)[d]`, for an argument of that, and for the targets that it is assigned to."""
    parent = document.parent(node)
    if isinstance(parent, cst.AssignTarget) and isinstance(node, cst.Tuple | cst.List):
        node = getattr(document.parent(parent), "value", node)
    elif isinstance(node, cst.Arg) and parent is not None:
        node = parent
    while isinstance(node, cst.Call | cst.Attribute | cst.Subscript):
        node = node.func if isinstance(node, cst.Call) else node.value
    return node


def _is_its_own_choice(subject: Instance | None, frame: Frame) -> bool:
    """It, and every env inside it, is made in this run of a function, whatever the arguments."""
    if frame.function is None or subject is None:
        return False
    document = frame.module.source
    given = _given_by_callers(document, frame.function.node)
    for layer in getattr(subject, "layers", [subject]):
        making = next((site.node for site in layer.origin.stack() if site.frame is frame), None)
        if layer.presumed or making is None:
            return False
        statement = syntax.enclosing(document, making, cst.BaseSmallStatement) or making  # type: ignore[type-abstract]
        used = syntax.names(document, statement)
        if not given.isdisjoint({*used.reads, *used.bound}):
            return False
    return True


@syntax.remembered
def _given_by_callers(document: Document, function: cst.FunctionDef | cst.Lambda) -> set[str]:
    """The parameters, and every variable that may be set from them or is handed to them."""
    given = set(syntax.names(document, function.params).bound)
    for outer in list(syntax.ancestors(document, function))[1:]:
        if isinstance(outer, cst.FunctionDef | cst.Lambda):
            given |= _given_by_callers(document, outer)
    effects = [
        (used.read, used.bound)
        for each in syntax.statements(function.body)
        if isinstance(each, cst.BaseSmallStatement | cst.BaseCompoundStatement)
        for used in [syntax.names(document, each)]
    ]
    for node in walk(function.body):
        if isinstance(node, cst.Call):
            effects += [_handover(document, node, each.value) for each in node.args]
        elif isinstance(node, cst.Assign):
            holders = (each.target for each in node.targets)
            effects += [
                _handover(document, each, node.value)
                for each in holders
                if isinstance(each, cst.Attribute | cst.Subscript)
            ]
    while more := {name for read, bound in effects if read & given for name in bound} - given:
        given |= more
    return given


def _handover(
    document: Document, taker: cst.CSTNode, value: cst.CSTNode
) -> tuple[set[str], set[str]]:
    """Who gets a value, and the variables that are in it whole."""
    used = syntax.names(document, value)
    return syntax.names(document, _head(document, taker)).read, used.whole


def are_known(world: Sequence[Analysis], report: Report) -> bool:
    """Each function that the value comes through has only callers that were followed."""
    subject = report.subject or report.event.subject
    if report.subject is None and isinstance(report.event, Construct | Hook | Named):
        return True
    for site in report.at.stack():
        frame, function = site.frame, site.frame.function
        if function is None:
            continue
        if isinstance(subject, Instance) and _is_closed(report, subject, frame):
            return True
        if reach.runs_out_of_turn(function.node) or not reach.has_only_known_callers(
            world, _definition(function, frame.receiver)
        ):
            return False
    return True


def _definition(function: Function, receiver: Value | None) -> cst.CSTNode:
    """A method that the library calls gets its inputs from whoever makes the object."""
    is_hook = (
        isinstance(receiver, Instance)
        and receiver.symbol is not None
        and (function.name in receiver.symbol.attributes or function.name in syntax.CONSTRUCTORS)
    )
    owner = function.owner
    return owner.node if owner and (is_hook or function.name == "__init__") else function.node
