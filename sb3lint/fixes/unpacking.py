"""Changing how a call's result is taken apart."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.fixes.editor import Editor, expect, require


def assignment_to(editor: Editor, target: cst.CSTNode) -> cst.Assign:
    """The plain assignment of which `target` is the only target."""
    statement = expect(editor.parent(expect(editor.parent(target), cst.AssignTarget)), cst.Assign)
    require(len(statement.targets) == 1)
    return statement


def elements(target: cst.CSTNode, count: int) -> Sequence[cst.BaseElement]:
    found = target.elements if isinstance(target, cst.Tuple | cst.List) else ()
    require(len(found) == count and all(isinstance(each, cst.Element) for each in found))
    return found


def targets_of(editor: Editor, call: cst.CSTNode, count: int) -> list[cst.BaseExpression]:
    """The targets of `a, b, ... = call`."""
    statement = expect(editor.parent(call), cst.Assign)
    require(len(statement.targets) == 1)
    return [element.value for element in elements(statement.targets[0].target, count)]


def take_first(editor: Editor, call: cst.CSTNode) -> None:
    """`x = call` becomes `x, _ = call`, and anything else `call[0]`."""
    statement = editor.parent(call)
    if isinstance(statement, cst.Assign) and len(statement.targets) == 1:
        target = statement.targets[0].target
        underscore_is_spare = "_" not in syntax.names(editor.document, None).reads
        if isinstance(target, cst.Name | cst.Attribute) and underscore_is_spare:
            editor.after(target, ", _")
            return
    editor.after(call, "[0]")


def keep_first(editor: Editor, target: cst.CSTNode, second_value: str) -> None:
    """`a, b = x` becomes `a = x`, then `b = second_value` if `b` is read."""
    statement = assignment_to(editor, target)
    first, second = (element.value for element in elements(target, 2))
    require("#" not in editor.text(target))
    editor.replace(target, editor.text(first))
    if editor.is_read(second):
        require(second_value)
        editor.insert_after(statement, f"{editor.text(second)} = {second_value}")


def merge_flags(editor: Editor, target: cst.CSTNode) -> bool:
    """Five targets become four, if the code needs only one flag. Say whether that was so."""
    statement = assignment_to(editor, target)
    items = elements(target, 5)
    terminated, truncated = items[2].value, items[3].value
    joined = _joining_statement(editor, statement, terminated, truncated)
    others = {editor.text(each.value) for each in (*items[:2], items[4])}
    if joined is not None and editor.text(joined.targets[0].target) not in others:
        editor.replace(terminated, editor.text(joined.targets[0].target))
        editor.delete(joined)
    elif editor.is_read(truncated):
        return False
    editor.remove_item(items, items[3])
    return True


def _joining_statement(
    editor: Editor, statement: cst.Assign, *flags: cst.BaseExpression
) -> cst.Assign | None:
    """A next line `done = terminated or truncated` that is the only use of the two flags."""
    joined = editor.following(statement)
    if not isinstance(joined, cst.Assign) or len(joined.targets) > 1 or editor.has_comment(joined):
        return None
    names = [syntax.dotted(flag) or "" for flag in flags]
    joins = editor.text(joined.value) in (" or ".join(names), " | ".join(names))
    only_there = not editor.is_introspected(statement) and all(
        editor.names(statement).reads[name] == 1 and "." not in name and not editor.is_shared(name)
        for name in names
    )
    return (
        joined if joins and only_there and isinstance(joined.targets[0].target, cst.Name) else None
    )
