"""Changing the call that makes an env."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.values import Env
from sb3lint.fixes.editor import Editor, expect, require


def add_render_mode(editor: Editor, env: Env, mode: str) -> None:
    made = next((layer for layer in env.layers if layer.made), env.core)
    call = expect(made.origin.node, cst.Call)
    require(made.origin.document is editor.document and made.named_at is not None)
    own = env.core.cls.method("__init__") if env.core.cls else None
    require(own.takes("render_mode") if own else env.core.cls is None)
    require(not any(a.star or syntax.dotted(a.keyword) == "render_mode" for a in call.args))
    editor.add_argument(call, f'render_mode="{mode}"')
