"""`step` returns the wrong number of values.

## What it finds

A `return` in the `step` of a Gymnasium env or wrapper that does not give five values: observation,
reward, `terminated`, `truncated` and info. The right number is four on SB3 1.x, and for an old
`gym.Env` whose `reset` names no `seed`. A wrapper that turns five values into four, or a class
whose result follows a flag, has neither count, or is unpacked as it is by the project's own loops,
is reported only when that form reaches SB3.

## What happens

```text
ValueError: not enough values to unpack (expected 5, got 4)
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Scaled(gym.Wrapper):
    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward / 10, terminated or truncated, info


PPO("MlpPolicy", Scaled(gym.make("CartPole-v1"))).learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO


class Scaled(gym.Wrapper):
    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward / 10, terminated, truncated, info


PPO("MlpPolicy", Scaled(gym.make("CartPole-v1"))).learn(10_000)
```

## Fix

Returns `terminated` and `truncated` in place of `done`, with `False` for `truncated` unless `done`
joins the flags of an inner `step`. On SB3 1.x, it joins the two with `or`. Always unsafe: only you
know whether an ending is a time limit, and callers that unpack four values must change too.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Hook
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import OLD_PROTOCOL, Env, Items, options
from sb3lint.findings import Fix
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor, end_of, expect
from sb3lint.rules.authoring import contracts
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for event, env, hook in contracts.own_methods(analysis, "step"):
        if contracts.owes_new_protocol(analysis, env, hook):
            wanted, values = 5, "obs, reward, terminated, truncated, info"
        elif _owes_four(analysis, env):
            wanted, values = 4, "obs, reward, done, info"
        else:
            continue
        for at, value in hook.returns:
            sizes = {each.length for each in options(value) if isinstance(each, Items)}
            wrong = sorted(size for size in sizes - {wanted} if size is not None)
            if wrong and not _is_another_convention(analysis, env, hook):
                yield Report(
                    at,
                    event,
                    f"step() must return {wanted} values, and this returns {wrong[0]}. Return"
                    f" `{values}`",
                    fix=partial(_fix, at.node, wanted),
                    doubts=contracts.doubts(analysis, env),
                )


def _owes_four(analysis: Analysis, env: Env) -> bool:
    if analysis.versions.sb3.version < (2,):
        return env.package == "gym" and contracts.reaches_sb3(analysis, env)
    is_adapted = contracts.shim_protocol(analysis, env) == OLD_PROTOCOL
    return is_adapted and not contracts.lacks_only_seed(analysis, env)


def _is_another_convention(analysis: Analysis, env: Env, hook: Hook) -> bool:
    """Every `return` has a count that neither protocol has, such as six with a cost."""
    sizes = {protocols.size_of(value) for value in protocols.returned(hook)}
    return sizes.isdisjoint({4, 5}) and not contracts.reaches_sb3(analysis, env)


def _fix(node: cst.CSTNode, wanted: int, editor: Editor) -> Fix:
    result = expect(expect(node, cst.Return).value, cst.Tuple)
    items = unpacking.elements(result, 9 - wanted)
    done = items[2].value
    if wanted == 4:
        editor.replace_between(end_of(editor.span(done)), editor.span(items[3]), " or ")
    elif (joined := _joined_flags(editor, done)) is not None:
        editor.replace(done, f"{editor.text(joined.left)}, {editor.text(joined.right)}")
    else:
        editor.after(done, ", False")
    return editor.fix(f"Return {wanted} values", safe=False)


def _joined_flags(editor: Editor, done: cst.BaseExpression) -> cst.BooleanOperation | None:
    """The `terminated or truncated` that `done` is, where both come from an inner step()."""
    function = editor.enclosing(done, cst.FunctionDef)
    assignments = [n for n in syntax.statements(function or done) if isinstance(n, cst.Assign)]
    flags = {
        tuple(syntax.dotted(each.value) for each in target.elements[2:4])
        for assignment in assignments
        if isinstance(target := assignment.targets[0].target, cst.Tuple)
        and len(target.elements) == 5
    }
    sources = [
        a.value for a in assignments if syntax.dotted(a.targets[0].target) == editor.text(done)
    ]
    value = sources[0] if len(sources) == 1 else done
    if isinstance(value, cst.BooleanOperation) and isinstance(value.operator, cst.Or):
        return value if (syntax.dotted(value.left), syntax.dotted(value.right)) in flags else None
    return None
