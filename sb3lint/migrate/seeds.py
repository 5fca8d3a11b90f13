"""Seeding: `env.seed(n)`, and the generator that `np_random` has become."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.values import Env, Super
from sb3lint.fixes import importing
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge.envs import ATARI
from sb3lint.migrate.callers import is_also, report_undecided
from sb3lint.migrate.draft import Draft
from sb3lint.migrate.envs import Envs, Receiver
from sb3lint.migrate.survey import method_name, nodes, reads
from sb3lint.sources.document import Document

_OTHER_NUMBERS = "A seed gives other random numbers under Gymnasium than under gym before 0.22"
_ONLY_THE_GENERATOR = (
    "This seeds `np_random`. An env with its own generator, as Atari's, needs `reset(seed=...)`"
)
_GENERATOR_METHODS = {"randint": "integers", "random_sample": "random"}
_TOOK_DIMENSIONS = {"rand": "random", "randn": "standard_normal"}
_OLD_METHODS = (*_GENERATOR_METHODS, *_TOOK_DIMENSIONS)
_NOT_IN_GENERATOR = ("seed", "get_state", "set_state", "random_integers")


def port_calls(envs: Envs) -> None:
    """An env with a `seed` of its own keeps it, and is reached through its wrappers later."""
    draft, told = envs.survey.draft, set()
    for document, call in envs.survey.method_calls("seed"):
        owners = [each for each in envs.owners(call) if isinstance(each, Env)]
        if envs.receiver(call) is not Receiver.SINGLE or not owners:
            # Much else has a `seed`; what also has `reset` or `step` may well be an env.
            is_stepped = is_also(envs, document, call, "reset", "step")
            if is_stepped or envs.receiver(call) is Receiver.MIXED:
                report_undecided(envs, document, call, "`seed` is gone: give the seed to `reset`")
            continue
        pinned = envs.era.pinned_gym(document.path)
        if envs.era.is_old(document) and (pinned or ()) < (0, 22) and document not in told:
            told.add(document)
            draft.tell(document, call, _OTHER_NUMBERS)
        seen = envs.survey.values_at(call.func)
        after = next((each.after for each in seen if isinstance(each, Super)), None)
        classes = [layer.cls for env in owners for layer in env.layers if layer.cls]
        if any(cls.method("seed", after) for cls in classes):
            continue
        with draft.change(document, call, "`seed` calls") as editor:
            require(len(call.args) < 2 and not any(each.star for each in call.args))
            if after is not None:
                _port_inherited(editor, call)
            elif call.args and (reset := _next_reset(editor, call)):
                editor.delete(editor.statement(call))
                editor.add_argument(reset, f"seed={editor.text(call.args[0].value)}")
            else:
                _seed_generator(editor, call, editor.text(expect(call.func, cst.Attribute).value))
                if any(env.core.vague or env.core.facts is ATARI for env in owners):
                    draft.tell(document, call, _ONLY_THE_GENERATOR)


def _port_inherited(editor: Editor, call: cst.Call) -> None:
    """`super().seed(n)`."""
    function = expect(editor.enclosing(call, cst.FunctionDef), cst.FunctionDef)
    require(function.params.params)
    _seed_generator(editor, call, function.params.params[0].name.value)


def _seed_generator(editor: Editor, call: cst.Call, env: str) -> None:
    """What `seed` did, and no more: a `reset` would also end the episode, and use up draws."""
    seed = editor.text(call.args[0].value) if call.args else ""
    numpy = importing.module_name(editor, call, "numpy")
    line = f"{env}.np_random = {numpy}.random.default_rng({seed})"
    if isinstance(statement := editor.parent(call), cst.Return):
        # It gave a list of the seeds.
        require(call.args and syntax.dotted(call.args[0].value))
        editor.insert_before(statement, line)
        editor.replace(call, f"[{seed}]")
    else:
        require(isinstance(statement, cst.Expr))
        editor.replace(call, line)


def _next_reset(editor: Editor, call: cst.Call) -> cst.Call | None:
    """A plain `reset()` of the same env, with nothing before it but the seeding of other things."""
    owner, statement = syntax.dotted(syntax.receiver(call)), editor.parent(call)
    if not owner or not isinstance(statement, cst.Expr) or _calls_in(editor, call.args[0]):
        return None
    following = editor.following(statement)
    while following is not None:
        later = getattr(following, "value", None)
        if not isinstance(later, cst.Call):
            break
        if syntax.dotted(syntax.receiver(later)) == owner:
            return later if method_name(later) == "reset" and not later.args else None
        is_plain = isinstance(following, cst.Expr) and _calls_in(editor, following) == [later]
        if not is_plain or method_name(later) not in ("seed", "manual_seed"):
            break
        following = editor.following(following)
    return None


def _calls_in(editor: Editor, node: cst.CSTNode) -> list[cst.Call]:
    return nodes(editor.document, cst.Call, node)


def port_generators(draft: Draft, *, is_old: bool) -> None:
    """Old gym gave envs a `RandomState`; Gymnasium gives a `Generator`."""
    documents = draft.documents.values()
    generators = {each: _generators(each) for each in documents if "np_random" in each.code}
    is_handed_on = is_old and any(_hands_on(*each) for each in generators.items())
    for document in documents if is_handed_on else generators:
        for call in nodes(document, cst.Call):
            owner, name = syntax.dotted(syntax.receiver(call)), method_name(call)
            if owner in generators.get(document, ()):
                _port_draw(draft, document, call)
            elif is_handed_on and name in _OLD_METHODS and _is_given(document, call):
                message = f"If this is an env's `np_random`, it has no `{name}` now"
                draft.decide(document, call, message)


def _hands_on(document: Document, generators: set[str]) -> bool:
    given = [each.value for each in nodes(document, cst.Arg)]
    given += [each.value for each in nodes(document, cst.Return) if each.value]
    return any(
        (syntax.dotted(each) or "") in generators
        or (isinstance(each, cst.Attribute) and each.attr.value == "np_random")
        for each in given
    )


def _is_given(document: Document, call: cst.Call) -> bool:
    """Its receiver is a parameter, or an attribute of one: no module such as `np.random`."""
    function = syntax.enclosing(document, call, cst.FunctionDef)
    root = (syntax.dotted(syntax.receiver(call)) or "").partition(".")[0]
    return function is not None and root in (e.name.value for e in syntax.parameters(function))


def _generators(document: Document) -> set[str]:
    """What holds gym's generator here: `x.np_random` unless the file sets its own, and so on."""
    names = (syntax.dotted(each) or "" for each in nodes(document, cst.Attribute))
    found = {name for name in names if name.endswith(".np_random")}
    for statement in nodes(document, cst.Assign):
        first = syntax.dotted(next(syntax.leaves(statement.targets[0].target), None))
        maker = syntax.dotted(statement.value.func) if isinstance(statement.value, cst.Call) else ""
        is_made = (maker or "").rpartition(".")[2] in ("np_random", "default_rng")
        if first and (is_made or syntax.dotted(statement.value) in found):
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
