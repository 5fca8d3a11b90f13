"""Taking the first value out of the pair that `reset` or `predict` returns."""

from __future__ import annotations

import re
from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import Bundle, integer
from sb3lint.findings import Fix
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor, expect, require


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
    if any(use.purpose == "other" for use in analysis.uses(pair)):
        return True
    statement = editor.statement(pair.origin.node)
    is_local = isinstance(statement, cst.Assign) and isinstance(
        statement.targets[0].target, cst.Name
    )
    if isinstance(statement, cst.Assign) and _is_opened_in_text(
        editor, statement.targets[0].target
    ):
        return True
    if pair.origin.frame.function is None or is_local:
        return False
    others = analysis.outside_callers(pair.origin)
    uses = [use for other in others or () for use in other.uses(pair)]
    return others is None or any(use.purpose in ("part", "type", "other") for use in uses)


def _is_opened_in_text(editor: Editor, target: cst.CSTNode) -> bool:
    """Whether a method, which may not have run with this pair, takes the attribute apart."""
    name = syntax.dotted(target) or ""
    opened = rf"{re.escape(name)}\[-?[01]\]|,.*= *{re.escape(name)} *$"
    return "." in name and re.search(opened, editor.document.code, re.M) is not None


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
