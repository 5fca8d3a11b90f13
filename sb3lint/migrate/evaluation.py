"""`learn(eval_env=...)` becomes the `EvalCallback` that SB3 used to make of it."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis.events import Learn, Setup
from sb3lint.analysis.values import Callback, Items, Mutable, is_none
from sb3lint.fixes import importing
from sb3lint.fixes.editor import Editor, require
from sb3lint.migrate.survey import Survey, keyword

_KEYWORDS = ("eval_env", "eval_freq", "n_eval_episodes", "eval_log_path")
_TITLE = "evaluation during `learn`"


def port(survey: Survey) -> None:
    draft = survey.draft
    learning = {event.site.node for event in survey.events(Learn)}
    for document, call in survey.method_calls("learn"):
        given = {name: found for name in _KEYWORDS if (found := keyword(call, name))}
        if given and call not in learning:
            message = "If this is an SB3 model, give `learn` an `EvalCallback` for its `eval_*`"
            draft.decide(document, call, message)
        elif given:
            with draft.change(document, call, _TITLE) as editor:
                _use_callback(survey, editor, call, given)
    for node, setup in {each.site.node: each for each in survey.events(Setup)}.items():
        if isinstance(node, cst.Call) and (flag := keyword(node, "create_eval_env")):
            with draft.change(setup.site.document, node, _TITLE) as editor:
                editor.remove_item(node.args, flag)
                if editor.text(flag.value) != "False":
                    message = "SB3 no longer makes an env to evaluate on: add an `EvalCallback`"
                    draft.decide(setup.site.document, node, message)


def _use_callback(
    survey: Survey, editor: Editor, call: cst.Call, given: dict[str, cst.Arg]
) -> None:
    text = {name: editor.text(argument.value) for name, argument in given.items()}
    gone = list(given.values())
    # Without either of these, SB3 never evaluated.
    if text.get("eval_env", "None") == "None" or "eval_freq" not in text:
        editor.remove_item(call.args, *gone)
        return
    require(not any(map(is_none, survey.values_at(given["eval_env"]))))
    arguments = [text["eval_env"], *(f"{n}={text[n]}" for n in _KEYWORDS[1:3] if n in text)]
    if path := text.get("eval_log_path"):
        arguments += [f"log_path={path}", f"best_model_save_path={path}"]
    name = importing.name_for(editor, call, "stable_baselines3.EvalCallback")
    callback = f"{name}({', '.join(arguments)})"
    positional = [each for each in call.args if each.keyword is None]
    existing = keyword(call, "callback") or next(iter(positional[1:]), None)
    if existing is None:
        editor.replace(gone.pop(0), f"callback={callback}")
    elif isinstance(existing.value, cst.List) and existing.value.elements:
        editor.after(existing.value.elements[-1].value, f", {callback}")
    elif editor.text(existing.value) in ("None", "[]"):
        editor.replace(existing.value, callback)
    elif (values := survey.values_at(existing)) and all(isinstance(v, Callback) for v in values):
        editor.wrap(existing.value, "[", f", {callback}]")
    else:
        require(values and all(isinstance(each, Mutable | Items) for each in values))
        editor.wrap(existing.value, "[*", f", {callback}]")
    editor.remove_item(call.args, *gone)
