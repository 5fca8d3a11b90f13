"""`seed()` is called on an env that no longer has it.

## What it finds

`env.seed(n)` on a Gymnasium or gym 0.26 env, which is seeded through `reset(seed=n)`. VecEnvs,
spaces and classes that define their own `seed()` are left alone.

## What happens

The message names the outermost wrapper:

```text
AttributeError: 'TimeLimit' object has no attribute 'seed'
```

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
env.seed(42)
obs, info = env.reset()
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset(seed=42)
```

## Fix

Passes the seed to a `reset()` in the next statement, or else turns the call into `reset(seed=...)`.
Unsafe, because a reset also starts a new episode.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Access
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import NEW_PROTOCOL, Env
from sb3lint.findings import Fix
from sb3lint.fixes import methods
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce


def check(analysis: Analysis) -> Iterator[Report]:
    for access in analysis.events(Access):
        env = access.owner
        if access.name != "seed" or access.written or access.holder or not isinstance(env, Env):
            continue
        shipped = env.core.facts is not None and not any(layer.cls for layer in env.layers)
        lacks_it = access.found is False or (shipped and access.found is None)
        call = syntax.call_of(access.site.document, access.site.node)
        is_new = env.package == "gymnasium" or analysis.versions.gym.version >= (0, 26)
        if call and lacks_it and is_new and env.package and env.known_protocol == NEW_PROTOCOL:
            yield Report(
                access.site.at(call),
                access,
                f"{introduce(analysis, access.site, env)}, which has no seed(). Write"
                " `reset(seed=...)`",
                raises="AttributeError",
                fix=partial(_fix, call),
                subject=env,
                basis=(access.site.node, env),
            )


def _fix(call: cst.Call, editor: Editor) -> Fix:
    require(len(call.args) == 1 and not call.args[0].star)
    require(syntax.is_discarded(editor.document, call))
    method = expect(call.func, cst.Attribute)
    statement = editor.statement(call)
    following = editor.following(statement)
    wanted = f"{editor.text(method.value)}.reset()"
    resets = (
        [each for each in methods.calls_of(following, "reset") if editor.text(each) == wanted]
        if following
        else []
    )
    if resets:
        editor.add_argument(resets[0], f"seed={editor.text(call.args[0].value)}")
        editor.delete(statement)
    else:
        editor.replace(method.attr, "reset")
        editor.before(call.args[0], "" if call.args[0].keyword else "seed=")
    return editor.fix("Seed the env through `reset`", safe=False)
