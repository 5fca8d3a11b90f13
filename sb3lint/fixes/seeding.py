"""Making an env's `reset` use its `seed` and `options`."""

from __future__ import annotations

import re
from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.values import Env, Function
from sb3lint.fixes import methods
from sb3lint.fixes.editor import Editor, expect


def pass_on(editor: Editor, env: Env, function: Function, names: Sequence[str]) -> bool:
    """Hand these parameters to the next `reset`. Say whether that is sure to accept them."""
    node = expect(function.node, cst.FunctionDef)
    carrier = function.carrier("seed")
    inherited = env.cls.method("reset", function.owner) if env.cls else None
    onward = [
        call
        for call in methods.calls_of(node, "reset")
        if re.fullmatch(
            r"super\(.*\)|self\.env" if env.is_wrapper else r"super\(.*\)",
            editor.text(expect(call.func, cst.Attribute).value),
        )
    ]
    seed = "seed" if carrier in (None, "seed") else f'{carrier}.get("seed")'
    if not onward:
        if "seed" in names and not env.is_wrapper and inherited is None and env.facts is None:
            methods.prepend(editor, node, f"super().reset(seed={seed})")
        return True
    call = onward[0]
    given = {syntax.dotted(argument.keyword) for argument in call.args}
    if None in given:
        return True
    wanted = [name for name in names if name not in given]
    next_resets = [inherited, *(layer.cls.method("reset") for layer in env.layers[1:] if layer.cls)]
    accepted = all(each.takes(name) for each in next_resets if each for name in wanted)
    if wanted:
        editor.add_argument(
            call, ", ".join(f"{name}={seed if name == 'seed' else name}" for name in wanted)
        )
    return accepted and not (env.is_wrapper and env.core.presumed)
