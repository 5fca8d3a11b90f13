"""A single env is given to a Vec wrapper.

## What it finds

A single env passed to `VecNormalize`, `VecFrameStack`, `VecMonitor` or another Vec wrapper. Models
vectorize an env for you; these wrappers do not.

## What happens

The message names the env's outermost wrapper:

```text
AttributeError: 'TimeLimit' object has no attribute 'num_envs'
```

## Example

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import VecNormalize

env = gym.make("CartPole-v1")
vec_env = VecNormalize(env)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

env = gym.make("CartPole-v1")
vec_env = VecNormalize(DummyVecEnv([lambda: env]))
```

## Fix

Wraps the argument in `DummyVecEnv([lambda: ...])` and adds the import. Safe when the argument is a
single env on every path; unsafe for a Vec wrapper of your own.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis.events import Given
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env
from sb3lint.findings import Fix
from sb3lint.fixes import importing
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place
from sb3lint.sources.walk import walk


def check(analysis: Analysis) -> Iterator[Report]:
    for given in analysis.events(Given):
        env, taker = given.value, given.taker
        # An annotation such as `gym.Env` is often written for a VecEnv too.
        if not isinstance(env, Env) or env.presumed or given.symbol.role != "vec_wrapper":
            continue
        if not any(layer.holds_vec_env for layer in env.layers):
            own = taker if taker and taker.cls else None
            yield Report(
                own.origin if own else given.site,
                given,
                f"{own.class_name if own else given.symbol.name} needs a VecEnv, and is given a"
                f" single env ({place(analysis, env.origin)}). Wrap it in `DummyVecEnv`",
                raises="AttributeError",
                fix=partial(_fix, own.origin.node if own else given.argument.node, given),
                subject=env,
                basis=None if own else (given.argument.node, env),
            )


def _fix(node: cst.CSTNode, given: Given, editor: Editor) -> Fix:
    require(given.symbol.package == "stable_baselines3")
    argument = node.args[0] if isinstance(node, cst.Call) and node.args else expect(node, cst.Arg)
    unmovable = cst.Await | cst.NamedExpr | cst.Yield
    require(not argument.star and not any(isinstance(n, unmovable) for n in walk(argument)))
    require("super()" not in editor.text(argument) and not given.site.context.scope.is_class)
    dummy = importing.name_for(editor, argument, "stable_baselines3.DummyVecEnv")
    editor.wrap(argument.value, f"{dummy}([lambda: ", "])")
    return editor.fix("Wrap the env in `DummyVecEnv`", safe=argument is node)
