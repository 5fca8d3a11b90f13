"""An env's or a wrapper's `reset` cannot take `seed`.

## What it finds

A `reset` in a Gymnasium env or wrapper that does not accept `seed`, or that does not accept
`options` where a caller or an outer wrapper passes it. Projects on SB3 1.x keep the old protocol
and are left alone. So is a class that the project adapts, or drives with loops of its own, unless
it also reaches SB3. The finding is unsure for a class that is neither registered nor seen to reach
SB3, in a project that trains on others.

SB3 2 adapts a subclass of old `gym.Env` through Shimmy. If its `reset` names `seed`, it must take
`options` too and keep the new protocol; if not, it must keep the old one.

## What happens

SB3 always calls `reset(seed=...)`, so the first reset raises:

```text
TypeError: Logged.reset() got an unexpected keyword argument 'seed'
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Logged(gym.Wrapper):
    def reset(self):
        print("new episode")
        return self.env.reset()


PPO("MlpPolicy", Logged(gym.make("CartPole-v1"))).learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Logged(gym.Wrapper):
    def reset(self, *, seed=None, options=None):
        print("new episode")
        return self.env.reset(seed=seed, options=options)


PPO("MlpPolicy", Logged(gym.make("CartPole-v1"))).learn(10_000)
```

## Fix

Adds the missing parameters and passes the seed on. Safe where the class is seen to reach SB3 or a
library's wrapper, unless the next `reset` is not known to take them, a subclass overrides the
method, or the project sets `np_random` itself. There is no fix if the method already uses those
names for something else.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import libcst as cst

from sb3lint.analysis.events import Reset
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Function
from sb3lint.findings import Fix
from sb3lint.fixes import methods, reach, seeding
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.authoring import contracts, usage
from sb3lint.rules.base import Report

_GENERATORS = ("np_random", "_np_random")


def check(analysis: Analysis) -> Iterator[Report]:
    sb3 = analysis.versions.sb3
    if sb3.is_prerelease and sb3.version == (2, 0, 0):
        # The early alphas, which many projects pin, pass no seed unless they are given one.
        return
    for event, env, hook in contracts.own_methods(analysis, "reset"):
        function = hook.function
        if env is env.core and contracts.lacks_only_seed(analysis, env):
            yield Report(
                function.origin,
                event,
                "This reset() names no `seed`, so SB3 takes the env for one of gym 0.21, and fails"
                " on its (obs, info). Add `seed=None, options=None`",
                doubts=contracts.doubts(analysis, env),
            )
        missing = [] if function.takes("seed") else ["seed"]
        if not function.takes("options") and (missing or _is_given_options(analysis, env)):
            missing.append("options")
        if missing and contracts.owes_new_protocol(analysis, env):
            wanted = ", ".join(f"{name}=None" for name in missing)
            yield Report(
                function.origin,
                event,
                f"reset() of {contracts.title(env)} is called with `{missing[0]}=`, which this"
                f" one does not take. Add `{wanted}`",
                fix=partial(_fix, analysis, env, function, missing),
                doubts=contracts.doubts(analysis, env),
                portable=True,
            )


def _is_given_options(analysis: Analysis, env: Env) -> bool:
    """Gymnasium's wrappers always pass it on; SB3's Monitor passes only what it gets."""
    if contracts.shim_protocol(analysis, env):
        return True
    for outer in usage.stacks(analysis):
        around = outer.layers[: outer.layers.index(env)] if env in outer.layers else []
        for layer in reversed(around):
            if layer.cls and layer.cls.method("reset"):
                break
            # Before Gymnasium 1.0, the wrappers that `make` adds pass only what they get.
            forwards = layer.is_a("TimeLimit") and analysis.versions.gymnasium.version < (1,)
            if layer.symbol and layer.symbol.package == "gymnasium" and not forwards:
                return True
    return any(
        reset.env is env and "options" in reset.arguments.keywords
        for reset in analysis.events(Reset)
    )


def _fix(
    analysis: Analysis, env: Env, function: Function, missing: Sequence[str], editor: Editor
) -> Fix:
    node = expect(function.node, cst.FunctionDef)
    require(all(editor.is_free(name, node) for name in missing))
    # The `reset` of an older `gym.Env` takes no seed to pass on.
    require(env.package != "gym" or analysis.versions.gym.version >= (0, 26))
    methods.add_parameters(editor, node, ", ".join(f"{name}=None" for name in missing))
    safe = seeding.pass_on(editor, env, function, missing)
    # The base class's `reset` would replace a generator of the class's own.
    safe = safe and env.cls is not None and not any(map(env.cls.declares, _GENERATORS))
    world = analysis.world(editor.document) or ()
    safe = safe and not any(reach.assigns(each, _GENERATORS) for each in reach.documents(world))
    safe = safe and env.cls is not None and usage.is_driven_by_a_library(analysis, env.cls)
    return editor.fix("Take the arguments, and pass them on", safe=safe)
