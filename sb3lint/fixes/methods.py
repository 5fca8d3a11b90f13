"""Changing a function's parameters and the ends of its body."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import libcst as cst

from sb3lint.fixes.editor import Editor, NoFix, expect, require
from sb3lint.sources.walk import walk


def _body(function: cst.FunctionDef) -> Sequence[cst.CSTNode]:
    return expect(function.body, cst.IndentedBlock).body


def _only(line: cst.CSTNode) -> cst.CSTNode:
    simple = isinstance(line, cst.SimpleStatementLine) and len(line.body) == 1
    return line.body[0] if isinstance(line, cst.SimpleStatementLine) and simple else line


def prepend(editor: Editor, function: cst.FunctionDef, code: str) -> None:
    """Make `code` the first thing that the function does."""
    first = _only(_body(function)[0])
    if isinstance(first, cst.Pass):
        editor.replace(first, code)
    elif isinstance(first, cst.Expr) and isinstance(first.value, cst.BaseString):
        editor.insert_after(first, code)
    else:
        require(not getattr(first, "decorators", ()))
        editor.insert_before(first, code)


def append(editor: Editor, function: cst.FunctionDef, code: str) -> None:
    last = _only(_body(function)[-1])
    if isinstance(last, cst.Pass):
        editor.replace(last, code)
    else:
        editor.insert_after(last, code)


def add_parameters(editor: Editor, function: cst.FunctionDef | cst.Lambda, text: str) -> None:
    """Add parameters that have defaults, so that every call that worked still binds."""
    params = function.params
    star = params.star_arg if isinstance(params.star_arg, cst.Param) else None
    last = [*params.posonly_params, *params.params, *filter(None, [star]), *params.kwonly_params]
    require(params.params or not params.posonly_params)
    if last:
        editor.after(last[-1], f", {text}")
    elif params.star_kwarg is not None:
        editor.before(params.star_kwarg, f"{text}, ")
    else:
        whole = editor.document.span(function)
        opening = re.match(r"lambda\b|(async\s+)?def\s+\w+\s*\(", editor.document.text(whole))
        if opening is None or "\n" in opening[0]:
            raise NoFix
        at = replace(whole, column=whole.column + opening.end())
        editor.replace_between(at, at, f" {text}" if isinstance(function, cst.Lambda) else text)


def calls_of(function: cst.CSTNode, method: str) -> list[cst.Call]:
    return [
        node
        for node in walk(function)
        if isinstance(node, cst.Call)
        and isinstance(node.func, cst.Attribute)
        and node.func.attr.value == method
    ]
