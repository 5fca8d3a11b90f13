"""`reset` takes `seed` and never uses it.

## What it finds

A `reset` that ignores its `seed`, in an env that draws random numbers or in a wrapper, which must
pass it to the env inside. An env with no randomness is left alone. The finding is unsure for a
`reset` that seeds from another source; for an env that draws only from global generators, which
every program that gives it to SB3 seeds in the same process; and for a class that is neither
registered nor seen to reach SB3, in a project that trains on others.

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

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Construct
from sb3lint.analysis.libraries import presumed
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Function
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes import methods, seeding
from sb3lint.fixes.editor import Editor, require
from sb3lint.rules.authoring import contracts, usage
from sb3lint.rules.base import Report
from sb3lint.sources.walk import walk

_SEEDING = ("seed", "default_rng", "RandomState", "Random", "manual_seed", "set_random_seed")


def check(analysis: Analysis) -> Iterator[Report]:
    for event, env, hook in contracts.own_methods(analysis, "reset"):
        function = hook.function
        if function.origin.document is not analysis.document or not _drops_seed(function):
            continue
        if not contracts.owes_new_protocol(analysis, env):
            continue
        if _is_only_a_base(analysis, event, env):
            continue
        draws = [draw for each in env.hooks.values() for draw in each.draws]
        draw = draws[0].site if draws else None
        if env.is_wrapper and methods.calls_of(function.node, "reset") and _inner_takes_seed(env):
            effect, draw = "never reaches the wrapped env. Pass `seed=seed` on", None
        elif draw is not None and not env.is_wrapper:
            effect = "has no effect on the random numbers. Call `super().reset(seed=seed)` and draw"
            effect += " from `self.np_random`"
        else:
            continue
        repeats = _seeds_otherwise(function) or (
            draw and env.cls and usage.is_seeded_globally(analysis, env.cls, draws)
        )
        yield Report(
            function.origin,
            event,
            f"reset() never uses its `seed`, which {effect}",
            evidence=[(draw, "a random number is drawn here")],
            fix=partial(_fix, env, function, draw),
            doubts=contracts.doubts(analysis, env) | doubt_if(repeats, Doubt.NO_HARM_SHOWN),
        )


def _drops_seed(function: Function) -> bool:
    carrier = function.carrier("seed")
    read = syntax.names(function.origin.document, function.node).reads
    return carrier is not None and carrier not in read and "locals" not in read


def _seeds_otherwise(function: Function) -> bool:
    """It seeds a generator, or the env inside, from a source of its own choosing."""
    calls = [node for node in walk(function.node) if isinstance(node, cst.Call) and node.args]
    return any(
        (syntax.dotted(call.func) or "").rpartition(".")[2] in _SEEDING
        or any(syntax.dotted(each.keyword) == "seed" for each in call.args)
        for call in calls
        if not all(syntax.dotted(each.value) == "None" for each in call.args)
    )


def _is_only_a_base(analysis: Analysis, event: Construct, env: Env) -> bool:
    """Nothing makes one, and an heir has a `reset` of its own."""
    heirs = (each.instance.cls for each in analysis.events(Construct))
    return isinstance(event.site.node, cst.ClassDef) and any(
        cls and env.cls in cls.mro[1:] and "reset" in cls.scope.slots for cls in heirs
    )


def _inner_takes_seed(env: Env) -> bool:
    resets = (layer.cls.method("reset") for layer in env.layers[1:] if layer.cls)
    return all(each.takes("seed") for each in resets if each) and not presumed.is_adapter(env)


def _fix(env: Env, function: Function, draw: Site | None, editor: Editor) -> Fix:
    # Seeding `np_random` is no cure for an env that draws from another generator.
    require(draw is None or "np_random" in syntax.names(draw.document, draw.node).attributes)
    seeding.pass_on(editor, env, function, ["seed"])
    return editor.fix("Use the seed", safe=False)
