"""Changing a function's parameters and the ends of its body."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import libcst as cst

from sb3lint.findings import Edit, Span
from sb3lint.fixes.editor import Editor, NoFix, expect, require
from sb3lint.sources.walk import walk


def _body(function: cst.FunctionDef) -> Sequence[cst.CSTNode]:
    return expect(function.body, cst.IndentedBlock).body


def _only(line: cst.CSTNode) -> cst.CSTNode:
    simple = isinstance(line, cst.SimpleStatementLine) and len(line.body) == 1
    return line.body[0] if isinstance(line, cst.SimpleStatementLine) and simple else line


def top_level(owner: cst.FunctionDef | cst.ClassDef | cst.If) -> Iterator[cst.CSTNode]:
    """The statements directly in a body."""
    for line in owner.body.body:
        yield from line.body if isinstance(line, cst.SimpleStatementLine) else [line]


def indent_unit(editor: Editor, function: cst.FunctionDef) -> str:
    return editor.indent(_body(function)[0])[len(editor.indent(function)) :]


def prepend(editor: Editor, owner: cst.FunctionDef | cst.ClassDef, *lines: str) -> None:
    """Start a body with these lines: below its docstring, above its first statement's comments."""
    if not lines:
        return
    first = next(top_level(owner))
    if not isinstance(owner.body, cst.IndentedBlock):
        require(not any(line.endswith(":") for line in lines))
        editor.insert_before(first, *lines)
    elif isinstance(first, cst.Pass) and len(lines) == 1:
        editor.replace(first, lines[0])
    elif isinstance(first, cst.Expr) and isinstance(first.value, cst.BaseString):
        editor.insert_after(first, *lines)
    else:
        line = owner.body.body[0]
        decorators = getattr(line, "decorators", ())
        span = editor.span(decorators[0] if decorators else first)
        number = span.line - len(getattr(line, "leading_lines", ()))
        ending, indent = editor.document.newline(span.cell, span.line), editor.indent(first)
        text = "".join(indent + each + ending for each in lines)
        gap = ending if isinstance(line, cst.FunctionDef) and number == span.line else ""
        editor.edits.append(Edit(Span(span.cell, number, 1, number, 1), text + gap))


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
