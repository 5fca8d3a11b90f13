"""The `(obs, info)` pair from `reset()` is used as the observation.

## What it finds

The whole result of a single env's `reset()` reaching `predict()` or `normalize_obs()`, or used as
an array or a key. A pair that is taken apart, type-checked or overwritten first is left alone.

Also the halves swapped, as in `info, obs = env.reset()`, and an `obs[0]` that takes the observation
out of the pair on a loop's first pass, and its first number once `step()` has replaced the pair.

## What happens

From SB3 2.2.1, `predict()` raises:

```text
ValueError: You have passed a tuple to the predict() function instead of a Numpy array or a Dict.
```

Earlier releases, RecurrentPPO and NumPy itself give one of:

```text
ValueError: setting an array element with a sequence.
AttributeError: 'tuple' object has no attribute 'shape'
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, _ = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Fix

Writes `obs, _ = env.reset()`, or `env.reset()[0]` where the result cannot be unpacked. Safe when
every env that can reach the line returns a pair, and nothing in the project may need the pair
whole.

It is unsafe where the pair is indexed with a key that the observation space is not known to have.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import libcst as cst

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Unpack, Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Info, Observation, ResetPair, Space, integer, string
from sb3lint.findings import Fix
from sb3lint.fixes import pairs
from sb3lint.fixes.editor import Editor, expect
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce, place

_FAILURES = {
    "predict": ("is given to predict()", "ValueError"),
    "array": ("is used as an array", "TypeError"),
    "key": ("is used as a key", "TypeError"),
}


def check(analysis: Analysis) -> Iterator[Report]:
    for use in analysis.events(Use):
        yield from _swapped(analysis, use)
        yield from _indexed_again(analysis, use)
        pair = use.value
        if not isinstance(pair, ResetPair) or use.purpose not in _FAILURES:
            continue
        failure, error = _FAILURES[use.purpose]
        if string(use.key) is not None:
            failure = "is used as a dict"
        if use.site.catches("AttributeError") or use.site.catches("IndexError"):
            continue
        at = pairs.source(analysis, pair, use)
        yield Report(
            at,
            use,
            f"{introduce(analysis, pair.origin, pair.turn.env)}: reset() returns (obs, info), and"
            f" the whole pair {failure}. Write `obs, _ = ...reset()`",
            raises=error,
            evidence=[(use.site, f"the pair {failure} here")],
            fix=partial(_fix, analysis, pair, at),
            subject=pair.turn.env,
            basis=(at.node, pair),
        )


def _swapped(analysis: Analysis, use: Use) -> Iterator[Report]:
    info = use.value
    if not (isinstance(info, Info) and info.turn.gave_pair and use.purpose == "predict"):
        return
    for unpack in analysis.events(Unpack):
        if info in unpack.parts and unpack.count == 2:
            yield Report(
                unpack.site,
                use,
                "reset() returns (obs, info), so predict() is given the info dict. Swap the names",
                raises="AttributeError",
                fix=partial(_swap, unpack.site.node),
                subject=info.turn.env,
            )


def _swap(target: cst.CSTNode, editor: Editor) -> Fix:
    first, second = (each.value for each in expect(target, cst.Tuple).elements)
    editor.replace(first, editor.text(second))
    editor.replace(second, editor.text(first))
    return editor.fix("Swap the names", safe=False)


def _indexed_again(analysis: Analysis, use: Use) -> Iterator[Report]:
    """One `[0]` opens the pair, and then the bare observation."""
    later, site = use.value, use.site
    if not (isinstance(later, Observation) and integer(use.key) == 0 and site.loop):
        return
    if later.turn.is_reset or later.axes != 0 or not later.is_whole:
        return
    opened = [each for each in analysis.at(site.node, Use) if isinstance(each.value, ResetPair)]
    pair = next((each.value for each in opened if each.site.frame is site.frame), None)
    if not isinstance(pair, ResetPair) or pair.turn.env is not later.turn.env:
        return
    if site.context.controls[site.context.passes[-1].controls :]:
        return
    if not any(each.purpose == "type" for each in analysis.uses(pair)):
        is_literal = _has_literal_index(site.node)
        index, drop = ("`[0]`", ", and drop the `[0]`") if is_literal else ("index", "")
        effect = (
            "takes only a part of every observation but the first"
            if is_literal
            else "picks from the pair at first, and from the observation later"
        )
        yield Report(
            pair.origin,
            use,
            f"reset() returns (obs, info) and step() a bare observation, so the {index}"
            f" ({place(analysis, site)}) {effect}. Write `obs, _ = ...reset()`{drop}",
            evidence=[(later.origin, "the pair is replaced here")],
            subject=pair.turn.env,
        )


def _has_literal_index(node: cst.CSTNode) -> bool:
    """A variable that is 0 on one pass is there for its other values too."""
    index = node.slice[0].slice if isinstance(node, cst.Subscript) else None
    return isinstance(index, cst.Index) and isinstance(index.value, cst.Integer)


def _fix(analysis: Analysis, pair: ResetPair, at: Site, editor: Editor) -> Fix:
    fix = pairs.take_first(analysis, pair, at, "observation", editor)
    # A key that the observation does not have may have been meant for the info.
    space = pair.turn.observation_space
    known = space.children or {} if isinstance(space, Space) else {}
    keys = {string(use.key) for use in analysis.uses(pair)} - {None}
    return fix if keys <= known.keys() else replace(fix, safe=False)
