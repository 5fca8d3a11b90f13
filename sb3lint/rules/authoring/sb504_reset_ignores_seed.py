"""`reset` takes `seed` and never uses it.

## What it finds

A `reset` that ignores its `seed`, in an env that draws random numbers or in a wrapper, which must
pass it to the env inside. An env with no randomness is left alone.

## What happens

There is no error, and SB3's `check_env` passes. `reset(seed=0)` gives a different episode each
time, so runs cannot be repeated.

## Example

```python
import gymnasium as gym


class Coin(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.side = int(self.np_random.integers(2))
        return self.side, {}

    def step(self, action):
        return self.side, float(action == self.side), True, False, {}
```

## Use instead

```python
import gymnasium as gym


class Coin(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.side = int(self.np_random.integers(2))
        return self.side, {}

    def step(self, action):
        return self.side, float(action == self.side), True, False, {}
```

## Fix

Calls `super().reset(seed=seed)`, or passes `seed` to the wrapped env. Always unsafe: seeded runs
change. That seeds `self.np_random` only, so an env that draws from `random` or `np.random` gets no
fix: move its draws to that generator.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sb3lint.analysis import syntax
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.sites import Site
from sb3lint.analysis.values import Env, Function
from sb3lint.findings import Fix
from sb3lint.fixes import methods, seeding
from sb3lint.fixes.editor import Editor, require
from sb3lint.rules.authoring import contracts
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for event, env, hook in contracts.own_methods(analysis, "reset"):
        function = hook.function
        if function.origin.document is not analysis.document or not _drops_seed(function):
            continue
        if not contracts.owes_new_protocol(analysis, env):
            continue
        draw = next(filter(None, (each.draws for each in env.hooks.values())), None)
        if env.is_wrapper and methods.calls_of(function.node, "reset"):
            effect, draw = "never reaches the wrapped env. Pass `seed=seed` on", None
        elif draw is not None and not env.is_wrapper:
            effect = "has no effect on the random numbers. Call `super().reset(seed=seed)` and draw"
            effect += " from `self.np_random`"
        else:
            continue
        yield Report(
            function.origin,
            event,
            f"reset() never uses its `seed`, which {effect}",
            evidence=[(draw, "a random number is drawn here")],
            fix=partial(_fix, env, function, draw),
        )


def _drops_seed(function: Function) -> bool:
    carrier = function.carrier("seed")
    read = syntax.names(function.origin.document, function.node).reads
    return carrier is not None and carrier not in read and "locals" not in read


def _fix(env: Env, function: Function, draw: Site | None, editor: Editor) -> Fix:
    # Seeding `np_random` is no cure for an env that draws from another generator.
    require(draw is None or "np_random" in draw.document.text(draw.document.span(draw.node)))
    seeding.pass_on(editor, env, function, ["seed"])
    return editor.fix("Use the seed", safe=False)
