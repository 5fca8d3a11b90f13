"""Where a node is in the original text.

LibCST's `PositionProvider` regenerates the whole module and counts what comes out, which is slow
and drifts wherever the tree does not round-trip. Here the nth statement of the tree is the nth
logical line of the text, and only a statement that is asked about has its tokens regenerated and
looked up, one after another, in that line.
"""

from __future__ import annotations

import re
from contextlib import nullcontext, suppress
from typing import Any

import libcst as cst

from sb3lint.sources.lexer import Lexer
from sb3lint.sources.text import skip
from sb3lint.sources.walk import child_list

_TRIVIA = re.compile(r"(?:[\s\\]+|#[^\n]*)*")
_DROPPED = re.compile(r"[\s\\()]*")
_LAYOUT = (cst.EmptyLine, cst.TrailingWhitespace, cst.SimpleWhitespace, cst.ParenthesizedWhitespace)
_HAS_OWN_LINE = frozenset(
    {cst.SimpleStatementLine, cst.FunctionDef, cst.ClassDef, cst.If, cst.Else, cst.For, cst.While}
    | {cst.Try, cst.TryStar, cst.ExceptHandler, cst.ExceptStarHandler, cst.Finally, cst.With}
    | {cst.Match, cst.MatchCase}
)
_NOTHING = nullcontext()


class _EndOfHeader(Exception):
    pass


class _Aligner:
    """Takes the place of LibCST's code generation state, for one statement or block header."""

    default_indent = default_newline = ""

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.position = start
        self.tokens: list[tuple[int, int]] = []
        # By node id: its tokens, as a range of indexes.
        self.ranges: dict[int, tuple[int, int]] = {}
        self._open: list[tuple[cst.CSTNode, int]] = []
        self._in_layout = 0

    def before_codegen(self, node: cst.CSTNode) -> None:
        if self._open and (type(node) is cst.IndentedBlock or type(node) in _HAS_OWN_LINE):
            raise _EndOfHeader
        self._in_layout += isinstance(node, _LAYOUT)
        self._open.append((node, len(self.tokens)))

    def after_codegen(self, node: cst.CSTNode) -> None:
        self._in_layout -= isinstance(node, _LAYOUT)
        self.ranges[id(node)] = (self._open.pop()[1], len(self.tokens))

    def add_token(self, value: str) -> None:
        if self._in_layout:
            return
        text, start = self.text, self.position
        if not type(self._open[-1][0]).__name__.endswith("StringText"):
            value = value.strip()
            if not value:
                return
            start = skip(_TRIVIA, text, start)
        if not text.startswith(value, start):
            # The parser was given a respelling, with a token less or a `+` more.
            after = skip(_DROPPED, text, start)
            if not text.startswith(value, after):
                self.tokens.append((self.position, self.position))
                return
            start = after
        self.position = start + len(value)
        self.tokens.append((start, self.position))

    def record_syntactic_position(self, *args: Any, **kwargs: Any) -> nullcontext[None]:
        return _NOTHING

    def _ignore(self, *args: Any) -> None:
        pass

    add_indent_tokens = increase_indent = decrease_indent = _ignore


class Positions:
    """Parents and offsets for the nodes of one tree."""

    def __init__(self, tree: cst.Module, lexer: Lexer) -> None:
        self._tree = tree
        self._lexer = lexer
        self._parents: dict[int, cst.CSTNode] = {}
        # By node id: the statement, and the logical line on which it starts.
        self._statements: dict[int, tuple[cst.CSTNode, int]] = {}
        self._aligned: dict[int, _Aligner] = {}
        parents = self._parents
        line = 0
        pending: list[cst.CSTNode] = [tree]
        while pending:
            node = pending.pop()
            if type(node) in _HAS_OWN_LINE:
                self._statements[id(node)] = (node, line)
                line += 1 + len(getattr(node, "decorators", ()))
            for child in reversed(child_list(node)):
                parents[id(child)] = node
                pending.append(child)

    def __contains__(self, node: cst.CSTNode) -> bool:
        return node is self._tree or id(node) in self._parents

    def parent(self, node: cst.CSTNode) -> cst.CSTNode | None:
        return self._parents.get(id(node))

    def offsets(self, node: cst.CSTNode, *, parentheses: bool) -> tuple[int, int]:
        """Where a node that `walk` yields starts and ends. Needs a deep stack."""
        if node is self._tree:
            return 0, len(self._lexer.text)
        if isinstance(node, cst.IndentedBlock):
            return self._align(node.body[0]).tokens[0][0], self._end(node)
        if id(node) in self._statements:
            aligner = self._align(node)
            decorators = getattr(node, "decorators", ())
            first = aligner.ranges[id(decorators[-1])][1] if decorators else 0
            return aligner.tokens[first][0], self._end(node)
        if isinstance(node, (cst.Annotation, cst.AssignTarget)):
            return self.offsets(child_list(node)[0], parentheses=True)
        statement = node
        while id(statement) not in self._statements:
            statement = self._parents[id(statement)]
        return _trimmed(node, self._align(statement), parentheses=parentheses)

    def punctuation_offsets(self, node: cst.CSTNode) -> tuple[int, int] | None:
        """The same for an operator, comma or bracket, whose statement has to be searched for."""
        statements = self._statements
        for key in [*reversed(self._aligned), *statements]:
            aligner = self._align(statements[key][0])
            if id(node) in aligner.ranges:
                return _trimmed(node, aligner, parentheses=True)
        return None

    def _end(self, node: cst.CSTNode) -> int:
        while True:
            last = child_list(node)[-1]
            if type(last) is not cst.IndentedBlock and id(last) not in self._statements:
                return self._align(node).position
            node = last

    def _align(self, statement: cst.CSTNode) -> _Aligner:
        if id(statement) not in self._aligned:
            text = self._lexer.text
            start = self._lexer.lines[self._statements[id(statement)][1]].start
            aligner: Any = _Aligner(text, start)
            is_elif = type(statement) is cst.If and text.startswith("elif", start)
            with suppress(_EndOfHeader):
                statement._codegen(aligner, **({"is_elif": True} if is_elif else {}))
            self._aligned[id(statement)] = aligner
        return self._aligned[id(statement)]


def _trimmed(node: cst.CSTNode, aligner: _Aligner, *, parentheses: bool) -> tuple[int, int]:
    """A node's offsets, less the separator after it and, unless wanted, its own parentheses."""
    ranges, tokens = aligner.ranges, aligner.tokens
    first, last = ranges[id(node)]
    for name in ("comma", "semicolon", "separator"):
        if ranges.get(id(getattr(node, name, None))) == (last - 1, last):
            last -= 1
    opening = getattr(node, "lpar", None)
    if not parentheses and isinstance(opening, (list, tuple)) and opening:
        # An empty tuple is nothing but its parentheses.
        count = min(len(opening), (last - first - 1) // 2)
        first, last = first + count, last - count
    if first == last:
        offset = tokens[first - 1][1] if first else tokens[0][0]
        return offset, offset
    return tokens[first][0], tokens[last - 1][1]
