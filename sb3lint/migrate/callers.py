"""Calls of `step` and `reset` on single envs. Those on VecEnvs stay as they are."""

from __future__ import annotations

from collections.abc import Collection

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Unpack, Use
from sb3lint.analysis.values import Function, Info, StepResult, string
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor, expect
from sb3lint.migrate.envs import Envs, Receiver
from sb3lint.migrate.survey import keyword, literal, method_name, nodes
from sb3lint.sources.document import Document

TIME_LIMIT_KEY = "TimeLimit.truncated"

_UNDECIDED = {
    Receiver.UNKNOWN: "Cannot tell what `{0}` is. If it is a single env, {1}",
    Receiver.MIXED: "`{0}` is a single env for some callers only. For those, {1}",
    Receiver.FOREIGN: "`{0}` is a third party's env, left as it is. Under Gymnasium, {1}",
    Receiver.VECTOR: "`{0}` is one of gym's vector envs, left as it is. Under Gymnasium, {1}",
}


def port_steps(envs: Envs, handled: Collection[cst.CSTNode]) -> None:
    """`handled` are the unpackings that the port of an env's own `step` has seen to."""
    survey, draft = envs.survey, envs.survey.draft
    targets: dict[cst.CSTNode, Document] = {}
    followed = set()
    for event in survey.events(Unpack):
        if isinstance(event.value, StepResult) and not event.starred:
            call = event.value.turn.site.node
            followed.add(call)
            if event.count == 4 and envs.is_single_call(call, "step"):
                targets[event.site.node] = event.site.document
    for document, call in survey.method_calls("step"):
        target = unpacked_into(document, call)
        if envs.receiver(call) is not Receiver.SINGLE:
            if syntax.tuple_size(target) == 4:
                _undecided(envs, document, call, "`step` returns 5 values")
        elif target is not None and syntax.tuple_size(target) == 4:
            targets[target] = document
        elif call not in followed and _was_old(envs, document, call):
            _port_other_use(envs, document, call)
    for node, document in targets.items():
        results = [each for each in survey.values_at(node) if isinstance(each, StepResult)]
        if any(each.turn.batched for each in results):
            draft.decide(document, node, "This unpacks a VecEnv's 4 values, and a single env's 5")
        elif node not in handled:
            with draft.change(document, node, "`step` calls") as editor:
                _unpack_five(editor, node)
    _report_time_limit_reads(envs, targets)


def unpacked_into(document: Document, call: cst.CSTNode) -> cst.Tuple | cst.List | None:
    statement = document.parent(call)
    target = statement.targets[0].target if isinstance(statement, cst.Assign) else None
    return target if isinstance(target, cst.Tuple | cst.List) else None


def _undecided(envs: Envs, document: Document, call: cst.Call, fact: str) -> None:
    if wording := _UNDECIDED.get(envs.receiver(call)):
        owner = " ".join(Editor(document).text(syntax.receiver(call) or call).split())
        envs.survey.draft.decide(document, call, wording.format(owner, fact))


def _was_old(envs: Envs, document: Document, call: cst.Call) -> bool:
    return any(
        each.node in envs.resets if isinstance(each, Function) else each
        for each in envs.deciding_resets(document, call)
    )


def flag_names(editor: Editor, node: cst.CSTNode) -> tuple[str, str]:
    return editor.fresh(node, "terminated"), editor.fresh(node, "truncated")


def _unpack_five(editor: Editor, target: cst.CSTNode) -> None:
    statement = unpacking.assignment_to(editor, target)
    done, info = (each.value for each in unpacking.elements(target, 4)[2:])
    terminated, truncated = flag_names(editor, target)
    terminated = "terminated" if syntax.dotted(done) == "terminated" else terminated
    was_read = port_time_limit_reads(editor, info, truncated)
    if syntax.dotted(done) == "_":
        editor.after(done, f", {truncated if was_read else '_'}")
        return
    editor.replace(done, f"{terminated}, {truncated}")
    editor.insert_after(statement, f"{editor.text(done)} = {terminated} or {truncated}")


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


def _report_time_limit_reads(envs: Envs, targets: dict[cst.CSTNode, Document]) -> None:
    ported = {
        inside
        for target, document in targets.items()
        for read in _time_limit_reads(Editor(document), list(syntax.leaves(target))[-1])
        for inside in syntax.nodes_of(document, read)
    }
    for use in envs.survey.events(Use):
        is_key = isinstance(use.value, Info) and string(use.key) == TIME_LIMIT_KEY
        if is_key and isinstance(use.value, Info) and not use.value.turn.batched:
            document, node = use.site.document, use.site.node
            if node not in ported and not isinstance(document.parent(node), cst.AssignTarget):
                message = (
                    f"A single env's info has no `{TIME_LIMIT_KEY}` now: pass `truncated` here"
                )
                envs.survey.draft.decide(document, node, message)


def _port_other_use(envs: Envs, document: Document, call: cst.Call) -> None:
    """A result that is indexed, returned or kept whole."""
    draft, parent = envs.survey.draft, document.parent(call)
    if isinstance(parent, cst.Expr):
        return
    if isinstance(parent, cst.Return):
        function = syntax.enclosing(document, call, cst.FunctionDef)
        if any(member.node is function for member in envs.members("step")):
            return
    if target := unpacked_into(document, call):
        starred = [isinstance(each, cst.StarredElement) for each in target.elements]
        if len(starred) == 5 or (any(starred[:3]) and not any(starred[:-2])):
            return
    if isinstance(parent, cst.Subscript) and parent.value is call:
        index = parent.slice[0].slice
        text = Editor(document).text(index).replace(" ", "")
        if text in ("0", "1", "-1", "4", ":1", ":2", "0:2", "2:4"):
            return
        if text in ("2", "3", "-2"):
            with draft.change(document, call, "`step` calls") as editor:
                editor.replace(index, "4" if text == "3" else "2:4")
                if text != "3":
                    editor.wrap(parent, "any(", ")")
            return
    draft.decide(document, call, "`step` returns 5 values now: follow where this result goes")


def port_resets(envs: Envs, handled: Collection[cst.CSTNode]) -> None:
    """`handled` are the calls whose pair an env's own `reset` passes on."""
    draft = envs.survey.draft
    for document, call in envs.survey.method_calls("reset"):
        if call in handled or syntax.is_discarded(document, call):
            continue
        is_taken_apart = _is_taken_apart(document, call)
        if envs.receiver(call) is not Receiver.SINGLE:
            if not is_taken_apart and _is_in_old_code(envs, document):
                _undecided(envs, document, call, "`reset` returns `(obs, info)`")
            continue
        deciding = envs.deciding_resets(document, call)
        own = [envs.resets.get(each.node) for each in deciding if isinstance(each, Function)]
        gave_observation = any(each and not envs.gives_pair(each) for each in own)
        was_old = gave_observation or (True in deciding and not is_taken_apart)
        if flag := keyword(call, "return_info"):
            with draft.change(document, call, "`reset` calls") as editor:
                editor.remove_item(call.args, flag)
                if expect(flag.value, cst.Name).value != "True":
                    unpacking.take_first(editor, call)
        elif was_old and not _expects_info(document, call):
            with draft.change(document, call, "`reset` calls") as editor:
                unpacking.take_first(editor, call)


def _is_in_old_code(envs: Envs, document: Document) -> bool:
    return bool(envs.resets) or envs.era.is_old(document)


def _is_taken_apart(document: Document, call: cst.Call) -> bool:
    parent = document.parent(call)
    if isinstance(parent, cst.Subscript) and parent.value is call:
        return Editor(document).text(parent.slice[0]) == "0"
    return syntax.tuple_size(unpacked_into(document, call)) == 2


def _expects_info(document: Document, call: cst.Call) -> bool:
    """The caller has been ported already: it unpacks a pair here, and five values from `step`."""
    if syntax.tuple_size(unpacked_into(document, call)) != 2:
        return False
    scope = syntax.enclosing(document, call, cst.FunctionDef)
    steps = (each for each in nodes(document, cst.Call, scope) if method_name(each) == "step")
    return any(syntax.tuple_size(unpacked_into(document, each)) == 5 for each in steps)
