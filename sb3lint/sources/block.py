"""A script or one notebook cell: the unit that is masked, lexed and parsed."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from sb3lint.sources import limits, parsing
from sb3lint.sources.diagnosis import python_error
from sb3lint.sources.lexer import Lexer, lex
from sb3lint.sources.masked import Masked
from sb3lint.sources.stack import run_deep
from sb3lint.sources.text import Text, Unreadable

if TYPE_CHECKING:
    from libcst import Module

    from sb3lint.sources.positions import Positions


class Block(Text):
    """Source text, and each further view of it once that is asked for."""

    def __init__(self, value: str, cell: int | None = None) -> None:
        super().__init__(value, cell)
        # As IPython reads it: it may hold magics, and may be indented as a whole.
        self.is_interactive = cell is not None

    @cached_property
    def masked(self) -> Masked:
        code = parsing.normalized(self.value)
        if not self.is_interactive:
            return Masked(code)
        from sb3lint.sources.magics import mask

        return mask(code)

    @cached_property
    def lexer(self) -> Lexer:
        return lex(self.masked.code)

    @cached_property
    def parsed(self) -> Module | Unreadable:
        try:
            limits.check_size(self.value)
            return run_deep(parsing.parse, self.lexer, self.is_interactive)
        except Unreadable as problem:
            return problem.with_traceback(None)

    @property
    def parses(self) -> bool:
        return not isinstance(self.parsed, Unreadable)

    @cached_property
    def positions(self) -> Positions | None:
        if isinstance(self.parsed, Unreadable):
            return None
        from sb3lint.sources.positions import Positions

        return Positions(self.parsed, self.lexer)

    @cached_property
    def compiles(self) -> bool:
        """Does the running Python accept it? Quicker and stricter than a parse, and no LibCST."""
        try:
            limits.check_size(self.value)
            limits.check_depth(self.lexer)
        except Unreadable:
            return False
        code = parsing.runnable(self.lexer, is_cell=self.is_interactive)
        return run_deep(python_error, code) is None
