"""Whether a fix is proved: no doubt could change it, and every use of what it changes is known.

The world is the fixed file and every file that imports it, directly or not.
"""

from __future__ import annotations

import builtins
import re
from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Frame, Site
from sb3lint.analysis.events import Construct, Event, Hook, Named, Setup, Unpack, Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Class, Env, Function, Instance, Unknown, Value, is_none
from sb3lint.doubts import Doubt
from sb3lint.findings import Fix
from sb3lint.fixes import reach
from sb3lint.fixes.editor import Editor, NoFix
from sb3lint.rules import certainty, gate, holders, inputs, patches, running
from sb3lint.rules.base import Report
from sb3lint.sources.document import Document

_PLAIN_MANAGERS = frozenset(
    {
        *("closing", "get_writer", "inference_mode", "init", "make", "no_grad", "open"),
        *("start_run", "TemporaryDirectory", "tqdm", "trange"),
    }
)
_ASSIGNED = re.compile(r"\w+(?=[\w, ]*(?:=|$))", re.MULTILINE)


def is_proved(analysis: Analysis, code: str, report: Report, fix: Fix) -> bool:
    document, node = report.at.document, report.at.node
    if _may_keep_either_protocol(report.subject) or _has_its_text_read(report):
        return False
    own = running.at(analysis, code, node)
    is_local = document is analysis.document and all(map(inputs.needs_no_callers, own))
    # Even a function that makes its own env reads globals, which an importer may have replaced.
    world = analysis.world(document) or ([analysis] if is_local else None)
    if world is None or not all(_is_a_stand_in(v, report) for v in _other_kinds(report, world)):
        return False
    visits = [(each, r) for each in world for r in running.by_place(each, code).get(node, ())]
    visits = [(each, r) for each, r in visits if not r.event.site.context.speculative]
    doubts = [certainty.doubts(each, visit) for each, visit in visits]
    # Once every caller is known, what they bring speaks in place of an annotation.
    excused = {Doubt.ANNOTATED, Doubt.PRESUMED, Doubt.WRAPPED} if not all(doubts) else set()
    return (
        all(gate.admits_a_safe_fix(each - excused) for each in doubts)
        and not any(_may_be_caught(visit) for _, visit in visits)
        and all(visit is report or _agrees(visit, fix) for _, visit in visits)
        and all(inputs.are_known(world, visit) for _, visit in visits)
        and _covers_every_use(world, report, {visit.event for _, visit in visits})
        and not _changes_an_export(world, report.at, fix)
        and not (report.raises and any(_tries_an_import(each.document) for each in world[1:]))
        and not patches.may_affect(world)
        and not holders.has_a_class_that_got_away(
            world, getattr(report.event, "instance", report.subject)
        )
        and not holders.may_be_replaced(world, report.subject)
    )


def _may_keep_either_protocol(subject: Instance | None) -> bool:
    """Old gym made it from an id that is not known."""
    layers = subject.layers if isinstance(subject, Env) else ()
    return any(each.made and each.package == "gym" and each.env_id is None for each in layers)


def _has_its_text_read(report: Report) -> bool:
    """The program sees how the line is written: which names it binds, or as `f"{x=}"`."""
    editor, node = Editor(report.at.document), report.at.node
    field = editor.enclosing(node, cst.FormattedStringExpression)
    is_in_a_class_body = report.at.context.scope.is_class and not isinstance(node, cst.FunctionDef)
    shows_names = is_in_a_class_body or editor.is_introspected(node)
    return bool(field and field.equal) or (
        isinstance(report.event, Construct | Unpack) and shows_names
    )


def _may_be_caught(report: Report) -> bool:
    """Even a catch-all lets a program go on, and it would go on differently."""
    around = (
        (site.document, node)
        for site in report.event.site.stack()
        for node in syntax.ancestors(site.document, site.node)
    )
    return running.is_caught(report) or (
        report.raises is not None and any(_may_swallow(*each) for each in around)
    )


def _tries_an_import(document: Document) -> bool:
    """It is ready for an import to fail in another way than by a missing module."""
    attempts = (node for node in syntax.nodes_of(document, None) if isinstance(node, cst.Try))
    return any(
        syntax.dotted(handler.type) not in ("ImportError", "ModuleNotFoundError")
        for attempt in attempts
        if syntax.names(document, attempt.body).imports
        for handler in attempt.handlers
    )


def _may_swallow(document: Document, block: cst.CSTNode) -> bool:
    """It is the body of a `try` or a `with` that is not known to let every error through."""
    statement = document.parent(block)
    if isinstance(statement, cst.Try) and statement.body is block:
        last = syntax.statements(statement.finalbody) if statement.finalbody else ()
        jumps = any(isinstance(each, cst.Return | cst.Break | cst.Continue) for each in last)
        return jumps or any(map(_may_catch_anything, statement.handlers))
    if not (isinstance(statement, cst.With) and statement.body is block):
        return False
    managers = (syntax.dotted(syntax.callee(each.item)) or "" for each in statement.items)
    return any(name.rpartition(".")[2] not in _PLAIN_MANAGERS for name in managers)


def _may_catch_anything(handler: cst.ExceptHandler) -> bool:
    """A name that is no built-in error may hold a tuple of any."""
    named = map(syntax.dotted, syntax.leaves(handler.type)) if handler.type else [None]
    kinds = (getattr(builtins, name or "", BaseException) for name in named)
    raises = any(isinstance(each, cst.Raise) for each in syntax.statements(handler))
    return not raises and any(each in (Exception, BaseException) for each in kinds)


def _other_kinds(report: Report, world: Sequence[Analysis]) -> list[Value]:
    """What else the line works on. Without a basis, that is the model or env of its event."""
    event = report.event
    if report.basis and isinstance(report.basis[0], cst.Arg | cst.Call):
        # None fails as an owner, but may do as an argument or a result.
        seen = (value for each in world for value in each.values_at(report.basis[0]))
        return [each for each in seen if each.kind != report.basis[1].kind]
    if report.basis or not isinstance(event.subject, Instance):
        return certainty.other_kinds(report, world)
    node = event.site.node if isinstance(event, Setup) else syntax.callee(event.site.node)
    seen = (value for each in world for value in each.values_at(node))
    others = (each for each in seen if type(each) is not type(event.subject))
    return [each for each in others if isinstance(event, Setup) or not is_none(each)]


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


def _covers_every_use(world: Sequence[Analysis], report: Report, reported: set[Event]) -> bool:
    """The line or the class is wrong wherever it is used, and no heir builds on the old method."""
    event = report.event
    if isinstance(event, Use):
        # A later pass of a loop may bring a value that is right, so only heirs count.
        methods = (site.frame.function for site in event.site.stack())
        return not any(_is_overridden(world, each) for each in methods if each)
    if not isinstance(event, Construct | Hook):
        alike = (each for user in world for each in user.at(event.site.node, type(event)))
        return isinstance(event, Named) or all(
            each in reported or each.site.context.speculative for each in alike
        )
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


def _is_overridden(world: Sequence[Analysis], method: Function) -> bool:
    owner = method.owner
    heirs = (cls for user in world for cls in user.classes if owner and _derives(cls, owner.node))
    return any(
        owner and cls.node is not owner.node and method.name in cls.scope.slots for cls in heirs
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
    return reach.is_read_elsewhere(world, bound)
