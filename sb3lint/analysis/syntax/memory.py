"""Remembering facts about a document for as long as it lives."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from sb3lint.sources.document import Document

_Node = TypeVar("_Node")
_Fact = TypeVar("_Fact")


def remembered(compute: Callable[[Document, _Node], _Fact]) -> Callable[[Document, _Node], _Fact]:
    @wraps(compute)
    def recall(document: Document, node: _Node) -> _Fact:
        known: dict[_Node, _Fact] = document.facts[compute]
        try:
            return known[node]
        except KeyError:
            found = known[node] = compute(document, node)
            return found

    return recall
