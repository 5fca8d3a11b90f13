"""A predicted action, which is an array, is used as a dict key.

## What it finds

For one observation and a Discrete action space, `predict` returns a NumPy array with no dimensions.
This rule reports it used as a dict key, or given to an env that uses it as one, as FrozenLake does.
Such an array works as a list index, which is left alone. So are Stable Baselines 2 and SB3 before
1.6.1, which return a NumPy integer.

## What happens

```text
TypeError: unhashable type: 'numpy.ndarray'
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("FrozenLake-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
env.step(action)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("FrozenLake-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
env.step(int(action))
```

## Fix

Wraps the action in `int()`. Safe where the same function predicts the action, and every caller
brings one Discrete action there, unless the env also uses it as an array.

## See also

- [SB3: base class](https://stable-baselines3.readthedocs.io/en/master/modules/base.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import MethodCall, Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Action, Env, Value, integer, options
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for use in analysis.events(Use):
        action = use.value
        if use.purpose != "key" or not (isinstance(action, Action) and action.is_scalar_array):
            continue
        at = _given_to_env(use.site) or use.site
        by = (
            "the env uses it"
            if at.node is not use.site.node or _is_step(analysis, at)
            else "it is used"
        )
        yield Report(
            at,
            use,
            f"predict() returns this action as a NumPy array, and {by} as a dict key. Write"
            " `int(action)`",
            raises="TypeError",
            evidence=[(action.origin, "the action comes from here")],
            fix=partial(_fix, analysis, at, action),
        )


def _given_to_env(site: Site) -> Site | None:
    """The outermost call of an env's `step` on the way here."""
    frames = [each.frame for each in site.stack()]
    steps = [
        f
        for f in frames
        if isinstance(f.receiver, Env) and f.function and f.function.name == "step"
    ]
    return steps[-1].caller if steps else None


def _is_step(analysis: Analysis, site: Site) -> bool:
    return any(call.name == "step" for call in analysis.at(site.node, MethodCall))


def _fix(analysis: Analysis, at: Site, action: Action, editor: Editor) -> Fix:
    callers = analysis.outside_callers(at)
    runs = [analysis, *(callers or ())]
    node, values = at.node, [each for run in runs for each in run.keys.get(at.node, [])]
    if _is_step(analysis, at):
        argument = expect(node, cst.Call).args[0]
        node, values = argument.value, [each for run in runs for each in run.values_at(argument)]
    elif isinstance(node, cst.Comparison):
        node = node.left
    editor.wrap(node, "int(", ")")
    is_own = any(site.frame is at.frame for site in action.origin.stack())
    safe = callers is not None and is_own and all(map(_is_one_integer, values))
    safe &= not _needs_the_array(analysis, at)
    return editor.fix("Convert the action with `int`", safe=safe)


def _needs_the_array(analysis: Analysis, step: Site) -> bool:
    """Whether the env or the mapping also asks the action for what an int does not have."""
    return any(
        isinstance(node, cst.Attribute) and isinstance(value, Action) and _is_under(site, step)
        for node, visits in analysis.seen.items()
        for site, seen in visits
        for value in options(seen)
    ) or any(
        use.purpose in ("array", "other", "part", "type") and _is_under(use.site, step)
        for use in analysis.events(Use)
        if isinstance(use.value, Action)
    )


def _is_under(site: Site, call: Site) -> bool:
    lookup = syntax.enclosing(call.document, call.node, cst.Subscript)
    return any(each.node in (call.node, lookup) for each in site.stack())


def _is_one_integer(value: Value) -> bool:
    if not isinstance(value, Action):
        return integer(value) is not None
    return (
        value.batched is False and value.space is not None and value.space.facts.kind == "Discrete"
    )
