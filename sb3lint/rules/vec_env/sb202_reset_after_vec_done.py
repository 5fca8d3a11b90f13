"""A VecEnv is reset by hand when an episode ends.

## What it finds

`reset()` called in reaction to a VecEnv's done flags. A VecEnv has already reset the env that
finished, and the observation from `step()` is the first of the new episode.

Left alone: the first reset, one that opens each episode or answers another event, one that applies
a pending `seed()` or a changed setting, and one on a VecEnv class of your own.

## What happens

Nothing is raised. With one env, every second episode is thrown away unplayed. With several,
`reset()` aborts the episodes of all the others, so long episodes never finish and never reach the
statistics.

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
vec_env = model.get_env()
obs = vec_env.reset()
for _ in range(100):
    action, _ = model.predict(obs, deterministic=True)
    obs, rewards, dones, infos = vec_env.step(action)
    if dones[0]:
        obs = vec_env.reset()
```

## Use instead

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
vec_env = model.get_env()
obs = vec_env.reset()
for _ in range(100):
    action, _ = model.predict(obs, deterministic=True)
    obs, rewards, dones, infos = vec_env.step(action)
```

## Fix

Removes the reset, or puts the observation from `step()` in its place, and keeps the bookkeeping
around it. An `if` that held nothing else goes too. Unsafe: the extra reset drew random numbers, so
seeded trajectories change.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Reset
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import VecEnv
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, NoFix, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce
from sb3lint.sources.walk import walk


def check(analysis: Analysis) -> Iterator[Report]:
    for reset in analysis.events(Reset):
        vec = reset.env
        if not (isinstance(vec, VecEnv) and reset.on_done) or reset.pending:
            continue
        own_steps = any(layer.cls and not layer.inner for layer in vec.layers)
        if own_steps or reset.arguments.first() is not None:
            continue
        if _has_another_reason(analysis, reset):
            continue
        effect = "throws away the episode that has just begun"
        if any(env.layer("AtariWrapper", "EpisodicLifeEnv") for env in vec.envs):
            effect = "is redundant, and skips frames"
        elif (vec.size or 1) > 1:
            effect = f"aborts the episodes of all {vec.size} envs"
        yield Report(
            reset.site,
            reset,
            f"{introduce(analysis, reset.site, vec)}, which has already reset itself on done: this"
            f" reset() {effect}. Keep the observation from step()",
            evidence=[(reset.after[0].origin, "this step() resets the finished env")],
            fix=partial(_fix, reset),
            subject=vec,
            basis=(syntax.callee(reset.site.node), vec),
        )


def _has_another_reason(analysis: Analysis, reset: Reset) -> bool:
    """Such as `if done or steps > limit`, where the limit needs the reset."""
    branch = syntax.enclosing(reset.site.document, reset.site.node, cst.If)
    visits = [e for e in analysis.at(reset.site.node, Reset) if e.site.loop is reset.site.loop]
    tests = walk(branch.test) if branch and isinstance(branch.test, cst.BooleanOperation) else ()
    has_limit = any(isinstance(node, cst.Comparison) for node in tests)
    return has_limit and not all(each.on_done for each in visits)


def _fix(reset: Reset, editor: Editor) -> Fix:
    statement = editor.statement(reset.site.node)
    require(editor.parent(reset.site.node) is statement)
    stored = reset.after[0].turn.stored_as
    if isinstance(statement, cst.Assign):
        # The variable must be left with the observation that step() gave.
        target = statement.targets[0].target
        if stored is None or stored.frame is not reset.site.frame:
            raise NoFix
        require(syntax.dotted(target))
        if editor.text(stored.node) != editor.text(target):
            editor.replace(reset.site.node, editor.text(stored.node))
            return editor.fix("Use the observation from `step`", safe=False)
    else:
        expect(statement, cst.Expr)
    editor.delete(_emptied_if(editor, statement) or statement)
    return editor.fix("Remove the reset", safe=False)


def _emptied_if(editor: Editor, statement: cst.CSTNode) -> cst.If | None:
    """The `if` that holds nothing but this statement."""
    branch = editor.enclosing(statement, cst.If)
    if branch is None or branch.orelse or isinstance(editor.parent(branch), cst.If):
        return None
    inside = [
        each for each in syntax.statements(branch.body) if not isinstance(each, cst.BaseSuite)
    ]
    alone = [each for each in inside if not isinstance(each, cst.SimpleStatementLine)] == [
        statement
    ]
    binds = any(isinstance(node, cst.NamedExpr) for node in walk(branch.test))
    return branch if alone and not binds else None
