"""A VecEnv is given where a single env is needed.

## What it finds

A VecEnv passed to `Monitor`, a Gymnasium wrapper or `check_env()`, or returned by the factory of
another VecEnv. Wrap or check each env before it is vectorized, or use the matching Vec wrapper.

## What happens

```text
TypeError: Expected env to be a `gymnasium.Env` but got <class '...DummyVecEnv'>
AssertionError: Your environment must inherit from the gymnasium.Env class
```

## Example

```python
import gymnasium as gym
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([lambda: gym.make("CartPole-v1")])
vec_env = Monitor(vec_env)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

vec_env = DummyVecEnv([lambda: gym.make("CartPole-v1")])
vec_env = VecMonitor(vec_env)
```

## Fix

Replaces `Monitor` with `VecMonitor`. Unsafe: it takes fewer arguments, and around `VecNormalize` it
records normalized rewards. The other cases have no fix.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [SB3: Monitor](https://stable-baselines3.readthedocs.io/en/master/common/monitor.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Factory, Given
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import VecEnv
from sb3lint.findings import Fix
from sb3lint.fixes import importing
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    for given in analysis.events(Given):
        vec, symbol = given.value, given.symbol
        if not isinstance(vec, VecEnv):
            continue
        fails = protocols.is_gymnasium(analysis.versions, symbol.package)
        # Only since 1.0 does Gymnasium's bare Wrapper look at what it is given.
        fails &= symbol.name != "Wrapper" or analysis.versions.gymnasium.version >= (1,)
        fails |= symbol.name == "Monitor" and (vec.size or 1) > 1
        if symbol.name == "check_env" or (symbol.role == "wrapper" and fails):
            taker = given.taker
            at = taker.origin if taker and taker.cls else given.site
            name = taker.class_name if taker else symbol.name
            way = "Use `VecMonitor`" if name == "Monitor" else "Give it the env before vectorizing"
            yield Report(
                at,
                given,
                f"{name} needs a single env, and is given a VecEnv"
                f" ({place(analysis, vec.origin)}). {way}",
                raises="AssertionError",
                fix=partial(_fix, at.node) if name == "Monitor" else None,
                subject=vec,
                basis=(given.argument.node, vec),
            )
    for factory in analysis.events(Factory):
        if isinstance(product := factory.product, VecEnv):
            yield Report(
                factory.site,
                factory,
                f"{factory.symbol.name} needs single envs, and its factory returns a VecEnv"
                f" ({place(analysis, product.origin)}). Vectorize only once",
                subject=product,
            )


def _fix(node: cst.CSTNode, editor: Editor) -> Fix:
    call = expect(node, cst.Call)
    kept = (None, "filename", "info_keywords")
    require(all(syntax.dotted(each.keyword) in kept and not each.star for each in call.args))
    require(sum(each.keyword is None for each in call.args) <= 2)
    editor.replace(call.func, importing.name_for(editor, call, "stable_baselines3.VecMonitor"))
    return editor.fix("Use `VecMonitor`", safe=False)
