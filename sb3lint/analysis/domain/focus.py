"""What the interpreter asks before it spends time on a piece of code."""

from __future__ import annotations

from abc import ABC, abstractmethod

import libcst as cst

from sb3lint.analysis.domain.code import Arguments
from sb3lint.analysis.domain.program import Class, Function, Module, Site, Value


class Focus(ABC):
    """A "no" is always sound: the result is unknown, and what the code may change forgotten."""

    vocabulary: frozenset[str]
    """The attributes through which tracked objects are used."""
    fallible: frozenset[str]
    """Of those, the ones that a handler tries again in another way."""

    @abstractmethod
    def matters(self, value: Value) -> bool:
        """It is tracked, or holds or can make something that is."""

    @abstractmethod
    def reads(self, module: Module) -> bool: ...

    @abstractmethod
    def follows(
        self, function: Function, arguments: Arguments, receiver: Value | None, site: Site
    ) -> bool: ...

    @abstractmethod
    def runs(self, statement: cst.CSTNode) -> bool: ...

    @abstractmethod
    def uses_attribute(self, name: str, site: Site, owner: Class) -> bool:
        """Whether the code treats this attribute of the class as a tracked object."""
