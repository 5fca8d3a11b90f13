"""A write meant for the env lands on its wrapper.

## What it finds

`vec_env.set_attr("x", value)` or `vec_env.envs[i].x = value` where `x` belongs to the env but a
wrapper is around it. `make_vec_env()` always adds a `Monitor`, and `gym.make()` adds more. Envs
without wrappers are left alone.

## What happens

Nothing is raised. The outermost wrapper gets a new attribute, `get_attr("x")` reports the new
value, and the env goes on using the old one. A curriculum written this way never advances.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("Pendulum-v1", n_envs=2)
vec_env.set_attr("g", 3.0)
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("Pendulum-v1", n_envs=2)
vec_env.env_method("set_wrapper_attr", "g", 3.0)
```

## Fix

Sends the write to the env itself, with `env_method("set_wrapper_attr", ...)` or `.unwrapped`.
Unsafe, because the value now takes effect. `set_wrapper_attr` needs Gymnasium 1.0; before that,
give the env a setter method and call it with `env_method()`.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [Gymnasium: wrappers](https://gymnasium.farama.org/api/wrappers/)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis.events import Access
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.sources.walk import walk


def check(analysis: Analysis) -> Iterator[Report]:
    for access in analysis.events(Access):
        env, holder = access.owner, access.holder
        if _fails_first(analysis, access):
            continue
        if access.written and isinstance(env, Env) and env.fetched and isinstance(holder, Env):
            yield Report(
                access.site,
                access,
                f"This sets `{access.name}` on the {_outermost(env)} around the env, and the"
                f" {holder.class_name or 'env'} inside keeps its own. Use"
                ' `env_method("set_wrapper_attr", ...)` or `.unwrapped`',
                fix=partial(_fix, analysis, access.site.node, holder is env.core),
                subject=env,
            )


def _fails_first(analysis: Analysis, access: Access) -> bool:
    """`.envs` on a SubprocVecEnv raises before anything is set. That is SB201's."""
    if access.written is None or access.holder is None:
        return False
    chain = [node for node in walk(access.site.node) if node is not access.site.node]
    return any(e.name == "envs" and e.found is False for n in chain for e in analysis.at(n, Access))


def _outermost(env: Env) -> str:
    return "wrappers" if env.made else env.class_name or "wrapper"


def _fix(analysis: Analysis, node: cst.CSTNode, in_core: bool, editor: Editor) -> Fix:
    if isinstance(node, cst.Attribute):
        require(in_core)
        editor.before(node.attr, "unwrapped.")
        return editor.fix("Set it on the env itself", safe=False)
    call = expect(node, cst.Call)
    require(analysis.versions.gymnasium.version >= (1,) and len(call.args) >= 2)
    require(not any(each.star or each.keyword for each in call.args[:2]))
    editor.replace(expect(call.func, cst.Attribute).attr, "env_method")
    editor.before(call.args[0], f"{editor.quoted('set_wrapper_attr', call)}, ")
    if len(call.args) > 2 and call.args[2].keyword is None:
        editor.before(call.args[2], "indices=")
    return editor.fix("Set it through `set_wrapper_attr`", safe=False)
