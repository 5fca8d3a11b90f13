"""Calls of `step` and `reset` on single envs. Those on VecEnvs stay as they are."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Unpack, Use
from sb3lint.analysis.values import Env, Function, ResetPair, StepResult, Super, Value
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor, expect
from sb3lint.migrate.envs import Envs, Receiver
from sb3lint.migrate.survey import keyword, literal, method_name, nodes
from sb3lint.sources.document import Document

_FOLLOW = "`step` returns 5 values now: follow where this result goes"
_BOTH_KINDS = "This takes apart a VecEnv's 4 values, and a single env's, which are now 5"
_RESET_KEYWORDS = ("seed", "options", "return_info")
_CHANGED = {
    "step": _FOLLOW,
    "reset": "`reset` returns `(obs, info)` now: follow where this result goes",
    "render": "`render` takes no mode now: it goes by the env's `render_mode`",
}
_UNDECIDED = {
    Receiver.UNKNOWN: "Cannot tell what `{0}` is. If it is a single env, {1}",
    Receiver.MIXED: "`{0}` is a single env for some callers only. For those, {1}",
    Receiver.FOREIGN: "`{0}` is a third party's env, left as it is. Under Gymnasium, {1}",
    Receiver.VECTOR: "`{0}` is one of gym's vector envs, left as it is. Under Gymnasium, {1}",
}


def port_steps(
    envs: Envs, handled: Collection[cst.CSTNode], ending: Collection[cst.CSTNode]
) -> None:
    """`handled` are the unpackings that the port of an env's own `step` has seen to.

    `ending` are the `step` methods that have a say in when an episode ends.
    """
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
            if syntax.tuple_size(target) == 4 or _may_need_four(envs, document, call):
                report_undecided(envs, document, call, "`step` returns 5 values")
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
                _unpack_five(envs, editor, node)
    if envs.era.uses_old_library:
        envs.time_limit_key.report(targets, ending)


def _may_need_four(envs: Envs, document: Document, call: cst.Call) -> bool:
    """Its result is kept whole or indexed. Much else has a `step`, but seldom a `reset` too."""
    is_used = not syntax.is_discarded(document, call) and unpacked_into(document, call) is None
    return is_used and bool(call.args) and is_also(envs, document, call, "reset")


def is_also(envs: Envs, document: Document, call: cst.Call, *methods: str) -> bool:
    """Whether old code calls one of these methods on the same receiver."""
    owner = re.sub(r"(\.unwrapped)+$", "", syntax.dotted(syntax.receiver(call)) or "")
    return envs.era.is_old(document) and any(
        method_name(each) in methods
        and syntax.dotted(syntax.receiver(each)) in (owner, f"{owner}.unwrapped")
        for each in (nodes(document, cst.Call) if owner else ())
    )


def unpacked_into(document: Document, call: cst.CSTNode) -> cst.Tuple | cst.List | None:
    statement = document.parent(call)
    target = statement.targets[0].target if isinstance(statement, cst.Assign) else None
    return target if isinstance(target, cst.Tuple | cst.List) else None


def report_undecided(envs: Envs, document: Document, call: cst.Call, fact: str) -> None:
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


def _unpack_five(envs: Envs, editor: Editor, target: cst.CSTNode) -> None:
    done = unpacking.elements(target, 4)[2].value
    terminated, truncated = flag_names(editor, target)
    used = envs.time_limit_key.port_reads(editor, target, terminated, truncated)
    if syntax.dotted(done) == "terminated" and not used:
        terminated = "terminated"
    _split_done(editor, target, done, terminated, truncated, used)


def _split_done(
    editor: Editor,
    target: cst.CSTNode,
    done: cst.BaseExpression,
    terminated: str,
    truncated: str,
    used: Collection[str] = (),
) -> None:
    statement = unpacking.assignment_to(editor, target)
    if syntax.dotted(done) == "_":
        editor.replace(done, ", ".join(f if f in used else "_" for f in (terminated, truncated)))
    else:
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
    elif text in (":3", "0:3", ":-1") and syntax.unpacked_into(document, item) == 3:
        with envs.survey.draft.change(document, item, "`step` calls") as editor:
            target = expect(unpacked_into(document, item), cst.Tuple)
            editor.replace(index, ":4")
            _split_done(editor, target, target.elements[2].value, *flag_names(editor, target))
    elif text not in ("0", "1", "-1", "4", ":1", ":2", "0:2", "2:4", ":4"):
        envs.survey.draft.decide(document, item, _FOLLOW)


def _port_starred(envs: Envs, document: Document, target: cst.Tuple | cst.List) -> bool:
    """Say whether it is settled: `done` has a name of its own, or nothing reads what holds it."""
    items = target.elements
    star = next((n for n, each in enumerate(items) if isinstance(each, cst.StarredElement)), None)
    if star is None:
        return False
    if star < 3 and star >= len(items) - 2:
        return not Editor(document).is_read(items[star].value)
    with envs.survey.draft.change(document, target, "`step` calls") as editor:
        _split_done(editor, target, items[2 if star > 2 else -2].value, *flag_names(editor, target))
    return True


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
        is_new = len(target.elements) == 5
        if is_new or _port_starred(envs, document, target):
            return
    if isinstance(parent, cst.Subscript) and parent.value is call:
        _port_item(envs, document, parent)
        return
    draft.decide(document, call, _FOLLOW)


def port_resets(envs: Envs, handled: Collection[cst.CSTNode]) -> None:
    """`handled` are the calls whose pair an env's own `reset` passes on."""
    draft = envs.survey.draft
    for document, call in envs.survey.method_calls("reset"):
        _check_arguments(envs, document, call)
        is_discarded = syntax.is_discarded(document, call)
        if call in handled or (is_discarded and not keyword(call, "return_info")):
            continue
        is_taken_apart = _is_taken_apart(document, call)
        if envs.receiver(call) is not Receiver.SINGLE:
            is_old = envs.era.is_surely_old(document) and not _expects_info(document, call)
            if is_old if is_taken_apart else _is_in_old_code(envs, document):
                report_undecided(envs, document, call, "`reset` returns `(obs, info)`")
            continue
        deciding = envs.deciding_resets(document, call)
        own = [envs.resets.get(each.node) for each in deciding if isinstance(each, Function)]
        gave_observation = any(each and not envs.gives_pair(each) for each in own)
        if True in deciding and not gave_observation and is_taken_apart:
            was_old = _took_observation_apart(envs, document, call)
        else:
            is_late = envs.era.is_left_behind(document) and not is_taken_apart
            was_old = gave_observation or True in deciding or (is_late and _is_whole(envs, call))
        if flag := keyword(call, "return_info"):
            with draft.change(document, call, "`reset` calls") as editor:
                editor.remove_item(call.args, flag)
                if expect(flag.value, cst.Name).value != "True" and not is_discarded:
                    unpacking.take_first(editor, call)
        elif was_old and not _expects_info(document, call):
            with draft.change(document, call, "`reset` calls") as editor:
                unpacking.take_first(editor, call)


def _took_observation_apart(envs: Envs, document: Document, call: cst.Call) -> bool:
    """`a, b = env.reset()` and `env.reset()[0]` are how the pair is taken apart, too."""
    is_unpacked = unpacked_into(document, call) is not None
    shapes = [_observation_shape(each) for each in envs.owners(call)]
    if all(s is not None and (not s or (is_unpacked and s[0] not in (2, None))) for s in shapes):
        return False
    if not envs.era.is_surely_old(document):
        message = "If this was written for gym before 0.26, `reset` now needs `[0]` after it"
        envs.survey.draft.decide(document, call, message)
        return False
    return True


def _observation_shape(env: Value) -> Sequence[int | None] | None:
    is_stock = isinstance(env, Env) and all(each.made for each in env.layers[:-1])
    facts = env.core.facts if isinstance(env, Env) and is_stock else None
    return facts.observation_space.shape if facts and facts.observation_space else None


def _is_whole(envs: Envs, call: cst.Call) -> bool:
    """The pair that it gives today is never taken apart."""
    opened = [each.value for each in envs.survey.events(Unpack)]
    opened += [each.value for each in envs.survey.events(Use) if each.purpose == "part"]
    return not any(isinstance(each, ResetPair) and each.turn.site.node is call for each in opened)


def _check_arguments(envs: Envs, document: Document, call: cst.Call) -> None:
    """Old gym's wrappers passed any keyword on."""
    own = {syntax.dotted(each.keyword) for each in call.args} - {None, *_RESET_KEYWORDS}
    is_direct = any(isinstance(each, Super) for each in envs.survey.values_at(call.func))
    for env in envs.owners(call) if own and not is_direct else ():
        if isinstance(env, Env) and any(
            not (layer.cls and layer.cls.method("reset")) for layer in env.layers[:-1]
        ):
            message = f"Wrappers no longer pass `{min(map(str, own))}` on to `reset`: use `options`"
            envs.survey.draft.decide(document, call, message)


def report_indirect_calls(envs: Envs) -> None:
    """A method that is kept for later, or called by name, is out of the rewrite's reach."""
    survey = envs.survey
    for document in survey.draft.documents.values() if envs.era.uses_old_library else ():
        named: list[tuple[cst.CSTNode, cst.CSTNode, str | None]] = [
            (each, each, each.attr.value)
            for each in nodes(document, cst.Attribute)
            if each.attr.value in _CHANGED and not syntax.call_of(document, each)
        ]
        for call in nodes(document, cst.Call):
            if syntax.dotted(call.func) == "getattr" and len(call.args) > 1:
                named.append((call, call.args[0], literal(call.args[1].value)))
            elif method_name(call) == "env_method" and call.args:
                name = literal(call.args[0].value)
                if name in _CHANGED and not syntax.is_discarded(document, call):
                    survey.draft.decide(document, call, _CHANGED[name])
        for node, owner, name in named:
            is_env = any(isinstance(each, Env) for each in survey.values_at(owner))
            if name in _CHANGED and is_env and envs.era.is_old(document):
                survey.draft.decide(document, node, _CHANGED[name])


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
