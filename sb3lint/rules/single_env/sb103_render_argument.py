"""A mode is passed to a single env's `render()`.

## What it finds

`env.render("human")` or `env.render(mode="rgb_array")` on a Gymnasium or gym 0.26 env. The mode is
chosen once, with `render_mode=`, when the env is made. VecEnvs, and classes whose own `render()`
takes a mode, are left alone.

## What happens

```text
TypeError: Wrapper.render() got an unexpected keyword argument 'mode'
TypeError: Wrapper.render() takes 1 positional argument but 2 were given
```

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1", render_mode="rgb_array")
env.reset()
frame = env.render(mode="rgb_array")
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1", render_mode="rgb_array")
env.reset()
frame = env.render()
```

## Fix

Removes the argument. Safe when it equals the env's known `render_mode`, and is not computed by a
call. Otherwise the mode is moved to the call that makes the env, which is unsafe: an env made with
`"human"` draws at every step, also during training.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import MethodCall, Render
from sb3lint.analysis.libraries import stepping
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, string
from sb3lint.findings import Fix
from sb3lint.fixes import making
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce
from sb3lint.sources.walk import walk


def check(analysis: Analysis) -> Iterator[Report]:
    for call in analysis.events(MethodCall):
        env, mode = call.receiver, call.arguments.first()
        if call.name != "render" or mode is None or not isinstance(env, Env):
            continue
        if env.package and stepping.rejects_render_argument(env):
            yield Report(
                call.site,
                call,
                f"{introduce(analysis, call.site, env)}: render() takes no arguments. Give"
                " `render_mode=` where the env is made",
                raises="TypeError",
                fix=partial(_fix, analysis, call, env),
                subject=env,
                basis=(syntax.callee(call.site.node), env),
            )


def _fix(analysis: Analysis, event: MethodCall, env: Env, editor: Editor) -> Fix:
    call = expect(event.site.node, cst.Call)
    wanted = string(event.arguments.first())
    require(
        wanted and len(call.args) == 1 and syntax.dotted(call.args[0].keyword) in (None, "mode")
    )
    editor.remove_item(call.args, call.args[0])
    modes = [render.mode for render in analysis.at(call, Render)]
    if modes and all(string(mode) == wanted for mode in modes):
        has_no_effect = not any(isinstance(n, cst.Call | cst.NamedExpr) for n in walk(call.args[0]))
        return editor.fix("Remove the argument", safe=has_no_effect)
    making.add_render_mode(editor, env, wanted or "")
    return editor.fix("Move the mode to where the env is made", safe=False)
