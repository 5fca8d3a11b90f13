"""Turning changes to nodes into edits of the original text."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.findings import Edit, Fix, Span
from sb3lint.sources.document import Document

_N = TypeVar("_N")
_REFLECTING = frozenset({"eval", "exec", "globals", "locals"})
_TIGHT = cst.Name | cst.Attribute | cst.Call | cst.Subscript | cst.BaseNumber


class NoFix(Exception):
    """The code does not have a shape that the fix can rewrite."""


def require(condition: object) -> None:
    if not condition:
        raise NoFix


def expect(node: object, kind: type[_N]) -> _N:
    if not isinstance(node, kind):
        raise NoFix
    return node


class Editor:
    """Collects the edits of one fix."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.edits: list[Edit] = []

    def fix(self, title: str, *, safe: bool) -> Fix:
        require(self.edits)
        ordered = sorted(dict.fromkeys(self.edits), key=lambda e: (e.span.start, e.span.end))
        return Fix(title, safe, tuple(ordered))

    def span(self, node: cst.CSTNode) -> Span:
        return self.document.span(node, parentheses=True)

    def text(self, node: cst.CSTNode) -> str:
        return self.document.text(self.span(node))

    def operand(self, node: cst.BaseExpression) -> str:
        """Its text, fit to stand beside any operator."""
        return self.text(node) if isinstance(node, _TIGHT) or node.lpar else f"({self.text(node)})"

    def parent(self, node: cst.CSTNode) -> cst.CSTNode | None:
        return self.document.parent(node)

    def enclosing(self, node: cst.CSTNode, kind: type[_N]) -> _N | None:
        return syntax.enclosing(self.document, node, kind)

    def is_parameter(self, node: cst.CSTNode) -> bool:
        """Whether `node` names a parameter of the function around it."""
        function = self.enclosing(node, cst.FunctionDef)
        named = syntax.parameters(function) if function else []
        return any(param.name.value == syntax.dotted(node) for param in named)

    def statement(self, node: cst.CSTNode) -> cst.BaseSmallStatement:
        return expect(self.enclosing(node, cst.BaseSmallStatement), cst.BaseSmallStatement)  # type: ignore[type-abstract]

    def following(self, statement: cst.CSTNode) -> cst.BaseSmallStatement | None:
        """The next statement, if both it and this one are simple and have a line to themselves."""
        line = self.parent(statement)
        if not isinstance(line, cst.SimpleStatementLine) or len(line.body) > 1:
            return None
        siblings = list(getattr(self.parent(line), "body", ()))
        after = next(iter(siblings[siblings.index(line) + 1 :]), None)
        alone = isinstance(after, cst.SimpleStatementLine) and len(after.body) == 1
        return after.body[0] if after is not None and alone else None

    def replace(self, node: cst.CSTNode, text: str) -> None:
        self.edits.append(Edit(self.span(node), text))

    def replace_between(self, start: Span, end: Span, text: str) -> None:
        """From where `start` starts to where `end` starts."""
        self.edits.append(
            Edit(Span(start.cell, start.line, start.column, end.line, end.column), text)
        )

    def before(self, node: cst.CSTNode, text: str) -> None:
        span = self.span(node)
        self.replace_between(span, span, text)

    def after(self, node: cst.CSTNode, text: str) -> None:
        end = end_of(self.span(node))
        self.replace_between(end, end, text)

    def wrap(self, node: cst.CSTNode, opening: str, closing: str) -> None:
        self.before(node, opening)
        self.after(node, closing)

    def has_comment(self, statement: cst.CSTNode) -> bool:
        span = self.span(statement)
        rest = self.document.line(span.cell, span.end_line)[span.end_column - 1 :]
        return "#" in self.text(statement) + rest

    def indent(self, node: cst.CSTNode) -> str:
        span = self.span(node)
        line = self.document.line(span.cell, span.line)
        return line[: len(line) - len(line.lstrip())].rpartition("\f")[2]

    def _shares_line(self, statement: cst.CSTNode) -> bool:
        parent = self.parent(statement)
        several = isinstance(parent, cst.SimpleStatementLine) and len(parent.body) > 1
        return several or isinstance(parent, cst.SimpleStatementSuite)

    def insert_before(self, statement: cst.CSTNode, *lines: str) -> None:
        """Put simple statements before a statement of any kind."""
        span = self.span(statement)
        gap = self.document.newline(span.cell, span.line) + self.indent(statement)
        gap = "; " if self._shares_line(statement) else gap
        self.before(statement, "".join(line + gap for line in lines))

    def insert_after(self, statement: cst.CSTNode, *lines: str) -> None:
        """Put simple statements after a statement, and after the comment on its last line."""
        if self._shares_line(statement):
            self.after(statement, "".join(f"; {line}" for line in lines))
            return
        span = self.span(statement)
        gap = self.document.newline(span.cell, span.end_line) + self.indent(statement)
        column = len(self.document.line(span.cell, span.end_line)) + 1
        end = Span(span.cell, span.end_line, column, span.end_line, column)
        self.edits.append(Edit(end, "".join(gap + line for line in lines)))

    def delete(self, statement: cst.CSTNode) -> None:
        """Remove a statement's lines, but not a comment beside it; leave `pass` where need be."""
        is_small = isinstance(statement, cst.BaseSmallStatement)
        whole = self.parent(statement) if is_small else statement
        block = self.parent(whole) if whole else None
        span = self.span(statement)
        last = self.document.line(span.cell, span.end_line)
        if self._shares_line(statement) or len(getattr(block, "body", ())) < 2:
            self.replace(statement, "pass")
        elif isinstance(whole, cst.SimpleStatementLine) and whole.trailing_whitespace.comment:
            column = last.rindex(whole.trailing_whitespace.comment.value) + 1
            self.edits.append(Edit(replace(span, end_column=column), ""))
        elif span.line == 1:
            self.edits.append(Edit(Span(span.cell, 1, 1, span.end_line + 1, 1), ""))
        else:
            start = len(self.document.line(span.cell, span.line - 1)) + 1
            lines = Span(span.cell, span.line - 1, start, span.end_line, len(last) + 1)
            self.edits.append(Edit(lines, ""))

    def insert_item(self, following: cst.CSTNode, text: str) -> None:
        """Put an item before another: on a line of its own if that one starts its line."""
        span, indent = self.span(following), self.indent(following)
        starts_line = span.column == len(indent) + 1
        gap = self.document.newline(span.cell, span.line) + indent if starts_line else " "
        self.before(following, f"{text},{gap}")

    def remove_item(self, items: Sequence[cst.CSTNode], *gone: cst.CSTNode) -> None:
        """Take one or more out of a comma-separated list. The comments between them stay."""
        kept = [index for index, item in enumerate(items) if item not in gone]
        tail = items[kept[-1] + 1 :] if kept else items
        for item, following in itertools.pairwise(items):
            if item in gone and item not in tail:
                self._cut([item], self.span(item), self.span(following))
        if not tail:
            return
        end = end_of(self.span(tail[-1]))
        if kept:
            self._cut(tail, end_of(self.span(items[kept[-1]])), end)
        elif isinstance(call := self.parent(tail[0]), cst.Call):
            self._cut(tail, end_of(self.span(call.func)), end_of(self.document.span(call)), "()")
        elif isinstance(getattr(tail[-1], "comma", None), cst.Comma):
            self._cut_singly(tail)
        else:
            self._cut(tail, self.span(tail[0]), end)

    def _cut(self, items: Sequence[cst.CSTNode], start: Span, end: Span, text: str = "") -> None:
        self.replace_between(start, end, text)
        between = self.document.text(self.edits[-1].span)
        if between.count("#") > sum(self.text(item).count("#") for item in items):
            self.edits.pop()
            self._cut_singly(items)

    def _cut_singly(self, items: Sequence[cst.CSTNode]) -> None:
        """Take only each item, and its comma."""
        for item in items:
            span = self.span(item)
            has_comma = isinstance(getattr(item, "comma", None), cst.Comma)
            rest = self.document.line(span.cell, span.end_line)[span.end_column - 1 :]
            require(not has_comma or rest.startswith(","))
            self.edits.append(Edit(replace(span, end_column=span.end_column + has_comma), ""))

    def add_argument(self, call: cst.Call, text: str) -> None:
        """Add a keyword argument, before any `**`."""
        starred = next((argument for argument in call.args if argument.star == "**"), None)
        if starred is not None:
            self.before(starred, f"{text}, ")
        elif call.args:
            last = call.args[-1].value
            require(not isinstance(last, cst.GeneratorExp) or last.lpar)
            self.after(call.args[-1], f", {text}")
        else:
            self.before_closing(call, text)

    def before_closing(self, call: cst.Call, text: str) -> None:
        end = end_of(self.document.span(call))
        inside = replace(end, column=end.column - 1)
        self.replace_between(inside, inside, text)

    def quoted(self, text: str, node: cst.CSTNode) -> str:
        """A string literal that can stand at `node`, even inside an f-string."""
        outer = self.enclosing(node, cst.FormattedString)
        return f"'{text}'" if outer is not None and outer.end.startswith('"') else f'"{text}"'

    def names(self, node: cst.CSTNode) -> syntax.Names:
        """Of the function around `node`, or of the whole document."""
        return syntax.names(self.document, self.enclosing(node, cst.FunctionDef))

    def is_free(self, name: str, node: cst.CSTNode) -> bool:
        used = self.names(node)
        return name not in used.reads and name not in used.bound

    def fresh(self, node: cst.CSTNode, *candidates: str) -> str:
        """A variable name that means nothing yet at `node`."""
        numbered = (f"{candidates[0]}_{number}" for number in itertools.count(2))
        return next(n for n in itertools.chain(candidates, numbered) if self.is_free(n, node))

    def is_read(self, target: cst.CSTNode) -> bool:
        """Whether anything may read what is assigned to `target`."""
        if not isinstance(target, cst.Name):
            return True
        if target.value in self.names(target).reads or self.is_shared(target.value):
            return True
        return target.value != "_" and self.is_introspected(target)

    def is_shared(self, name: str) -> bool:
        """Whether a `global` or `nonlocal` statement lists it."""
        return any(name in syntax.declared(self.document, each) for each in ("global", "nonlocal"))

    def is_introspected(self, node: cst.CSTNode) -> bool:
        """Whether the variables at `node` may be read by names that are only known at run time."""
        function = self.enclosing(node, cst.FunctionDef)
        text = self.text(function) if function else self.document.code
        return "vars()" in text or not _REFLECTING.isdisjoint(self.names(node).reads)


def end_of(span: Span) -> Span:
    return Span(span.cell, span.end_line, span.end_column, span.end_line, span.end_column)
