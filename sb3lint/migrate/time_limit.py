"""Reads of `info["TimeLimit.truncated"]`, which only a VecEnv's infos still have."""

from __future__ import annotations

from collections.abc import Mapping

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Use
from sb3lint.analysis.values import Info
from sb3lint.fixes.editor import Editor
from sb3lint.migrate.survey import Survey, literal, method_name
from sb3lint.sources.document import Document

TIME_LIMIT_KEY = "TimeLimit.truncated"


def _time_limit_reads(editor: Editor, info: cst.CSTNode) -> list[cst.BaseExpression]:
    """The reads of the key from this variable, up to where something else is unpacked into it."""
    name = syntax.dotted(info)
    if name is None or TIME_LIMIT_KEY not in editor.document.code:
        return []
    scope = editor.enclosing(info, cst.FunctionDef)
    found: list[cst.BaseExpression] = []
    started = False
    for node in syntax.nodes_of(editor.document, scope):
        if isinstance(node, cst.AssignTarget):
            bound = [each for each in syntax.leaves(node.target) if syntax.dotted(each) == name]
            started = info in bound if bound else started
        elif started and isinstance(node, cst.BaseExpression) and _key_owner(node) == name:
            written = isinstance(editor.parent(node), cst.AssignTarget | cst.Del)
            if not written and editor.enclosing(node, cst.FunctionDef) is scope:
                found.append(node)
    return found


def _key_owner(node: cst.CSTNode) -> str | None:
    """`info`, of `info[KEY]`, `info.get(KEY)` or `KEY in info`."""
    key: cst.CSTNode | None = None
    owner: cst.CSTNode | None = None
    if isinstance(node, cst.Subscript):
        key, owner = getattr(node.slice[0].slice, "value", None), node.value
    elif isinstance(node, cst.Call) and method_name(node) == "get" and node.args:
        key, owner = node.args[0].value, syntax.receiver(node)
    elif isinstance(node, cst.Comparison) and isinstance(
        node.comparisons[0].operator, cst.In | cst.NotIn
    ):
        key, owner = node.left, node.comparisons[0].comparator
    return syntax.dotted(owner) if literal(key) == TIME_LIMIT_KEY else None


def port_time_limit_reads(editor: Editor, info: cst.CSTNode, truncated: str) -> bool:
    found = _time_limit_reads(editor, info)
    for read in found:
        tests = read.comparisons if isinstance(read, cst.Comparison) else ()
        is_negated = bool(tests) and isinstance(tests[0].operator, cst.NotIn)
        editor.replace(read, f"(not {truncated})" if is_negated else truncated)
    return bool(found)


def report_other_reads(survey: Survey, unpackings: Mapping[cst.CSTNode, Document]) -> None:
    """Those of a single env's info that are out of reach of the `truncated` beside it."""
    ported = {
        read
        for target, document in unpackings.items()
        for read in _time_limit_reads(Editor(document), list(syntax.leaves(target))[-1])
    }
    used = [(use.site.node, use.value) for use in survey.events(Use)]
    for document in survey.draft.documents.values() if unpackings else ():
        for node in syntax.nodes_of(document, None) if TIME_LIMIT_KEY in document.code else ():
            is_written = isinstance(document.parent(node), cst.AssignTarget)
            if node in ported or is_written or _key_owner(node) is None:
                continue
            inside = set(syntax.nodes_of(document, node))
            values = [value for at, value in used if at in inside]
            values += [value for each in inside for value in survey.values_at(each)]
            if any(isinstance(each, Info) and not each.turn.batched for each in values):
                message = f"A single env's info has no `{TIME_LIMIT_KEY}` now: use its `truncated`"
                survey.draft.decide(document, node, message)
