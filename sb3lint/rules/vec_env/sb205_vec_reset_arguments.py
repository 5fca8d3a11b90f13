"""`seed` or `options` is passed to a VecEnv's `reset()`.

## What it finds

`vec_env.reset(seed=...)` or `vec_env.reset(options=...)`. A VecEnv's `reset()` takes no arguments:
`seed()` and `set_options()` store them for the next reset.

## What happens

```text
TypeError: DummyVecEnv.reset() got an unexpected keyword argument 'seed'
```

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset(seed=42)
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
vec_env.seed(42)
obs = vec_env.reset()
```

## Fix

Moves the arguments to `seed()` and `set_options()` calls just before the reset. Safe when only
VecEnvs can reach the line, and the seed is one number, never None. `set_options()` needs SB3 2.2.1.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Reset
from sb3lint.analysis.libraries import stepping
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Array, Count, Items, Mutable, VecEnv, integer
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, end_of, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce, listed

_SETTERS = {"seed": "seed", "options": "set_options"}


def check(analysis: Analysis) -> Iterator[Report]:
    for reset in analysis.events(Reset):
        vec = reset.env
        if not isinstance(vec, VecEnv) or reset.arguments.first() is None:
            continue
        if not stepping.resets_with_arguments(vec):
            given = [
                f"`{_SETTERS[name]}()`" for name in _SETTERS if name in reset.arguments.keywords
            ]
            yield Report(
                reset.site,
                reset,
                f"{introduce(analysis, reset.site, vec)}: reset() takes no arguments. Call"
                f" {listed(given or ['`seed()`'], 'and')} before it",
                raises="TypeError",
                fix=partial(_fix, analysis, reset.site.node),
                subject=vec,
                basis=(syntax.callee(reset.site.node), vec),
            )


def _fix(analysis: Analysis, node: cst.CSTNode, editor: Editor) -> Fix:
    call = expect(node, cst.Call)
    vec = editor.text(expect(call.func, cst.Attribute).value)
    require(re.fullmatch(r"[\w.]+(\.get_env\(\))?", vec))
    statement = editor.statement(call)
    # Nothing may run between the new calls and the reset, and the reset must surely run.
    plain = cst.Subscript | cst.Attribute | cst.Assign | cst.AnnAssign | cst.Expr | cst.Return
    around = itertools.takewhile(
        lambda n: n is not statement, syntax.ancestors(editor.document, call)
    )
    require(isinstance(statement, plain) and all(n is call or isinstance(n, plain) for n in around))
    lines = []
    safe = True
    for argument in call.args:
        name = syntax.dotted(argument.keyword) or ("seed" if argument is call.args[0] else "")
        require(name in _SETTERS and not argument.star)
        # Gymnasium's vector envs take a seed for each env, and `seed()` only one number.
        given = analysis.values_at(argument) if name == "seed" else []
        safe &= not any(isinstance(each, Array | Items | Mutable) for each in given)
        if editor.text(argument.value) != "None":
            # `seed(None)` draws a new seed, where `reset(seed=None)` keeps the one that is set.
            is_computed = isinstance(argument.value, cst.BinaryOperation | cst.Call)
            safe &= is_computed or all(
                isinstance(v, Count) or integer(v) is not None for v in given
            )
            require(name == "seed" or analysis.versions.sb3.version >= (2, 2, 1))
            lines.append(f"{vec}.{_SETTERS[name]}({editor.text(argument.value)})")
    require("#" not in editor.text(call))
    if lines:
        editor.insert_before(statement, *lines)
    editor.replace_between(end_of(editor.span(call.func)), end_of(editor.document.span(call)), "()")
    return editor.fix("Pass the arguments before the reset", safe=safe)
