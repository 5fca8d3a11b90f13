"""Changing a keyword, whether it is written as an argument or as the key of a dict."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.fixes.editor import Editor, expect, require


def rename(editor: Editor, node: cst.CSTNode, successor: str) -> None:
    if isinstance(node, cst.Arg):
        siblings = expect(editor.parent(node), cst.Call).args
        require(all(syntax.dotted(each.keyword) != successor for each in siblings))
        editor.replace(expect(node.keyword, cst.Name), successor)
    else:
        key = expect(expect(node, cst.DictElement).key, cst.SimpleString)
        editor.replace(key, f"{key.quote}{successor}{key.quote}")


def serves_only(editor: Editor, node: cst.CSTNode, call: cst.CSTNode) -> bool:
    """Whether it is written in the call, or in a dict whose variable nothing else reads."""
    if call in syntax.ancestors(editor.document, node):
        return True
    statement = editor.enclosing(node, cst.Assign)
    if statement is None or len(statement.targets) > 1:
        return False
    target = statement.targets[0].target
    reads = [
        each
        for each in syntax.nodes_of(editor.document, editor.enclosing(node, cst.FunctionDef))
        if isinstance(each, cst.Name) and each is not target and each.value == syntax.dotted(target)
        if getattr(editor.parent(each), "keyword", None) is not each
    ]
    is_built_there = all(
        not isinstance(each, cst.Call) or syntax.dotted(each.func) == "dict"
        for each in list(syntax.ancestors(editor.document, node))[1:]
    )
    is_variable = isinstance(target, cst.Name) and not isinstance(
        editor.enclosing(node, cst.FunctionDef) or editor.enclosing(node, cst.ClassDef),
        cst.ClassDef,
    )
    return (
        is_variable
        and is_built_there
        and all(call in syntax.ancestors(editor.document, each) for each in reads)
    )
