"""Threading a recurrent policy's state through a loop."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Advance, Predict, Reset, Step
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import RUNNING, VecEnv
from sb3lint.findings import Fix
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor, end_of, expect, require


def _own_loops(site: Site) -> list[cst.CSTNode]:
    loops = [each.loop.node for each in site.context.passes if each.loop.frame is site.frame]
    require(loops and not any(isinstance(loop, cst.CompFor) for loop in loops))
    return loops


def _set_argument(editor: Editor, predict: Predict, name: str, value: str) -> None:
    entry = predict.arguments.keywords.get(name)
    if entry is None:
        editor.add_argument(expect(predict.site.node, cst.Call), f"{name}={value}")
    else:
        editor.replace(expect(entry.site.node, cst.Arg).value, value)


def carry_state(predict: Predict, editor: Editor) -> Fix:
    call = predict.site.node
    loop = _own_loops(predict.site)[-1]
    parent = editor.parent(call)
    if isinstance(parent, cst.Subscript):
        statement = expect(editor.parent(parent), cst.Assign)
        require(editor.text(parent).endswith("[0]") and len(statement.targets) == 1)
        state = editor.fresh(call, "lstm_states")
        editor.after(expect(statement.targets[0].target, cst.Name), f", {state}")
        editor.replace_between(end_of(editor.span(call)), end_of(editor.span(parent)), "")
    else:
        target = unpacking.targets_of(editor, call, 2)[1]
        state = editor.text(target)
        if state.startswith("_"):
            state = editor.fresh(call, "lstm_states")
            editor.replace(target, state)
    editor.insert_before(loop, f"{state} = None")
    _set_argument(editor, predict, "state", state)
    return editor.fix("Carry the state from call to call", safe=False)


def mark_episodes(analysis: Analysis, predict: Predict, editor: Editor) -> Fix:
    loops = _own_loops(predict.site)
    frame, env = predict.site.frame, predict.env
    outermost = next(p.loop for p in predict.site.context.passes if p.loop.frame is frame)

    def is_here(event: Advance) -> bool:
        return event.env is env and event.site.frame is frame and event.site.within(outermost)

    steps = list(filter(is_here, analysis.events(Step)))
    stepped_on = any(e.outcome != RUNNING for step in steps for e in step.after)
    if isinstance(env, VecEnv) and stepped_on:
        dones = unpacking.targets_of(editor, steps[0].site.node, 4)[2]
        starts = editor.fresh(dones, "episode_starts")
        if editor.text(dones) == "_":
            editor.replace(dones, starts)
        else:
            editor.insert_after(editor.statement(dones), f"{starts} = {editor.text(dones)}")
        editor.insert_before(loops[0], f"{starts} = None")
        _set_argument(editor, predict, "episode_start", starts)
        return editor.fix("Pass the done flags as `episode_start`", safe=False)
    state = editor.text(unpacking.targets_of(editor, predict.site.node, 2)[1])
    for reset in filter(is_here, analysis.events(Reset)):
        editor.insert_after(editor.statement(reset.site.node), f"{state} = None")
    return editor.fix("Clear the state at each reset", safe=False)
