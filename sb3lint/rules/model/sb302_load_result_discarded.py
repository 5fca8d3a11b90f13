"""The result of `load` is dropped, so nothing is loaded.

## What it finds

`model.load(path)` or `VecNormalize.load(path, venv)` as a statement of its own. A class's own
`load` is left alone, as is one that only checks the file, or reads what the model has just saved.
A dropped `PPO.load(path)` is unsure unless a model that existed before it is used afterwards.

Also a loaded model that is assigned and never put to work, while the program goes on to train
another model of its class, or to run one that does not have the file's weights. That is unsure if
the other model is built later and the loaded one got no env: a new experiment may have begun.

## What happens

There is no error. `load` builds and returns a new object and leaves the one it was called on as it
was, so the program goes on with untrained weights or fresh statistics. To load weights into an
existing model, call `set_parameters`.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
model.load("agent.zip")
model.learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO.load("agent.zip", env=env)
model.learn(10_000, reset_num_timesteps=False)
```

## Fix

Assigns the result to the variable, passing on a model's env. Where the variable cannot be rebound,
as with a parameter, a model gets `set_parameters` instead. Always unsafe: the program then runs
with the saved weights or statistics, and other references to the old object do not follow.

## See also

- [SB3: saving](https://stable-baselines3.readthedocs.io/en/master/guide/save_format.html)
- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import saved, syntax
from sb3lint.analysis.events import (
    Access,
    Call,
    Evaluate,
    Event,
    Learn,
    Load,
    Meeting,
    MethodCall,
    ModelUse,
    Predict,
    Save,
    Setup,
)
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Instance, VecEnv
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules import variables
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place

_PREPARING = ("load_replay_buffer", "set_env", "set_logger", "set_random_seed")


def check(analysis: Analysis) -> Iterator[Report]:
    for load in analysis.events(Load):
        if use := _use_of_another(analysis, load):
            verb = "trains" if isinstance(use, Learn) else "runs"
            yield Report(
                use.site,
                use,
                f"This {verb} the model of {place(analysis, use.model.origin)}, and the one loaded"
                f" on {place(analysis, load.site)} is never used. Use the loaded one",
                evidence=[(load.site, "the model is loaded here")],
                doubts=doubt_if(_may_start_afresh(analysis, load, use), Doubt.NO_HARM_SHOWN),
            )
    statistics = [
        call
        for call in analysis.events(Call)
        if call.symbol.name == "VecNormalize" and "load_path" in call.arguments.keywords
    ]
    for event in (*analysis.events(Load), *statistics):
        site = event.site
        if not syntax.is_discarded(site.document, site.node) or _only_checks(analysis, event):
            continue
        is_model = isinstance(event, Load)
        yield Report(
            site,
            event,
            f"load() returns a new {'model' if is_model else 'wrapper'} and changes nothing in"
            " place, so this has no effect. Assign its result",
            fix=partial(_fix, analysis, site.node, is_model),
            doubts=doubt_if(is_model and not _leaves_a_model(analysis, event), Doubt.NO_HARM_SHOWN),
        )


def _may_start_afresh(analysis: Analysis, load: Load, use: ModelUse) -> bool:
    has_env = any(each.model is load.model and each.env for each in analysis.events(Meeting))
    return not has_env and any(each.model is use.model for each in analysis.after(load, Setup))


def _leaves_a_model(analysis: Analysis, load: Event) -> bool:
    """It is called on a model, or one that it may have been meant to change is used later."""
    if _owners(analysis, load.site.node):
        return True
    newer = {each.model for each in analysis.after(load, Setup)}
    newer |= {each.model for each in analysis.after(load, Load)}
    uses = (use for kind in (Learn, Evaluate, Predict) for use in analysis.after(load, kind))
    return any(use.model not in newer for use in uses)


def _use_of_another(analysis: Analysis, load: Load) -> ModelUse | None:
    """A use of another model after the `load`, which takes the place of the loaded one."""
    model = load.model
    later: list[ModelUse] = [*analysis.after(load, Learn), *analysis.after(load, Evaluate)]
    later += analysis.after(load, Predict)
    if not later or any(use.model is model for use in later):
        return None
    use = later[0]
    other = use.model
    is_rival = other.symbol is model.symbol and not (other.loaded or other.presumed)
    is_near = any(site.frame is load.site.frame for site in use.site.stack())
    if not (is_rival and is_near):
        return None
    saves = [each for each in analysis.before(load, Save) if each.model is other]
    is_alike = any(saved.is_same_file(each.path, model.path or "") for each in saves)
    if (is_alike and not isinstance(use, Learn)) or not _may_follow(load, use):
        return None
    reads = variables.reads(analysis, load.site, model)
    return (
        use if reads is not None and all(_only_prepares(analysis, r, use) for r in reads) else None
    )


def _may_follow(load: Load, use: ModelUse) -> bool:
    """Events are in order, but two arms of a branch exclude each other."""
    document = load.site.document
    here = next(site for site in use.site.stack() if site.frame is load.site.frame)
    blocks = (cst.IndentedBlock, cst.Module)
    own = next(n for n in syntax.ancestors(document, load.site.node) if isinstance(n, blocks))
    return isinstance(own, cst.Module) or own in syntax.ancestors(document, here.node)


def _only_prepares(analysis: Analysis, read: cst.Name, use: ModelUse) -> bool:
    """It sets the model up, or looks at its counters and buffer."""
    accesses = analysis.at(analysis.document.parent(read) or read, Access)
    return bool(accesses) and all(
        each.written
        or each.name in _PREPARING
        or (each.name in ("num_timesteps", "replay_buffer") and each in analysis.after(use, Access))
        for each in accesses
    )


def _owners(analysis: Analysis, call: cst.CSTNode) -> list[Instance]:
    """What `load` is called on, if that is an object rather than a class."""
    return [each for each in analysis.values_at(syntax.callee(call)) if isinstance(each, Instance)]


def _only_checks(analysis: Analysis, event: Event) -> bool:
    """A load that is there to see whether it raises."""
    owners = _owners(analysis, event.site.node)
    if isinstance(event, Load) and any(_has_just_saved(analysis, each, event) for each in owners):
        return True
    later = [
        *analysis.after(event, Predict),
        *analysis.after(event, Learn),
        *analysis.after(event, Evaluate),
    ]
    is_tried = syntax.enclosing(event.site.document, event.site.node, cst.Try) is not None
    if owners:
        return (
            is_tried and isinstance(event, Load) and not any(use.model in owners for use in later)
        )
    return isinstance(event, Load) and (is_tried or all(use.model.loaded for use in later))


def _has_just_saved(analysis: Analysis, model: Instance, load: Load) -> bool:
    calls = [call for call in analysis.before(load, MethodCall) if call.receiver is model]
    last = next((call for call in reversed(calls) if call.name in ("learn", "save")), None)
    saves = analysis.at(last.site.node, Save) if last else []
    return any(save.path == load.model.path for save in saves)


def _fix(analysis: Analysis, node: cst.CSTNode, is_model: bool, editor: Editor) -> Fix:
    call = expect(node, cst.Call)
    method = expect(call.func, cst.Attribute)
    require(not any(argument.star for argument in call.args))
    target = method.value
    if not _owners(analysis, call):
        require(not is_model and len(call.args) == 2)
        target = call.args[1].value
    if not is_model and len(call.args) == 2:
        wrapped = analysis.values_at(call.args[1])
        if any(isinstance(each, VecEnv) and each.is_a("VecNormalize") for each in wrapped):
            editor.after(call.args[1].value, ".venv")
    name = syntax.dotted(target) or ""
    is_parameter = editor.is_parameter(target)
    can_rebind = name and not is_parameter and ("." in name or name in editor.names(call).bound)
    if is_model and len(call.args) == 1 and not can_rebind:
        require(not call.args[0].keyword)
        editor.replace(method.attr, "set_parameters")
        return editor.fix("Load the weights in place, with `set_parameters`", safe=False)
    require(can_rebind)
    if is_model and len(call.args) == 1:
        editor.add_argument(call, f"env={name}.get_env()")
    editor.before(call, f"{name} = ")
    return editor.fix("Assign the result", safe=False)
