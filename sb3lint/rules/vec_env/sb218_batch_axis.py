"""An action lacks the batch axis, or an observation gets a second one.

## What it finds

One action, such as `action_space.sample()`, given to a VecEnv's `step()`, which takes one for each
env. Also a VecEnv's observation, already a batch, given another axis before `predict()`.

## What happens

```text
TypeError: 'int' object is not subscriptable
IndexError: invalid index to scalar variable.
ValueError: Error: Unexpected observation shape (1, 1, 4) for Box environment
```

A Box action raises nothing: its components are dealt out to the envs, so `[0.25, 0.5]` reaches the
first env as `0.25`.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step(vec_env.action_space.sample())
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([vec_env.action_space.sample()])
```

## Fix

Makes a batch of the action, or removes the extra axis. Unsafe: other code may rely on the old
shape, and several envs may each need an action of their own.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import MethodCall, Predict, Step
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Action, Env, Model, Observation, Value, VecEnv, integer, options
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce


def check(analysis: Analysis) -> Iterator[Report]:
    for step in analysis.events(Step):
        vec = step.env
        if not isinstance(vec, VecEnv) or vec.custom or any(layer.cls for layer in vec.layers):
            continue
        actions = options(step.arguments.first())
        if single := [
            each for each in actions if _is_single(each, vec) and not _is_by_a_model(each)
        ]:
            yield Report(
                step.site,
                step,
                f"{introduce(analysis, step.site, vec)}: step() takes an action for each env, and"
                " is given a single one. Put it in a list",
                raises="IndexError",
                evidence=[(single[0].origin, "the action comes from here")],
                fix=partial(_batch, step, vec) if len(single) == len(actions) else None,
                subject=vec,
                basis=(syntax.callee(step.site.node), vec),
                doubts=doubt_if(
                    len(single) < len(actions) and _may_be_another_env(analysis, step),
                    Doubt.UNRELATED_TESTS,
                ),
            )
    for predict in analysis.events(Predict):
        for observation in options(predict.arguments.get("observation")):
            if isinstance(observation, Observation) and (observation.axes or 0) > 1:
                yield Report(
                    observation.origin,
                    predict,
                    "This observation comes from a VecEnv, so it is a batch already, and predict()"
                    " rejects another axis. Pass it as it is",
                    raises="ValueError",
                    fix=partial(_unbatch, observation.origin.node),
                    subject=observation.turn.env,
                )


def _may_be_another_env(analysis: Analysis, step: Step) -> bool:
    """The function may drive a single env too, which the single action may be meant for."""
    calls = (each for each in analysis.events(MethodCall) if each.site.frame is step.site.frame)
    return step.env.presumed or any(isinstance(each.receiver, Env) for each in calls)


def _is_single(action: Value, vec: VecEnv) -> bool:
    if not isinstance(action, Action):
        return integer(action) is not None
    facts = action.space.facts if action.space else None
    if action.batched is not False or facts is None or (action.by and not facts.kind):
        return False
    if facts.shape == (1,):
        # It passes for a batch of one. Gymnasium's own envs then index a scalar; others may not.
        return bool(vec.envs) and all(env.core.cls is None and env.core.facts for env in vec.envs)
    return not (action.by and facts.shape in (None, (None,)))


def _is_by_a_model(action: Value) -> bool:
    """An algorithm's own code batches its actions, or not, by the shape of the observation."""
    return action.origin is not None and isinstance(action.origin.frame.receiver, Model)


def _batch(step: Step, vec: VecEnv, editor: Editor) -> Fix:
    call = expect(step.site.node, cst.Call)
    action = call.args[0].value
    if vec.size == 1:
        editor.wrap(action, "[", "]")
    else:
        name = syntax.dotted(syntax.receiver(call))
        require(name)
        editor.wrap(action, "[", f" for _ in range({name}.num_envs)]")
    return editor.fix("Make a batch of the action", safe=False)


def _unbatch(node: cst.CSTNode, editor: Editor) -> Fix:
    inner = node.value if isinstance(node, cst.Subscript) else expect(node, cst.Call).args[0].value
    inner = inner.elements[0].value if isinstance(inner, cst.List) else inner
    statement = editor.parent(node)
    targets = statement.targets if isinstance(statement, cst.Assign) else ()
    if statement and [editor.text(each.target) for each in targets] == [editor.text(inner)]:
        editor.delete(statement)
    else:
        editor.replace(node, editor.text(inner))
    return editor.fix("Remove the extra axis", safe=False)
