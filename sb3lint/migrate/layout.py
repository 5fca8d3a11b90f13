"""Edits that only a migration needs, kept in the style of the code around them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.findings import Edit, Span
from sb3lint.fixes.editor import Editor, end_of, expect, require
from sb3lint.migrate.survey import nodes

_TIGHT = cst.Name | cst.Attribute | cst.Call | cst.Subscript | cst.BaseNumber


def top_level(owner: cst.FunctionDef | cst.ClassDef | cst.If) -> Iterator[cst.CSTNode]:
    """The statements directly in a body."""
    for line in owner.body.body:
        yield from line.body if isinstance(line, cst.SimpleStatementLine) else [line]


def indent_unit(editor: Editor, owner: cst.FunctionDef | cst.ClassDef) -> str:
    first = expect(owner.body, cst.IndentedBlock).body[0]
    return editor.indent(first)[len(editor.indent(owner)) :]


def prepend(editor: Editor, owner: cst.FunctionDef | cst.ClassDef, lines: Sequence[str]) -> None:
    """Start a body with these lines: below its docstring, above its first statement's comments."""
    if not lines:
        return
    first = next(top_level(owner))
    if not isinstance(owner.body, cst.IndentedBlock):
        require(not any(line.endswith(":") for line in lines))
        editor.insert_before(first, *lines)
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


def insert_item(editor: Editor, following: cst.CSTNode, text: str) -> None:
    """Put an item before another: on a line of its own if that one starts its line."""
    span, indent = editor.span(following), editor.indent(following)
    starts_line = span.column == len(indent) + 1
    gap = editor.document.newline(span.cell, span.line) + indent if starts_line else " "
    editor.before(following, f"{text},{gap}")


def remove_items(editor: Editor, items: Sequence[cst.CSTNode], gone: Sequence[cst.CSTNode]) -> None:
    """Take several out of one comma-separated list."""
    kept = [index for index, item in enumerate(items) if item not in gone]
    tail = items[kept[-1] + 1 :] if kept else items
    for item in gone:
        if item not in tail:
            editor.remove_item(items, item)
    if not tail:
        return
    spans = [editor.span(item) for item in tail]
    start = end_of(editor.span(items[kept[-1]])) if kept else spans[0]
    editor.replace_between(start, end_of(spans[-1]), "")
    has_comma = isinstance(getattr(tail[-1], "comma", None), cst.Comma)
    if "#" in editor.document.text(editor.edits[-1].span) or (has_comma and not kept):
        editor.edits.pop()
        for item, span in zip(tail, spans, strict=True):
            comma = isinstance(getattr(item, "comma", None), cst.Comma)
            rest = editor.document.line(span.cell, span.end_line)[span.end_column - 1 :]
            require(not comma or rest.startswith(","))
            whole = Span(span.cell, span.line, span.column, span.end_line, span.end_column + comma)
            editor.edits.append(Edit(whole, ""))


def operand(editor: Editor, node: cst.BaseExpression) -> str:
    """Its text, fit to stand beside any operator."""
    return editor.text(node) if isinstance(node, _TIGHT) or node.lpar else f"({editor.text(node)})"


def module_name(editor: Editor, node: cst.CSTNode, module: str, *aliases: str) -> str:
    """How to write a module at `node`, by its own name or an older one; imported if need be."""
    document = editor.document
    statements = [
        statement
        for cell in document.cells
        for line in (cell.tree.body if cell.tree else ())
        if isinstance(line, cst.SimpleStatementLine)
        for statement in line.body
        if isinstance(statement, cst.Import | cst.ImportFrom)
        and document.span(statement).start < document.span(node).start
    ]
    for statement in nodes(document, cst.Import):
        for alias in statement.names:
            if alias.evaluated_name in (module, *aliases) and statement in statements:
                return alias.evaluated_alias or alias.evaluated_name
    require(module not in syntax.names(document, None).bound)
    if statements:
        editor.insert_after(statements[-1], f"import {module}")
    else:
        outermost = list(syntax.ancestors(document, node))[-2]
        require(not getattr(outermost, "decorators", ()))
        editor.insert_before(outermost, f"import {module}")
    return module


def delete(editor: Editor, statement: cst.CSTNode) -> None:
    """Remove a simple statement, on the first line of a file too. A comment beside it stays."""
    span, line = editor.span(statement), editor.parent(statement)
    if not isinstance(line, cst.SimpleStatementLine) or len(line.body) > 1:
        editor.delete(statement)
    elif len(getattr(editor.parent(line), "body", ())) < 2:
        editor.replace(statement, "pass")
    elif comment := line.trailing_whitespace.comment:
        column = editor.document.line(span.cell, span.end_line).rindex(comment.value) + 1
        editor.edits.append(
            Edit(Span(span.cell, span.line, span.column, span.end_line, column), "")
        )
    elif span.line == 1:
        editor.edits.append(Edit(Span(span.cell, 1, 1, span.end_line + 1, 1), ""))
    else:
        editor.delete(statement)
