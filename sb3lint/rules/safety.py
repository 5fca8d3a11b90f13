"""Whether a fix is proved: no doubt could change it, and every use of what it changes is known.

The world is the fixed file and every file that imports it, directly or not.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.sites import Frame, Site
from sb3lint.analysis.events import Construct, Event, Hook, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Class, Env, Function, Instance, Unknown, Value
from sb3lint.doubts import Doubt
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, NoFix
from sb3lint.rules import certainty, gate, reach, running
from sb3lint.rules.base import Report
from sb3lint.sources.walk import walk

_ASSIGNED = re.compile(r"\w+(?=[\w, ]*(?:=|$))", re.MULTILINE)


def is_proved(analysis: Analysis, code: str, report: Report, fix: Fix) -> bool:
    document, node = report.at.document, report.at.node
    if _may_keep_either_protocol(report.subject):
        return False
    own = running.at(analysis, code, node)
    is_local = document is analysis.document and all(map(_needs_no_callers, own))
    world = [analysis] if is_local else analysis.world(document)
    if world is None or not all(
        _is_a_stand_in(v, report) for v in certainty.other_kinds(report, world)
    ):
        return False
    visits = [(each, r) for each in world for r in running.by_place(each, code).get(node, ())]
    visits = [(each, r) for each, r in visits if not r.event.site.context.speculative]
    doubts = [certainty.doubts(each, visit) for each, visit in visits]
    # Once every caller is known, what they bring speaks in place of an annotation.
    excused = {Doubt.ANNOTATED, Doubt.PRESUMED, Doubt.WRAPPED} if not all(doubts) else set()
    return (
        all(gate.admits_a_safe_fix(each - excused) for each in doubts)
        and not any(running.is_caught(visit) for _, visit in visits)
        and all(visit is report or _agrees(visit, fix) for _, visit in visits)
        and all(_has_known_inputs(world, visit) for _, visit in visits)
        and _covers_every_use(world, report, {visit.event for _, visit in visits})
        and not _changes_an_export(world, report.at, fix)
    )


def _may_keep_either_protocol(subject: Instance | None) -> bool:
    """Old gym made it from an id that is not known."""
    layers = subject.layers if isinstance(subject, Env) else ()
    return any(each.made and each.package == "gym" and each.env_id is None for each in layers)


def _is_a_stand_in(value: Value, report: Report) -> bool:
    """It is a parameter's value in a run without a caller, of a function that does have callers."""
    origin = value.origin
    if not isinstance(value, Unknown) or origin is None or origin.frame.function is None:
        return False
    is_parameter = isinstance(origin.document.parent(origin.node), cst.Param)
    called = {frame.function.node for frame in _called_frames(report.at) if frame.function}
    return (
        is_parameter
        and origin.frame not in _called_frames(origin)
        and (origin.frame.function.node in called)
    )


def _called_frames(site: Site) -> list[Frame]:
    frames = (each.frame for each in site.stack())
    return [frame for frame in frames if frame.caller and isinstance(frame.caller.node, cst.Call)]


def _agrees(visit: Report, fix: Fix) -> bool:
    try:
        theirs = visit.fix(Editor(visit.at.document)) if visit.fix else None
    except NoFix:
        return False
    return (
        theirs is not None
        and theirs.edits == fix.edits
        and (theirs.safe or certainty.is_presumed(visit.subject))
    )


def _needs_no_callers(report: Report) -> bool:
    frame = report.at.frame
    declares = frame.function and syntax.names(report.at.document, frame.function.node).declared
    return (
        not declares
        and _is_made_within(report.subject, frame)
        and _is_its_own_choice(report, frame)
    )


def _is_made_within(subject: Instance | None, frame: Frame) -> bool:
    """It, and every env inside it, is made during this run of a function."""
    layers = getattr(subject, "layers", [subject])
    return frame.function is not None and all(
        layer and not layer.presumed and any(s.frame is frame for s in layer.origin.stack())
        for layer in layers
    )


def _is_its_own_choice(report: Report, frame: Frame) -> bool:
    """No argument of the function can make it take another kind of object."""
    assert frame.function is not None and report.subject is not None
    function = frame.function
    given = syntax.names(frame.module.source, function.node.params).bound
    if not given:
        return True
    layers = getattr(report.subject, "layers", [report.subject])
    if any(layer.origin.frame is not frame for layer in layers):
        return False
    for node in walk(function.node.body):
        is_test = isinstance(node, cst.If | cst.IfExp | cst.While | cst.BooleanOperation)
        if is_test and _chooses(frame, node, [layer.origin.node for layer in layers]):
            return False
    made = (syntax.dotted(syntax.callee(layer.origin.node)) or "" for layer in layers)
    return given.isdisjoint(name.partition(".")[0] for name in made)


def _chooses(frame: Frame, branch: cst.CSTNode, makings: Sequence[cst.CSTNode]) -> bool:
    """Whether the branch holds one of these calls, or rebinds a variable that gets one."""
    document = frame.module.source
    if any(branch in syntax.ancestors(document, node) for node in makings):
        return True
    statements = [syntax.enclosing(document, node, cst.Assign) for node in makings]
    kept_in = {name for each in statements if each for name in syntax.names(document, each).bound}
    return not kept_in.isdisjoint(syntax.names(document, branch).bound)


def _has_known_inputs(world: Sequence[Analysis], report: Report) -> bool:
    """Each function that the value comes through has only callers that were followed."""
    if report.subject is None and not isinstance(report.event, Setup):
        return True
    if (
        isinstance(report.event, Setup)
        and isinstance(report.at.node, cst.Arg)
        and not report.rests_on
    ):
        return True
    for site in report.at.stack():
        frame, function = site.frame, site.frame.function
        if function is None:
            continue
        if _is_made_within(report.subject, frame) and _is_its_own_choice(report, frame):
            return True
        if not reach.has_only_known_callers(world, _definition(function, frame.receiver)):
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


def _covers_every_use(world: Sequence[Analysis], report: Report, reported: set[Event]) -> bool:
    """A class or a set-up is wrong wherever it is used, and no heir builds on the old method."""
    event = report.event
    if isinstance(event, Setup):
        setups = (each for user in world for each in user.at(event.site.node, Setup))
        return all(each in reported or each.site.context.speculative for each in setups)
    if not isinstance(event, Construct | Hook):
        return True
    method = syntax.enclosing(report.at.document, report.at.node, cst.FunctionDef)
    owner = syntax.enclosing(report.at.document, report.at.node, cst.ClassDef)
    if method is None or owner is None:
        return method is not None and reach.has_only_known_callers(world, method)
    heirs = [cls for user in world for cls in user.classes if _derives(cls, owner)]
    if any(
        cls.node is not owner and (method.name.value in cls.scope.slots or len(cls.node.bases) > 1)
        for cls in heirs
    ):
        return False
    made = [each for user in world for each in user.events(Construct)]
    return not isinstance(event, Construct) or all(
        each in reported or each.site.context.speculative
        for each in made
        if _derives(each.instance.cls, owner)
    )


def _derives(cls: Class | None, base: cst.ClassDef) -> bool:
    return cls is not None and any(each.node is base for each in cls.mro)


def _changes_an_export(world: Sequence[Analysis], at: Site, fix: Fix) -> bool:
    """It gives a module's variable another value, or none, and another file may read that."""
    document = at.document
    statement = syntax.enclosing(document, at.node, cst.BaseSmallStatement)  # type: ignore[type-abstract]
    if statement is None or isinstance(statement, cst.Import | cst.ImportFrom):
        return False
    bound = syntax.names(document, statement).bound
    bound = bound | {name for edit in fix.edits for name in _ASSIGNED.findall(edit.text) if bound}
    if function := syntax.enclosing(document, statement, cst.FunctionDef):
        bound &= syntax.names(document, function).declared
    return reach.is_read_elsewhere(world, bound - {"_"})
