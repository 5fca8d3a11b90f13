"""Attributes and modules that the project itself adds to a library's objects."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.syntax.nodes import targets_of
from sb3lint.sources.document import Document


def _documents(analysis: Analysis, name: str) -> Iterator[Document]:
    yield analysis.document
    yield from analysis.project.documents_mentioning(name)


def is_added(analysis: Analysis, module: str, name: str) -> bool:
    """Some file may put the name into the module, or the submodule into `sys.modules`."""
    return is_set(analysis, name) or any(
        f"{module}.{name}" in _assigned(each, False) for each in _documents(analysis, name)
    )


def is_set(analysis: Analysis, name: str, *, by_classes_too: bool = False) -> bool:
    """Some file assigns this attribute to an object other than a method's own."""
    return any(name in _assigned(each, by_classes_too) for each in _documents(analysis, name))


@syntax.remembered
def _assigned(document: Document, by_classes_too: bool) -> frozenset[str]:
    found = set()
    for node in syntax.nodes_of(document, None):
        keys: list[cst.CSTNode] = []
        if isinstance(node, cst.Call) and len(node.args) > 1:
            called = (syntax.dotted(node.func) or "").rpartition(".")[2]
            keys += [node.args[1].value] if called in ("setattr", "set_wrapper_attr") else []
            keys += [node.args[0].value] if called in ("set_attr", "set_wrapper_attr") else []
        for target in targets_of(node) if not isinstance(node, cst.AugAssign) else ():
            if isinstance(target, cst.Attribute):
                if by_classes_too or not _is_own(document, target):
                    found.add(target.attr.value)
            elif isinstance(target, cst.Subscript) and _is_namespace(target.value):
                keys += [each.slice.value for each in target.slice if type(each.slice) is cst.Index]
        found.update(key.raw_value for key in keys if isinstance(key, cst.SimpleString))
    return frozenset(found)


def _is_own(document: Document, target: cst.Attribute) -> bool:
    is_of_self = syntax.dotted(target.value) == "self"
    return is_of_self and syntax.enclosing(document, target, cst.ClassDef) is not None


def _is_namespace(node: cst.BaseExpression) -> bool:
    return isinstance(node, cst.Attribute) and node.attr.value in ("__dict__", "modules")
