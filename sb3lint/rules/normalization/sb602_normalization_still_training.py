"""A model is evaluated while the normalization statistics keep moving.

## What it finds

`evaluate_policy` or a `predict` loop on a `VecNormalize` whose `training` is still true.
`VecNormalize.load` keeps the mode that was saved, and setting `training` on a wrapper further out
does not reach it. Resumed training, `norm_obs=False` and statistics that `EvalCallback` syncs are
left alone, as is evaluation inside a callback. Fresh statistics are left to SB601.

## What happens

There is no error. Each evaluation step updates the statistics, so the policy's inputs drift and the
score depends on what was played before.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize.load("statistics.pkl", make_vec_env("Pendulum-v1"))
model = PPO.load("agent.zip")
print(evaluate_policy(model, env))
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize.load("statistics.pkl", make_vec_env("Pendulum-v1"))
env.training = False
env.norm_reward = False
model = PPO.load("agent.zip")
print(evaluate_policy(model, env))
```

## Fix

Switches `training` off before the evaluation. Always unsafe: the scores change, and it must be
switched on again if training goes on with the same env.

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Evaluate, Learn, ModelUse, Predict, Step
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Callback, Observation, VecEnv
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, NoFix, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    stepped = {(step.env, step.site.loop) for step in analysis.events(Step) if step.site.loop}
    uses: list[ModelUse] = [each for each in analysis.events(Evaluate) if each.callback is None]
    uses += [each for each in analysis.events(Predict) if (each.env, each.site.loop) in stepped]
    for use in uses:
        state = use.normalization
        if not (state and state.training and state.observations) or state.statistics in (
            None,
            "fresh",
        ):
            continue
        learns = analysis.after(use, Learn)
        resumes = any(
            each.normalization and each.normalization.layer is state.layer for each in learns
        )
        in_callback = any(isinstance(site.frame.receiver, Callback) for site in use.site.stack())
        where = "" if state.layer is use.env else " on it, not on a wrapper around it"
        if not resumes and not in_callback:
            yield Report(
                use.site,
                use,
                f"The VecNormalize ({place(analysis, state.layer.origin)}) is still in training"
                " mode, so its statistics drift during this evaluation. Set `training` and"
                " `norm_reward` to False" + where,
                evidence=[(state.layer.origin, "the statistics are kept here")],
                fix=partial(_fix, use, state.layer),
            )


def _fix(use: ModelUse, layer: VecEnv, editor: Editor) -> Fix:
    call = expect(use.site.node, cst.Call)
    statement: cst.CSTNode = editor.statement(call)
    if isinstance(use, Predict):
        turn = expect(use.prediction.observation, Observation).turn
        require(turn.site.frame is use.site.frame)
        env: cst.CSTNode | None = syntax.receiver(turn.site.node)
        loops = [each.loop for each in use.site.context.passes if each.loop.frame is use.site.frame]
        first = editor.statement(turn.site.node)
        statement = loops[0].node if loops and (turn.site.loop or not turn.is_reset) else first
        require(not isinstance(statement, cst.CompFor))
    else:
        env = expect(use.arguments.keywords["env"].site.node, cst.Arg).value
    name = syntax.dotted(env)
    if name is None or not isinstance(use.env, VecEnv):
        raise NoFix
    editor.insert_before(
        statement, f"{name}{'.venv' * use.env.layers.index(layer)}.training = False"
    )
    return editor.fix("Freeze the statistics", safe=False)
