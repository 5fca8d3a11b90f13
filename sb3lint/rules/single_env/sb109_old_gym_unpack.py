"""A four-value env is driven as if it had the Gymnasium API.

## What it finds

Five names for `step()`, or `obs, info` for `reset()`, on an env that keeps the old protocol: one
from gym before 0.26, which SB3 1.x requires, or a class of yours that returns four values. Where
the gym version is unknown, gym's own envs are not reported. A class that owes the new protocol gets
SB502 or SB503 instead.

## What happens

```text
ValueError: not enough values to unpack (expected 5, got 4)
ValueError: too many values to unpack (expected 2)
```

An observation of length two is split between `obs` and `info` without any error.

## Example

```python
import gymnasium as gym


class OldApi(gym.Wrapper):
    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward, terminated or truncated, info


env = OldApi(gym.make("CartPole-v1"))
env.reset()
obs, reward, terminated, truncated, info = env.step(0)
```

## Use instead

```python
import gymnasium as gym


class OldApi(gym.Wrapper):
    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward, terminated or truncated, info


env = OldApi(gym.make("CartPole-v1"))
env.reset()
obs, reward, done, info = env.step(0)
```

## Fix

Unpacks what the env really returns. Unsafe, because the better cure may be to upgrade the env and
keep this line.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis.events import Unpack
from sb3lint.analysis.libraries import results
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Info, Observation, StepResult
from sb3lint.findings import Fix
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor
from sb3lint.rules.authoring import contracts
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place, receiver


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Unpack):
        value = event.value
        if not isinstance(value, StepResult | Observation) or event.starred:
            continue
        env = value.turn.env
        if not isinstance(env, Env):
            continue
        if isinstance(value, StepResult) and (value.size, event.count) == (4, 5):
            problem, fix = "step() returns 4 values, not 5. Unpack one `done`", _fix_step
        elif (
            results.is_bare_reset(value) and len(event.parts) == 2 and _wants_info(analysis, event)
        ):
            problem, fix = "reset() returns the observation alone. Do not unpack it", _fix_reset
        else:
            continue
        if _is_the_class_at_fault(analysis, env):
            continue
        yield Report(
            event.site,
            event,
            f"{receiver(value.turn.site)} keeps the old gym protocol"
            f" ({place(analysis, env.origin)}): {problem}",
            raises="ValueError",
            fix=partial(fix, event.site.node),
            subject=env,
            basis=(event.site.node, value),
        )


def _is_the_class_at_fault(analysis: Analysis, env: Env) -> bool:
    """Then SB502 or SB503 reports the `return`, and this line is right."""
    own = next((layer for layer in env.layers if layer.hooks), None)
    owes = own is not None and contracts.owes_new_protocol(analysis, own)
    return own is not None and owes and not contracts.doubts(analysis, own)


def _wants_info(analysis: Analysis, event: Unpack) -> bool:
    """An observation of two numbers can be unpacked too: `x, y = env.reset()`."""
    info = event.parts[1]
    if not isinstance(info, Info):
        return False
    purposes = {use.purpose for use in analysis.uses(info)}
    goes_whole = any(use.purpose == "predict" for use in analysis.uses(event.value))
    return goes_whole or "mapping" in purposes or not (purposes or info.turn.info_read)


def _fix_step(target: cst.CSTNode, editor: Editor) -> Fix:
    if not unpacking.merge_flags(editor, target):
        items = unpacking.elements(target, 5)
        editor.remove_item(items, items[3])
        editor.insert_after(editor.statement(target), f"{editor.text(items[3].value)} = False")
    return editor.fix("Unpack four values", safe=False)


def _fix_reset(target: cst.CSTNode, editor: Editor) -> Fix:
    unpacking.keep_first(editor, target, "{}")
    return editor.fix("Assign the observation alone", safe=False)
