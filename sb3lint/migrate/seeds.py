"""Seeding: `env.seed(n)`, and the generator that `np_random` has become."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.values import Env, Super
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.migrate.draft import Draft
from sb3lint.migrate.envs import Envs, Receiver
from sb3lint.migrate.survey import method_name, nodes, reads
from sb3lint.sources.document import Document

_GENERATOR_METHODS = {"randint": "integers", "random_sample": "random"}
_TOOK_DIMENSIONS = {"rand": "random", "randn": "standard_normal"}
_NOT_IN_GENERATOR = ("seed", "get_state", "set_state", "random_integers")


def port_calls(envs: Envs) -> None:
    """An env with a `seed` of its own keeps it; SB107's fix reaches it through wrappers."""
    draft = envs.survey.draft
    for document, call in envs.survey.method_calls("seed"):
        owners = [each for each in envs.owners(call) if isinstance(each, Env)]
        if envs.receiver(call) is not Receiver.SINGLE or not owners:
            continue
        seen = envs.survey.values_at(call.func)
        after = next((each.after for each in seen if isinstance(each, Super)), None)
        classes = [layer.cls for env in owners for layer in env.layers if layer.cls]
        if any(cls.method("seed", after) for cls in classes):
            continue
        function = syntax.enclosing(document, call, cst.FunctionDef)
        with draft.change(document, call, "`seed` calls") as editor:
            is_own = any(each.node is function for each in envs.members("__init__"))
            if after is not None and not any(env.is_wrapper for env in owners):
                # Old gym's `Env.seed` did nothing.
                require(syntax.is_discarded(document, call) and not owners[0].facts)
                editor.delete(editor.statement(call))
            elif isinstance(statement := document.parent(call), cst.Return):
                _seed_and_return(editor, statement, call)
            else:
                _seed_through_reset(editor, call, is_own and _is_self(call, function))


def _is_self(call: cst.Call, function: cst.FunctionDef | None) -> bool:
    params = function.params.params if function else ()
    return bool(params) and syntax.dotted(syntax.receiver(call)) == params[0].name.value


def _seed_and_return(editor: Editor, statement: cst.Return, call: cst.Call) -> None:
    """`return env.seed(seed)`, which gave a list of the seeds."""
    seed = syntax.dotted(call.args[0].value) if len(call.args) == 1 else None
    require(seed and not call.args[0].star)
    owner = editor.text(expect(call.func, cst.Attribute).value)
    editor.insert_before(statement, f"{owner}.reset(seed={seed})")
    editor.replace(call, f"[{seed}]")


def _seed_through_reset(editor: Editor, call: cst.Call, under_construction: bool) -> None:
    require(syntax.is_discarded(editor.document, call) and len(call.args) < 2)
    statement = editor.statement(call)
    is_bare = "#" not in editor.document.line((at := editor.span(call)).cell, at.end_line)
    if not call.args and is_bare:
        editor.delete(statement)
        return
    seed = editor.text(call.args[0].value) if call.args else "None"
    if under_construction:
        editor.replace(call, f"super().reset(seed={seed})")
    elif is_bare and (reset := _next_reset(editor, call)):
        editor.delete(statement)
        editor.add_argument(reset, f"seed={seed}")
    else:
        editor.replace(expect(call.func, cst.Attribute).attr, "reset")
        if call.args and call.args[0].keyword is None:
            editor.before(call.args[0], "seed=")


def _next_reset(editor: Editor, call: cst.Call) -> cst.Call | None:
    """A plain `reset()` of the same env on the very next line."""
    line = editor.parent(editor.statement(call))
    siblings = list(getattr(editor.parent(line) if line else None, "body", ()))
    if not isinstance(line, cst.SimpleStatementLine) or line is siblings[-1]:
        return None
    following = siblings[siblings.index(line) + 1]
    if not isinstance(following, cst.SimpleStatementLine) or editor.span(line).line == 1:
        return None
    reset = getattr(following.body[0], "value", None)
    if not isinstance(reset, cst.Call) or method_name(reset) != "reset" or reset.args:
        return None
    owner = syntax.dotted(syntax.receiver(call))
    return reset if owner and syntax.dotted(syntax.receiver(reset)) == owner else None


def port_generators(draft: Draft) -> None:
    """Old gym gave envs a `RandomState`; Gymnasium gives a `Generator`."""
    for document in draft.documents.values():
        if "np_random" not in document.code:
            continue
        generators = _generators(document)
        for call in nodes(document, cst.Call):
            if syntax.dotted(syntax.receiver(call)) in generators:
                _port_draw(draft, document, call)


def _generators(document: Document) -> set[str]:
    """What holds gym's generator here: `x.np_random` unless the file sets its own, and so on."""
    names = (syntax.dotted(each) or "" for each in nodes(document, cst.Attribute))
    found = {name for name in names if name.endswith(".np_random")}
    for statement in nodes(document, cst.Assign):
        first = syntax.dotted(next(syntax.leaves(statement.targets[0].target), None))
        maker = syntax.dotted(statement.value.func) if isinstance(statement.value, cst.Call) else ""
        if first and maker and maker.rpartition(".")[2] == "np_random":
            found.add(first)
        elif first and syntax.dotted(statement.value) != "None":
            found.discard(first)
    return {name for name in found if "." in name or reads(document, name)}


def _port_draw(draft: Draft, document: Document, call: cst.Call) -> None:
    name = method_name(call) or ""
    if name in _NOT_IN_GENERATOR:
        draft.decide(document, call, f"`np_random` is a `Generator` now, which has no `{name}`")
    elif successor := _GENERATOR_METHODS.get(name) or _TOOK_DIMENSIONS.get(name):
        with draft.change(document, call, "random draws") as editor:
            editor.replace(expect(call.func, cst.Attribute).attr, successor)
            if name in _TOOK_DIMENSIONS and (len(call.args) > 1 or any(a.star for a in call.args)):
                editor.before(call.args[0], "(")
                editor.after(call.args[-1].value, ",)" if len(call.args) == 1 else ")")
