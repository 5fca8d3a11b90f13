"""Calls of `step` and `reset` on single envs. Those on VecEnvs stay as they are."""

from __future__ import annotations

from collections.abc import Collection

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Unpack, Use
from sb3lint.analysis.values import Function, StepResult
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor, expect
from sb3lint.migrate.envs import Envs, Receiver
from sb3lint.migrate.survey import keyword, method_name, nodes
from sb3lint.migrate.time_limit import port_time_limit_reads, report_other_reads
from sb3lint.sources.document import Document

_FOLLOW = "`step` returns 5 values now: follow where this result goes"
_BOTH_KINDS = "This takes apart a VecEnv's 4 values, and a single env's, which are now 5"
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
    followed |= _port_items(envs)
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
            draft.decide(document, node, _BOTH_KINDS)
        elif node not in handled:
            with draft.change(document, node, "`step` calls") as editor:
                _unpack_five(editor, node)
    report_other_reads(survey, targets)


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


def _port_items(envs: Envs) -> set[cst.CSTNode]:
    """Port `result[2]` and the like, wherever a result was taken. Return the calls behind them."""
    items: dict[cst.Subscript, Document] = {}
    calls, batched = set(), set()
    for use in envs.survey.events(Use):
        node, result = use.site.node, use.value
        if not (isinstance(result, StepResult) and isinstance(node, cst.Subscript)):
            continue
        call = result.turn.site.node
        if result.turn.batched:
            batched.add(node)
        elif result.size == 4 and envs.is_single_call(call, "step"):
            items[node] = use.site.document
            calls.add(call)
    for node, document in items.items():
        if node in batched:
            envs.survey.draft.decide(document, node, _BOTH_KINDS)
        else:
            _port_item(envs, document, node)
    return calls


def _port_item(envs: Envs, document: Document, item: cst.Subscript) -> None:
    index = item.slice[0].slice
    text = Editor(document).text(index).replace(" ", "")
    if text in ("2", "3", "-2"):
        with envs.survey.draft.change(document, item, "`step` calls") as editor:
            editor.replace(index, "4" if text == "3" else "2:4")
            if text != "3":
                editor.wrap(item, "any(", ")")
    elif text not in ("0", "1", "-1", "4", ":1", ":2", "0:2", "2:4"):
        envs.survey.draft.decide(document, item, _FOLLOW)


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
        _port_item(envs, document, parent)
        return
    draft.decide(document, call, _FOLLOW)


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
