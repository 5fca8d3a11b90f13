"""Remembering facts about a document for as long as it lives."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sb3lint.sources.document import Document

_Node = TypeVar("_Node")
_Fact = TypeVar("_Fact")


def remembered(compute: Callable[[Document, _Node], _Fact]) -> Callable[[Document, _Node], _Fact]:
    memory: WeakKeyDictionary[Document, dict[Any, _Fact]] = WeakKeyDictionary()

    @wraps(compute)
    def recall(document: Document, node: _Node) -> _Fact:
        known = memory.setdefault(document, {})
        if node not in known:
            known[node] = compute(document, node)
        return known[node]

    return recall
