"""Frames are taken from an env that was made without `render_mode`.

## What it finds

An env made without `render_mode` whose `render()` result is used, or that is given to `RecordVideo`
or `VecVideoRecorder`. The finding stands where the env is made. `make_vec_env()` with an id sets
`"rgb_array"` by itself and is left alone.

## What happens

`render()` warns and returns `None`, and the recorders refuse the env:

```text
WARN: You are calling render method without specifying any render mode.
ValueError: Render mode is None, which is incompatible with RecordVideo.
AssertionError: The render_mode must be 'rgb_array', not None
```

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
env.reset()
height, width, _ = env.render().shape
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1", render_mode="rgb_array")
env.reset()
height, width, _ = env.render().shape
```

## Fix

Adds `render_mode="rgb_array"` where the env is made. Unsafe: the env may not support that mode, and
rendering may need more packages.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import MethodCall, Render
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, is_none, string
from sb3lint.findings import Fix
from sb3lint.fixes import making
from sb3lint.fixes.editor import Editor
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    for render in analysis.events(Render):
        env = render.env
        if not is_none(render.mode) or not (render.recorder or _frame_is_taken(analysis, render)):
            continue
        taker = f"{render.recorder.name} records" if render.recorder else "render() is asked for"
        made = next((layer for layer in env.layers if layer.made), env.core)
        yield Report(
            made.origin,
            render,
            f"This env has no `render_mode`, so it draws nothing, but {taker} its frames"
            f' ({place(analysis, render.site)}). Add `render_mode="rgb_array"`',
            raises="TypeError",
            fix=partial(_fix, env),
        )


def _frame_is_taken(analysis: Analysis, render: Render) -> bool:
    """A class of the project may draw whatever its `render_mode` is."""
    parent = render.site.document.parent(render.site.node)
    modes = [call.arguments.first() for call in analysis.at(render.site.node, MethodCall)]
    if any(modes) and not (render.env.core.runner and "rgb_array" in map(string, modes)):
        # On a single env SB103 reports the argument, and its fix moves the mode.
        return False
    own_render = any(layer.cls for layer in render.env.layers[-1:])
    is_optional = isinstance(parent, cst.Assign) and _is_tested_for_none(render, parent)
    is_dropped = isinstance(parent, cst.Expr | cst.Return | cst.Comparison)
    return not (own_render or is_optional or is_dropped)


def _is_tested_for_none(render: Render, statement: cst.Assign) -> bool:
    """The mode is spelt out, and the code is ready to get no frame."""
    is_spelt_out = any(e.arguments and e.arguments.get("render_mode") for e in render.env.layers)
    name = syntax.dotted(statement.targets[0].target)
    return is_spelt_out and any(
        isinstance(node, cst.Comparison)
        and syntax.dotted(node.left) == name
        and syntax.dotted(node.comparisons[0].comparator) == "None"
        for node in syntax.nodes_of(render.site.document, None)
    )


def _fix(env: Env, editor: Editor) -> Fix:
    making.add_render_mode(editor, env, "rgb_array")
    return editor.fix('Add `render_mode="rgb_array"`', safe=False)
