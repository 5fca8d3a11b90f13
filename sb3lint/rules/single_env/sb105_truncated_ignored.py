"""An episode ends on `terminated` alone, so time limits are missed.

## What it finds

An episode loop, on an env that is known to truncate, that

- tests `terminated` and never `truncated`;
- unpacks `obs, reward, done, info, _`, which puts `truncated` in `info`; or
- tests `not done or truncated`, which means `(not done) or truncated`.

A later `break` that covers truncation is enough. A loop that is not known to outlast the time limit
is left alone: one with fewer passes, a limit of 100,000 steps or more, or random actions on an env
such as CartPole, which they soon terminate.

## What happens

The loop runs past the time limit and inflates the episode's return. On an env that never
terminates, such as Pendulum, it runs forever. Under a `Monitor` it raises:

```text
RuntimeError: Tried to step environment that needs reset
```

## Example

```python
import gymnasium as gym

env = gym.make("Pendulum-v1")
obs, info = env.reset()
done = False
while not done:
    obs, reward, done, _, info = env.step(env.action_space.sample())
```

## Use instead

```python
import gymnasium as gym

env = gym.make("Pendulum-v1")
obs, info = env.reset()
done = False
while not done:
    obs, reward, terminated, truncated, info = env.step(env.action_space.sample())
    done = terminated or truncated
```

## Fix

Makes the episode end on either flag. Unsafe: episodes get shorter, and code that bootstraps a value
from the flag needs `terminated` alone.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Event, Step, Unpack, Use
from sb3lint.analysis.libraries.endings import endings, has_plain_truncated
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    TERMINATED,
    TRUNCATED,
    Action,
    Env,
    Flags,
    Turn,
    options,
    string,
)
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge.envs import FAILS_AT_RANDOM
from sb3lint.rules.base import Evidence, Report
from sb3lint.rules.wording import introduce

_AS_GOOD_AS_NO_LIMIT = 100_000
_ROOMY_LIMIT = 200


def check(analysis: Analysis) -> Iterator[Report]:
    for step in analysis.events(Step):
        for turn in dict.fromkeys(episode.turn for episode in step.after):
            outcomes = {episode.outcome for episode in step.after if episode.turn is turn}
            if TRUNCATED in outcomes and TERMINATED not in outcomes and _outlasts(step, turn):
                yield _report(analysis, step, turn)
    for use in analysis.events(Use):
        flag = use.value
        if not (isinstance(flag, Flags) and flag.true_when == {TRUNCATED}):
            continue
        unpacked = (event for event in analysis.events(Unpack) if flag in event.parts)
        env = flag.turn.env
        is_misread = use.purpose == "mapping" and isinstance(env, Env) and next(unpacked, None)
        if is_misread and has_plain_truncated(env) and not _is_by_agent(analysis, use):
            yield _report(analysis, use, flag.turn)


def _is_by_agent(analysis: Analysis, use: Use) -> bool:
    """An env for several agents gives its flags as dicts."""
    flags = [each.value for each in analysis.uses(use.value) if each.purpose == "mapping"]
    both = any(isinstance(flag, Flags) and TERMINATED in flag.true_when for flag in flags)
    return both or (use.key is not None and string(use.key) in (None, "__all__"))


def _fails_soon(step: Step, env: Env) -> bool:
    actions = options(step.arguments.first())
    is_random = all(isinstance(action, Action) and action.by is None for action in actions)
    return is_random and env.core.is_a(*FAILS_AT_RANDOM) and not any(w.cls for w in env.layers)


def _is_foreign(env: Env) -> bool:
    """It is made from an id whose class and time limit are not known."""
    is_named = any(layer.made and layer.env_id for layer in env.layers)
    return is_named and env.core.vague and not any(layer.cls for layer in env.layers)


def _outlasts(step: Step, turn: Turn) -> bool:
    """Whether the loop is known to go on for longer than the env's time limit."""
    env, loop = step.env, turn.site.loop
    if not isinstance(env, Env) or loop is None or not step.site.within(loop):
        return False
    if env.known_protocol.step_values != 5:
        return False
    ends = endings(env)
    if turn.flags_lost or loop.yields or loop.has_opaque_end:
        return False
    if not (ends.truncates or _is_foreign(env)):
        return False
    limit = ends.limit or math.inf
    if _AS_GOOD_AS_NO_LIMIT <= limit < math.inf or (
        limit >= _ROOMY_LIMIT and _fails_soon(step, env)
    ):
        return False
    return loop.counted == math.inf or loop.counted > limit


def _misplaced_not(turn: Turn) -> cst.BooleanOperation | None:
    """The test of a loop `while not done or truncated`."""
    loop = turn.site.loop
    test = loop.node.test if loop and isinstance(loop.node, cst.While) else None
    if not (isinstance(test, cst.BooleanOperation) and isinstance(test.operator, cst.Or)):
        return None
    negated = isinstance(test.left, cst.UnaryOperation) and isinstance(test.left.operator, cst.Not)
    here = loop is not None and loop.frame is turn.site.frame
    return test if here and negated and syntax.dotted(test.right) else None


def _report(analysis: Analysis, event: Event, turn: Turn) -> Report:
    if test := _misplaced_not(turn):
        at, fix = turn.site.at(test), partial(_add_parentheses, test)
        message = "`not a or b` means `(not a) or b`, so truncation never ends this loop. Write"
        message += " `not (a or b)`"
    else:
        at, fix = turn.site, partial(_join_flags, analysis, turn)
        message = (
            f"{introduce(analysis, at, turn.env)}: the fourth value of step() is `truncated`, and"
            " the episode does not end on it. Test `terminated or truncated`"
        )
    env = turn.env
    may_never_truncate = (
        isinstance(event, Step) and isinstance(env, Env) and not endings(env).truncates
    )
    doubts = doubt_if(may_never_truncate, Doubt.NO_HARM_SHOWN)
    return Report(at, event, message, None, _half_tests(turn), fix, env, doubts=doubts)


def _half_tests(turn: Turn) -> list[Evidence]:
    return [(site, "this has only `terminated`") for site in turn.terminated_stored_as[1:2]]


def _add_parentheses(test: cst.BooleanOperation, editor: Editor) -> Fix:
    require(not test.left.lpar)
    editor.before(expect(test.left, cst.UnaryOperation).expression, "(")
    editor.after(test.right, ")")
    return editor.fix("Add the parentheses", safe=False)


def _join_flags(analysis: Analysis, turn: Turn, editor: Editor) -> Fix:
    _, _, done, fourth, fifth = unpacking.targets_of(editor, turn.site.node, 5)
    flags = Flags(turn, frozenset({TRUNCATED}), batched=False)
    is_info = any(use.purpose == "mapping" for use in analysis.uses(flags))
    name = editor.text(fourth)
    if is_info or name == "_":
        name = editor.fresh(fourth, "truncated", "is_truncated")
        editor.replace(fourth, name)
    if is_info:
        editor.replace(fifth, editor.text(fourth))
    ended = editor.text(done)
    editor.insert_after(editor.statement(done), f"{ended} = {ended} or {name}")
    return editor.fix("End the episode on either flag", safe=False)
