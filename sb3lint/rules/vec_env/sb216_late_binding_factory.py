"""Env factories capture a loop variable that has moved on when they run.

## What it finds

A lambda or inner function that is made in a loop, reads the loop's variable, and is called by a
VecEnv after the loop has gone on. A factory that is called within its own iteration is left alone.

## What happens

Nothing is raised. Python looks the variable up when the factory is called, so every worker gets the
last seed, level or data file.

## Example

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([lambda: gym.make("Pendulum-v1", g=g) for g in (2.0, 9.8)])
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([lambda g=g: gym.make("Pendulum-v1", g=g) for g in (2.0, 9.8)])
```

## Fix

Binds the variable as a default argument: `lambda i=i: ...`. Unsafe, because the workers now get
different envs and results change.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [Python: programming FAQ, on lambdas in a loop](https://docs.python.org/3/faq/programming.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sb3lint.analysis.events import Vectorize
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Function
from sb3lint.findings import Fix
from sb3lint.fixes import methods
from sb3lint.fixes.editor import Editor
from sb3lint.rules.base import Report
from sb3lint.rules.wording import listed


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Vectorize):
        for factory, names in event.late:
            variables = listed([f"`{name}`" for name in names], "and")
            defaults = ", ".join(f"{name}={name}" for name in names)
            yield Report(
                factory.origin,
                event,
                f"This factory reads {variables} only after the loop has ended, so every env gets"
                f" the last value. Bind it now: `{defaults}`",
                fix=partial(_fix, factory, defaults),
            )


def _fix(factory: Function, defaults: str, editor: Editor) -> Fix:
    methods.add_parameters(editor, factory.node, defaults)
    return editor.fix("Bind the variables as default arguments", safe=False)
