"""An env's or a wrapper's own `step`: `done` becomes `terminated` and `truncated`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Hook
from sb3lint.analysis.values import StepResult, options
from sb3lint.fixes.editor import Editor, require
from sb3lint.migrate.callers import flag_names
from sb3lint.migrate.envs import Envs, Member
from sb3lint.migrate.flags import Flags
from sb3lint.migrate.limits import Limits

_NO_DICTS = cst.BaseString | cst.BaseNumber | cst.List | cst.Tuple | cst.Set
_TERMINATED = "`done` became `terminated`. If it can mean that time ran out, make that `truncated`"
_KEPT = (
    "`done` became `terminated`, any step limit too: the code that read `TimeLimit.truncated` "
    "never took that for a timeout"
)
_TRUNCATED = "The step limit became `truncated`; any other end of an episode, `terminated`"


@dataclass
class Ported:
    unpackings: set[cst.CSTNode] = field(default_factory=set)
    """Those of inner steps that have been rewritten."""
    ending: set[cst.CSTNode] = field(default_factory=set)
    """The methods that have a say in when an episode ends."""


def port(envs: Envs) -> Ported:
    draft = envs.survey.draft
    passed_on = {
        site.node
        for hook in envs.survey.events(Hook)
        for site, value in hook.returns
        if any(isinstance(each, StepResult) and not each.turn.batched for each in options(value))
    }
    ported = Ported()
    for step in envs.steps.values():
        with draft.change(step.document, step.node, "`step` methods") as editor:
            returns = [
                (each, each.value)
                for each in syntax.returns(step.node)
                if each.value is not None
                and passed_on.isdisjoint((each, each.value))
                and not envs.is_single_call(each.value, "step")
            ]
            flags = _return_five(envs, editor, step, returns)
            ported.unpackings |= flags.unpackings
            if flags.decides or flags.guessed or flags.found_limit:
                ported.ending.add(step.node)
            _annotate(editor, step.node)
    return ported


def _return_five(
    envs: Envs,
    editor: Editor,
    step: Member,
    returns: Sequence[tuple[cst.Return, cst.BaseExpression]],
) -> Flags:
    stays_terminal = envs.time_limit_key.must_stay_terminal(step.cls)
    flags = Flags(envs, editor, step, Limits(step, is_blind=stays_terminal))
    fours = []
    for statement, value in returns:
        if not isinstance(value, cst.Tuple | cst.List):
            _unpack_and_return(editor, statement, value)
            flags.guessed = True
        elif len(value.elements) == 4:
            require(all(isinstance(each, cst.Element) for each in value.elements))
            fours.append((statement, value.elements[2].value, value.elements[3].value))
    flags.split(fours)
    for _, _, info in fours:
        if isinstance(info, _NO_DICTS) or syntax.dotted(info) == "None":
            envs.survey.draft.decide(step.document, info, "Gymnasium needs a dict for `info`")
    if flags.found_limit:
        envs.survey.draft.tell(step.document, step.node, _TRUNCATED)
    elif flags.guessed:
        envs.survey.draft.tell(step.document, step.node, _KEPT if stays_terminal else _TERMINATED)
    return flags


def _unpack_and_return(editor: Editor, statement: cst.Return, value: cst.BaseExpression) -> None:
    """Four values that are put together somewhere else."""
    obs, reward, info = (editor.fresh(statement, name) for name in ("obs", "reward", "info"))
    terminated, _ = flag_names(editor, statement)
    unpacked = f"{obs}, {reward}, {terminated}, {info} = "
    editor.replace_between(editor.span(statement), editor.span(value), unpacked)
    editor.insert_after(statement, f"return {obs}, {reward}, {terminated}, False, {info}")


def _annotate(editor: Editor, function: cst.FunctionDef) -> None:
    annotation = function.returns.annotation if function.returns else None
    if isinstance(annotation, cst.Subscript) and len(annotation.slice) == 4:
        editor.insert_item(annotation.slice[3], "bool")
