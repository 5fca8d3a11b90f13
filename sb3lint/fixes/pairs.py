"""Taking the first value out of the pair that `reset` or `predict` returns."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Bundle, integer
from sb3lint.findings import Fix
from sb3lint.fixes import reach, reads, unpacking
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.sources.document import Document

FAILING = frozenset({"array", "key", "number", "predict"})
"""The purposes for which a pair raises an error."""


def _opened(analysis: Analysis, pair: Bundle) -> list[Use]:
    return [use for use in analysis.uses(pair) if use.purpose in ("part", "type")]


def source(analysis: Analysis, pair: Bundle, use: Use) -> Site:
    """The call to change: the library's, unless a helper returns it whole for other callers."""
    opened = _opened(analysis, pair)
    frames = [site.frame for site in use.site.stack()]
    if not opened or any(each.value is pair for each in opened):
        return pair.origin
    return next((site for site in pair.origin.stack() if site.frame in frames), pair.origin)


def take_first(analysis: Analysis, pair: Bundle, at: Site, what: str, editor: Editor) -> Fix:
    opened = _opened(analysis, pair) if at is pair.origin else []
    if opened:
        _take_apart_once(editor, pair, opened)
        return editor.fix(f"Unpack the {what} here", safe=False)
    unpacking.take_first(editor, expect(at.node, cst.Call))
    safe = at is pair.origin and not _goes_far(analysis, pair, editor)
    return editor.fix(f"Take the {what} out of the pair", safe=safe)


def _goes_far(analysis: Analysis, pair: Bundle, editor: Editor) -> bool:
    """Whether the pair may also reach code that is not seen, and that needs it whole."""
    world = analysis.world(editor.document)
    uses = [use for each in world or [analysis] for use in each.uses(pair)]
    if any(use.purpose not in (*FAILING, "action") for use in uses):
        return True
    statement = editor.parent(pair.origin.node)
    while isinstance(statement, cst.IfExp | cst.BooleanOperation):
        statement = editor.parent(statement)
    # Unless it always fails, the program may work today, through a use that is not seen.
    always_fails = any(_always_follows(use.site, pair.origin) for use in uses if use.value is pair)
    targets = [each.target for each in getattr(statement, "targets", ())]
    targets += [statement.target] if isinstance(statement, cst.AnnAssign | cst.NamedExpr) else []
    if targets and editor.is_introspected(pair.origin.node):
        return True
    if targets and all(isinstance(each, cst.Name) for each in targets):
        found = [node for each in targets for node in reads.of(editor, each)]
        # Where an env's own reset() returns the pair, the library needs it whole.
        function = pair.origin.frame.function
        is_returned = any(isinstance(editor.parent(node), cst.Return) for node in found)
        if is_returned and function is not None and function.name == "reset":
            return True
        failing = {site.node for use in uses for site in use.site.stack()}
        return not (always_fails or all(_has_no_use_for(analysis, pair, n, failing) for n in found))
    if world is None or not always_fails:
        return True
    if targets:
        return not all(
            isinstance(target, cst.Attribute | cst.Name)
            and not _opens_attribute(document, editor.text(target).rpartition(".")[2])
            for target in targets
            for document in reach.documents(world)
        )
    function = pair.origin.frame.function if isinstance(statement, cst.Return) else None
    return function is not None and any(function.node in each.unfollowed for each in world)


def _has_no_use_for(
    analysis: Analysis, pair: Bundle, read: cst.CSTNode, failing: set[cst.CSTNode]
) -> bool:
    """Whether this read of the variable fails on the pair, or never gets it."""
    document = pair.origin.document
    parent = document.parent(read)
    if isinstance(parent, cst.Arg):
        given = analysis.values_at(parent)
        is_later = bool(given) and not any(type(each) is type(pair) for each in given)
        return is_later or not failing.isdisjoint({parent, document.parent(parent)})
    if isinstance(parent, cst.Attribute):
        return not hasattr(tuple, parent.attr.value)
    return isinstance(parent, cst.Subscript | cst.Index)


def _always_follows(later: Site, first: Site) -> bool:
    """In the same run, under no further condition, and with no way out between the two."""
    loops = {each.loop for each in later.context.passes} - {p.loop for p in first.context.passes}
    roots = {list(site.stack())[-1].frame for site in (first, later)}
    return (
        len(roots) == 1
        and set(later.context.controls) <= set(first.context.controls)
        and later.context.doubts <= first.context.doubts
        and not later.context.speculative
        and _attempts(later) <= _attempts(first)
        and all(loop.length for loop in loops)
        and not any(_may_leave_before(site, first) for site in later.stack())
    )


def _attempts(site: Site) -> set[cst.CSTNode]:
    """The `try` statements around it, in which an earlier error may lead past it."""
    around = (n for each in site.stack() for n in syntax.ancestors(each.document, each.node))
    return {node for node in around if isinstance(node, cst.Try) and node.handlers}


def _may_leave_before(site: Site, first: Site) -> bool:
    """Whether the function can jump away before it gets there, once the pair is made."""
    if site.frame.function is None:
        return False
    if reach.runs_out_of_turn(site.frame.function.node):
        return True
    span = site.document.span
    start = next((span(s.node).start for s in first.stack() if s.frame is site.frame), (0, 0, 0))
    jumps = cst.Return | cst.Break | cst.Continue
    return any(
        isinstance(each, jumps)
        and start < span(each).start
        and span(each).end <= span(site.node).start
        for each in syntax.statements(site.frame.function.node)
    )


def _opens_attribute(document: Document, name: str) -> bool:
    """Whether a method, which may not have run with this pair, takes the attribute apart."""
    if name in syntax.strings(document, None):
        return True
    for node in syntax.nodes_of(document, None):
        if isinstance(node, cst.Attribute) and node.attr.value == name:
            parent = document.parent(node)
            if isinstance(parent, cst.Subscript) or syntax.unpacked_into(document, node):
                return True
    return False


def _take_apart_once(editor: Editor, pair: Bundle, opened: Sequence[Use]) -> None:
    """Where the code also writes `x[0]` and `x[1]`, these become the two unpacked names."""
    statement = expect(editor.parent(pair.origin.node), cst.Assign)
    target = expect(statement.targets[0].target, cst.Name)
    second = (
        editor.fresh(target, "info", "extra") if any(integer(u.key) == 1 for u in opened) else "_"
    )
    require(
        len(statement.targets) == 1 and (second != "_" or "_" not in editor.names(target).reads)
    )
    for use in opened:
        item = expect(use.site.node, cst.Subscript)
        same_run = use.site.frame is pair.origin.frame and use.site.loop is pair.origin.loop
        require(same_run and use.key and syntax.dotted(item.value) == target.value)
        editor.replace(item, second if integer(use.key) == 1 else target.value)
    editor.after(target, f", {second}")
