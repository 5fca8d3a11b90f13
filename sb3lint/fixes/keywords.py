"""Renaming a keyword, whether it is written as an argument or as the key of a dict."""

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
