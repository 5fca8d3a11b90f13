"""A model is saved, but its normalization statistics never are.

## What it finds

`save`, or a callback that saves, on a model trained under `VecNormalize` when nothing saves the
statistics: not the program, a callback, or code that the env is handed to.
Also a `CheckpointCallback` without `save_vecnormalize=True`, if the project loads one of its
checkpoints: statistics that are saved after training are not the checkpoint's, and an interrupted
run leaves none. `norm_obs=False` is left alone.

## What happens

There is no error. The model's file does not hold the statistics, so they are lost when the program
ends, and the saved policy can no longer be given the inputs it was trained on.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
model = PPO("MlpPolicy", env).learn(10_000)
model.save("agent.zip")
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
model = PPO("MlpPolicy", env).learn(10_000)
model.save("agent.zip")
env.save("statistics.pkl")
```

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

import libcst as cst

from sb3lint.analysis import saved
from sb3lint.analysis.events import Access, Escape, Learn, ModelUse, Save
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Arguments,
    Callback,
    Function,
    Items,
    Unknown,
    Value,
    VecEnv,
    boolean,
    options,
)
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    saves = [use for _, use in saved.written(analysis)]
    by_hand = {use.model for use in saves if isinstance(use, Save)}
    for learn in analysis.events(Learn):
        state = learn.normalization
        if state and state.observations and _may_be_saved(analysis, learn, state.layer):
            yield from _on_checkpoints(analysis, learn, state.layer)
    for save in saves:
        if isinstance(save, Learn) and save.model in by_hand:
            continue
        state = saved.normalization_of(save)
        if state and state.observations and not _may_be_saved(analysis, save, state.layer):
            yield Report(
                save.site,
                save,
                "The model is saved, but not the statistics of its VecNormalize"
                f" ({place(analysis, state.layer.origin)}), without which it cannot be used. Call"
                " `save()` on the env too",
                evidence=[(state.layer.origin, "the statistics are kept here")],
            )


def _on_checkpoints(analysis: Analysis, learn: Learn, layer: VecEnv) -> Iterator[Report]:
    callbacks = (*learn.callbacks, *learn.nested)
    by_callbacks = (
        each
        for each in analysis.events(Access)
        if each.name == "save" and isinstance(each.owner, VecEnv)
        if any(isinstance(site.frame.receiver, Callback) for site in each.site.stack())
    )
    if any(map(_may_save, callbacks)) or any(by_callbacks) or _saves_something_unknown(analysis):
        return
    for callback in callbacks:
        if isinstance(callback, Callback) and callback.is_a("CheckpointCallback"):
            for load in islice(saved.loads_of_checkpoints(analysis, callback), 1):
                yield Report(
                    callback.origin,
                    learn,
                    "The checkpoints are saved without the statistics of their VecNormalize, and"
                    f" one is loaded later ({place(analysis, load.site)}). Pass"
                    " `save_vecnormalize=True`",
                    evidence=[
                        (layer.origin, "the statistics are kept here"),
                        (load.site, "a checkpoint is loaded here"),
                    ],
                )


def _may_be_saved(analysis: Analysis, save: ModelUse, layer: VecEnv) -> bool:
    def holds_it(value: Value) -> bool:
        return value is save.model or (isinstance(value, VecEnv) and layer in value.layers)

    callbacks = [
        c
        for e in analysis.events(Learn)
        if e.model is save.model
        for c in (*e.callbacks, *e.nested)
    ]
    return (
        any(
            isinstance(e.owner, VecEnv) and e.name in ("save", "obs_rms")
            for e in analysis.events(Access)
        )
        or any(holds_it(escape.value) for escape in analysis.events(Escape))
        or any(map(_may_save, callbacks))
        or _saves_something_unknown(analysis)
        or _leaves_the_file(analysis, save, holds_it)
    )


def _may_save(callback: Value) -> bool:
    if not isinstance(callback, Callback):
        return not isinstance(callback, Function)
    given = callback.arguments or Arguments()
    foreign = callback.symbol is None or callback.symbol.package not in (
        "stable_baselines3",
        "sb3_contrib",
    )
    return foreign or given.open or boolean(given.get("save_vecnormalize"), False) is not False


def _saves_something_unknown(analysis: Analysis) -> bool:
    nodes = [n for n in analysis.seen if isinstance(n, cst.Attribute) and n.attr.value == "save"]
    return any(isinstance(value, Unknown) for node in nodes for value in analysis.values_at(node))


def _leaves_the_file(analysis: Analysis, save: ModelUse, holds_it: Callable[[Value], bool]) -> bool:
    """The env or the model goes back to a caller that is not seen, or stays on an object."""
    frames = [site.frame for site in save.site.stack() if site.frame.function]
    if not frames or not isinstance(frames[-1].caller and frames[-1].caller.node, cst.FunctionDef):
        return False
    results = [each for _, value in frames[-1].returns for each in options(value)]
    results += [item for each in results if isinstance(each, Items) for item in each.items]
    return any(holds_it(option) for each in results for option in options(each))
