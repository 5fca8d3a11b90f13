"""MaskablePPO is run without its action masks.

## What it finds

A MaskablePPO `predict` without `action_masks`, and MaskablePPO given to the `evaluate_policy` or
`EvalCallback` of `stable_baselines3`, which know nothing of masks. Left alone: a program that
trains with `use_masking=False`, and a `predict` whose other branch passes the masks.

Also MaskablePPO trained or evaluated on an env that has no `action_masks` method.

## What happens

There is no error from SB3. The agent picks invalid actions, which it never had to learn to avoid,
so scores are wrong or the env raises. An env without the method is refused:

```text
ValueError: Environment does not support action masking. Consider using ActionMasker wrapper
```

## Example

```python
from sb3_contrib import MaskablePPO
from sb3_contrib.common.envs import InvalidActionEnvDiscrete

env = InvalidActionEnvDiscrete(dim=20, n_invalid_actions=15)
model = MaskablePPO("MlpPolicy", env).learn(5000)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Use instead

```python
from sb3_contrib import MaskablePPO
from sb3_contrib.common.envs import InvalidActionEnvDiscrete

env = InvalidActionEnvDiscrete(dim=20, n_invalid_actions=15)
model = MaskablePPO("MlpPolicy", env).learn(5000)
obs, info = env.reset()
action, _ = model.predict(obs, action_masks=env.action_masks(), deterministic=True)
```

## Fix

Passes the env's masks to `predict`, or uses `MaskableEvalCallback` or the `evaluate_policy` from
`sb3_contrib.common.maskable`. Always unsafe: the actions change, and the env must supply masks.

## See also

- [MaskablePPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_mask.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Evaluate, Learn, ModelUse, Predict
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Arguments, Observation, VecEnv, boolean, is_none
from sb3lint.findings import Fix
from sb3lint.fixes import importing
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.versions import additions, offered

_MASKABLE = {
    "evaluate_policy": ("sb3_contrib.evaluate_policy", "evaluate_maskable_policy"),
    "EvalCallback": ("sb3_contrib.MaskableEvalCallback",),
}


def check(analysis: Analysis) -> Iterator[Report]:
    yield from _without_masks(analysis)
    if any(
        boolean(e.arguments.get("use_masking"), True) is not True for e in analysis.events(Learn)
    ):
        return
    for predict in analysis.events(Predict):
        given = predict.arguments
        unmasked = given.lacks("action_masks") or is_none(given.get("action_masks"))
        if predict.model.is_a("MaskablePPO") and unmasked and not _is_an_option(analysis, predict):
            yield Report(
                predict.site,
                predict,
                "MaskablePPO picks forbidden actions unless it is given the masks. Pass"
                " `action_masks=`"
                + (": the second argument is `state`" if _has_positional_state(given) else ""),
                fix=partial(_pass_masks, predict),
                subject=predict.model,
                basis=(syntax.callee(predict.site.node), predict.model),
            )
    for event in analysis.events(Evaluate):
        if event.model.is_a("MaskablePPO") and event.symbol.package == "stable_baselines3":
            at = event.callback.origin if event.callback else event.site
            own = "MaskableEvalCallback" if event.callback else "evaluate_policy"
            yield Report(
                at,
                event,
                f"SB3's {event.symbol.name} ignores MaskablePPO's action masks. Use `{own}` from"
                " `sb3_contrib.common.maskable`",
                fix=partial(_use_maskable, at.node, event),
                subject=event.model,
            )


def _without_masks(analysis: Analysis) -> Iterator[Report]:
    uses: list[ModelUse] = [e for e in analysis.events(Learn) if e.model.is_a("MaskablePPO")]
    uses += [e for e in analysis.events(Evaluate) if e.symbol.package == "sb3_contrib"]
    for use in uses:
        vec, model = use.env, use.model
        if not isinstance(vec, VecEnv) or model.cls or not use.arguments.truth("use_masking", True):
            continue
        layers = [layer for env in vec.envs for layer in env.layers]
        lacks_them = layers and all(layer.has_own("action_masks") is False for layer in layers)
        if not lacks_them or any(each.cls for each in vec.layers) or _is_added(analysis):
            continue
        own = (name for layer in layers if layer.cls for name in layer.cls.scope.slots)
        near = offered.nearest("action_masks", own)
        yield Report(
            use.callback.origin if isinstance(use, Evaluate) and use.callback else use.site,
            use,
            "MaskablePPO asks its env for `action_masks()`, and this env has none. "
            + (f"Rename `{near}`, or wrap" if near else "Add it, or wrap")
            + " the env in `ActionMasker`",
            raises="ValueError",
            subject=vec.envs[0],
        )


def _is_added(analysis: Analysis) -> bool:
    return "action_masks" in analysis.patched or additions.is_set(analysis, "action_masks")


def _has_positional_state(given: Arguments) -> bool:
    entry = given.keywords.get("state")
    return (
        entry is not None and isinstance(entry.site.node, cst.Arg) and not entry.site.node.keyword
    )


def _is_an_option(analysis: Analysis, predict: Predict) -> bool:
    """The same code passes the masks in another branch, so leaving them out is a choice."""
    return bool(predict.site.context.controls) and any(
        other.site.frame is predict.site.frame
        and other.site.loop is predict.site.loop
        and "action_masks" in other.arguments.keywords
        and other.site.node is not predict.site.node
        for other in analysis.events(Predict)
    )


def _pass_masks(predict: Predict, editor: Editor) -> Fix:
    call = expect(predict.site.node, cst.Call)
    turn = expect(predict.prediction.observation, Observation).turn
    env = syntax.dotted(syntax.receiver(turn.site.node))
    require(
        env and turn.site.frame is predict.site.frame and predict.arguments.lacks("action_masks")
    )
    masks = importing.name_for(editor, call, "sb3_contrib.get_action_masks")
    editor.add_argument(call, f"action_masks={masks}({env})")
    return editor.fix("Pass the env's masks", safe=False)


def _use_maskable(node: cst.CSTNode, event: Evaluate, editor: Editor) -> Fix:
    call = expect(node, cst.Call)
    require(event.callback is None or event.callback.cls is None)
    editor.replace(call.func, importing.name_for(editor, call, *_MASKABLE[event.symbol.name]))
    return editor.fix("Use the version that knows of masks", safe=False)
