"""`reset` returns the wrong thing for its kind of env.

## What it finds

A Gymnasium env or wrapper whose `reset` does not return `(obs, info)`, and a VecEnv wrapper whose
`reset` does: a VecEnv returns the observations alone. A wrapper that adapts to the old protocol, or
a class whose result follows a flag, is reported only when that form reaches SB3. The finding is
unsure for a class that is neither registered nor seen to reach SB3, in a project that trains on
others.

## What happens

SB3 unpacks the observation as if it were the pair:

```text
ValueError: too many values to unpack (expected 2)
```

An observation of length 2 unpacks without an error, and its first value replaces both.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Logged(gym.Wrapper):
    def reset(self, *, seed=None, options=None):
        obs, info = self.env.reset(seed=seed, options=options)
        print("starting from", obs)
        return obs


PPO("MlpPolicy", Logged(gym.make("CartPole-v1"))).learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Logged(gym.Wrapper):
    def reset(self, *, seed=None, options=None):
        obs, info = self.env.reset(seed=seed, options=options)
        print("starting from", obs)
        return obs, info


PPO("MlpPolicy", Logged(gym.make("CartPole-v1"))).learn(10_000)
```

## Fix

Adds the info to the returned value, or removes it in a VecEnv wrapper. Safe when only the libraries
use what this `reset` returns: no code of yours does, no subclass overrides it, and the env never
goes to code that is not followed. Otherwise unsafe, because callers must change too. There is no
fix for a `reset` that returns nothing, or a pair inside a pair.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Construct, Escape, Given, Hook, Reset
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    OLD_PROTOCOL,
    Entries,
    Env,
    Function,
    Instance,
    Items,
    Observation,
    ResetPair,
    Value,
    VecEnv,
    boolean,
    is_none,
    options,
)
from sb3lint.findings import Fix
from sb3lint.fixes import reach
from sb3lint.fixes.editor import Editor, NoFix, expect
from sb3lint.rules.authoring import contracts
from sb3lint.rules.base import Report
from sb3lint.sources.walk import walk


def check(analysis: Analysis) -> Iterator[Report]:
    for event, env, hook in contracts.own_methods(analysis, "reset"):
        is_adapted = contracts.shim_protocol(analysis, env) == OLD_PROTOCOL
        if is_adapted and not contracts.lacks_only_seed(analysis, env):
            for at in (at for at, value in hook.returns if _is_plainly_a_pair(value)):
                yield Report(
                    at,
                    event,
                    "SB3 takes a gym env whose reset() names no `seed` for one of gym 0.21, and"
                    " this pair for its observation. Return the observation alone",
                    doubts=contracts.doubts(analysis, env),
                )
        if not contracts.owes_new_protocol(analysis, env, hook):
            continue
        if _follows_an_argument(hook):
            continue
        for at, value in hook.returns:
            if (
                isinstance(value, Items)
                and value.length == 2
                and isinstance(value.items[0], ResetPair)
            ):
                message = "This returns ((obs, info), ...): the inner reset() gives a pair already"
                pair = value.items[0]
                yield Report(
                    at,
                    event,
                    f"{message}. Unpack it first",
                    subject=pair.turn.env if pair.turn.env.core.presumed else None,
                    basis=(pair.origin.node, pair),
                    doubts=contracts.doubts(analysis, env),
                )
            is_passed_on = (
                isinstance(value, Observation) and value.is_whole and not contracts.drops_info(hook)
            )
            wrong = all(protocols.is_pair(each) is False for each in options(value))
            if is_none(value) and not _is_used(analysis, env):
                # It may be a placeholder, or a base whose heirs return the pair.
                continue
            if (
                wrong
                and not is_passed_on
                and (isinstance(at.node, cst.Return) or len(hook.returns) == 1)
            ):
                what = "nothing" if is_none(value) else "the observation alone"
                yield Report(
                    at,
                    event,
                    f"reset() of {contracts.title(env)} must return (obs, info), and this returns"
                    f" {what}. Write `return obs, {{}}`",
                    fix=partial(_add_info, analysis, at, hook),
                    doubts=contracts.doubts(analysis, env),
                )
    for built in analysis.events(Construct):
        vec = built.instance
        own = vec.hooks.get("reset") if isinstance(vec, VecEnv) else None
        if own is None or not isinstance(vec, VecEnv) or _is_an_adapter(analysis, vec):
            continue
        for at, value in own.returns:
            if isinstance(value, Items) and protocols.is_pair(value):
                yield Report(
                    at,
                    built,
                    "reset() of a VecEnv must return the observations alone, and this returns a"
                    " pair. Leave the infos in `reset_infos`",
                    fix=partial(_drop_info, analysis, at, own),
                )


def _is_plainly_a_pair(value: Value) -> bool:
    """Not a tuple of two observations."""
    is_two = isinstance(value, Items) and protocols.is_pair(value)
    return bool(is_two and isinstance(value, Items) and isinstance(value.items[1], Entries))


def _is_used(analysis: Analysis, env: Env) -> bool:
    outside = (each for each in analysis.events(Reset) if each.site.frame.receiver is not env)
    resets = (each.env for each in outside if isinstance(each.env, Env))
    return contracts.reaches_sb3(analysis, env) or any(env in each.layers for each in resets)


def _follows_an_argument(hook: Hook) -> bool:
    """Such as `return_info=True`: it gives the pair unless the caller asks otherwise."""
    extra = set(syntax.keywords(hook.function.node)[1:]) - {"seed", "options"}
    defaults = [boolean(hook.function.defaults.get(name)) for name in extra]
    return True in defaults and any(map(protocols.is_pair, protocols.returned(hook)))


def _is_an_adapter(analysis: Analysis, vec: VecEnv) -> bool:
    """It gives Gymnasium's five values too, and SB3 is never seen to get it."""
    handed = any(
        isinstance(g.value, VecEnv) and vec in g.value.layers for g in analysis.events(Given)
    )
    steps = [vec.cls.method(name) for name in ("step", "step_wait")] if vec.cls else []
    sizes = {
        syntax.tuple_size(r.value) for step in steps if step for r in syntax.returns(step.node)
    }
    return 5 in sizes and not handed


def _has_direct_callers(analysis: Analysis, at: Site, hook: Hook) -> bool:
    """Whether any code but the library's may use what this `reset` returns."""
    world = analysis.world(at.document)
    if world is None:
        return True
    escaped = (event.value for each in world for event in each.events(Escape))
    if any(isinstance(each, Env | VecEnv) and _may_have(each, hook) for each in escaped):
        return True
    for document in reach.documents(world):
        # With Gymnasium's checker off, whoever makes it by its id can drive it as it is.
        if "reset" in syntax.strings(document, None) or syntax.given_as(
            document, "disable_env_checker"
        ):
            return True
        for node in syntax.nodes_of(document, None):
            if not (isinstance(node, cst.Attribute) and node.attr.value == "reset"):
                continue
            call = syntax.call_of(document, node)
            is_inside = hook.function.node in syntax.ancestors(document, node)
            is_onward = is_inside and syntax.dotted(node.value) != "self"
            if is_onward or (call and syntax.is_discarded(document, call)):
                continue
            receivers = [value for each in world for value in each.values_at(node)]
            if not receivers or any(_may_have(each, hook) for each in receivers):
                return True
    return False


def _may_have(receiver: Value, hook: Hook) -> bool:
    if not isinstance(receiver, Env | VecEnv):
        return not is_none(receiver)
    return any(layer.presumed or _has_method(layer, hook.function) for layer in receiver.layers)


def _has_method(layer: Instance, method: Function) -> bool:
    owner = method.owner.node if method.owner else None
    return layer.cls is not None and any(each.node is owner for each in layer.cls.mro)


def _add_info(analysis: Analysis, at: Site, hook: Hook, editor: Editor) -> Fix:
    value = expect(at.node, cst.Return).value
    if value is None or syntax.dotted(value) == "None":
        raise NoFix
    if isinstance(value, cst.Tuple) and not value.lpar:
        editor.wrap(value, "(", "), {}")
    else:
        editor.after(value, ", {}")
    return editor.fix("Return an info dict too", safe=not _has_direct_callers(analysis, at, hook))


def _drop_info(analysis: Analysis, at: Site, hook: Hook, editor: Editor) -> Fix:
    pair = expect(expect(at.node, cst.Return).value, cst.Tuple)
    editor.replace(pair, editor.text(pair.elements[0].value))
    drops_a_call = any(isinstance(node, cst.Call) for node in walk(pair.elements[-1]))
    return editor.fix(
        "Return the observations alone",
        safe=not (drops_a_call or _has_direct_callers(analysis, at, hook)),
    )
