"""A five-value `step()` result is unpacked into another number of names.

## What it finds

`obs, reward, done, info = env.step(action)` where `env` is a single Gymnasium or gym 0.26 env,
whose `step()` returns `obs, reward, terminated, truncated, info`. Passing an env to a model does
not turn your variable into a VecEnv.

Any other count but five is reported too, without a fix.

Four names are right for a VecEnv, for gym before 0.26 and for an adapter that returns four values.
Those are left alone, as are `*rest` and guarded fallbacks.

## What happens

```text
ValueError: too many values to unpack (expected 4)
```

Adding `, _` at the end hides the error but puts `truncated` in `info`, so that the loop misses
every time limit (SB105).

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
done = False
while not done:
    obs, reward, done, info = env.step(env.action_space.sample())
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
done = False
while not done:
    obs, reward, terminated, truncated, info = env.step(env.action_space.sample())
    done = terminated or truncated
```

## Fix

Unpacks five names and adds `done = terminated or truncated`. Safe when every env that can reach the
line is known to return five values, the fourth of them a flag. Unsafe where the last name may be
meant for `truncated`, where the project reads `info["TimeLimit.truncated"]`, which single envs no
longer set, or where a version is only assumed.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Unpack
from sb3lint.analysis.libraries.endings import has_odd_flags, has_plain_truncated
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, StepResult, Turn, string
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes import reads, unpacking
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules import patches
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce

_OLD_KEY = "TimeLimit.truncated"


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Unpack):
        result = event.value
        if not isinstance(result, StepResult) or result.size != 5 or result.turn.on_vec_env:
            continue
        if event.count > 5 + event.starred or (event.count < 5 and not event.starred):
            env = result.turn.env
            # Libraries for safe RL add a cost, in envs and wrappers of Gymnasium's classes.
            may_add = event.count > 5 and isinstance(env, Env) and env.core.vague
            yield Report(
                event.site,
                event,
                f"{introduce(analysis, result.origin, env)}: step() returns 5 values, not"
                f" {event.count}. Unpack `terminated, truncated`",
                raises="ValueError",
                fix=partial(_fix, analysis, event, result.turn),
                subject=env,
                basis=(event.site.node, result),
                doubts=doubt_if(may_add, Doubt.STOCK_LIBRARY),
            )


def _fix(analysis: Analysis, event: Unpack, turn: Turn, editor: Editor) -> Fix:
    require(not has_odd_flags(turn.env))
    target = event.site.node
    items = [element.value for element in unpacking.elements(target, 4)]
    statement = expect(editor.parent(expect(editor.parent(target), cst.AssignTarget)), cst.Assign)
    done = items[2]
    # The last target may be written in terms of the flag, which will now be set after it.
    require(syntax.dotted(items[3]) or editor.text(done) not in editor.text(items[3]))
    others = [each.target for each in statement.targets if each.target is not target]
    if "trunc" in editor.text(items[3]).lower() and not others:
        editor.after(items[3], ", _")
        return editor.fix("Unpack the info too", safe=False)
    if syntax.dotted(done) == "_" and not others:
        editor.after(done, ", _")
    else:
        terminated = editor.fresh(target, "terminated", "is_terminated", "step_terminated")
        truncated = editor.fresh(target, "truncated", "is_truncated", "step_truncated")
        editor.replace(done, f"{terminated}, {truncated}")
        joined = f"{editor.text(done)} = {terminated} {'|' if turn.batched else 'or'} {truncated}"
        editor.insert_after(statement, joined, *_unchain(editor, statement, items, others))
    others_that_may = list(analysis.project.documents_mentioning(_OLD_KEY))
    if others_that_may and (world := analysis.world(editor.document)):
        others_that_may = patches.companions(world)
    reads_old_key = any(
        _OLD_KEY in syntax.strings(each, None) for each in (editor.document, *others_that_may)
    )
    reads_old_key |= any(string(use.key) == _OLD_KEY for use in analysis.uses(event.parts[3]))
    # The names may be those of the first four values, with the info left out.
    means_two_flags = "termin" in editor.text(done).lower()
    means_two_flags |= syntax.dotted(done) != "_" and _may_be_a_flag(editor, items[3])
    means_two_flags |= any(use.purpose == "truth" for use in analysis.uses(event.parts[3]))
    safe = has_plain_truncated(turn.env) and not reads_old_key and not means_two_flags
    return editor.fix("Unpack `terminated, truncated`, and join them", safe=safe)


def _may_be_a_flag(editor: Editor, fourth: cst.BaseExpression) -> bool:
    """It is used for more than to be shown, and never as the dict that the fix makes it."""
    found = reads.of(editor, fourth)
    if any(reads.is_used_as_a_dict(editor, each) for each in found):
        return False
    is_used = not isinstance(fourth, cst.Name) or not all(reads.is_shown(editor, n) for n in found)
    return is_used and "info" not in editor.text(fourth).lower()


def _unchain(
    editor: Editor,
    statement: cst.Assign,
    items: Sequence[cst.BaseExpression],
    others: Sequence[cst.BaseExpression],
) -> Iterator[str]:
    """In `entry = a, b, done, d = ...`, `entry` must still get the four values."""
    names = [syntax.dotted(item) or "" for item in items]
    require(not others or (all(names) and len(set(names)) == len(names)))
    following = [*(each.target for each in statement.targets[1:]), statement.value]
    for each, after in zip(statement.targets, following, strict=True):
        if each.target in others:
            editor.replace_between(editor.span(each.target), editor.span(after), "")
            yield f"{editor.text(each.target)} = {', '.join(names)}"
