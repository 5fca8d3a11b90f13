"""A callback is built, and never gets to do its work.

## What it finds

- A callback that is built before a `learn` and given to none. One that leaves the function, or that
  the code drives by hand, is left alone. The finding is sure if the program goes on to read the
  callback's results, or to look for its files.
- An `eval_freq` or `save_freq` beyond the whole run, when a later line loads the callback's file.
  The frequency counts calls of the VecEnv's `step`: the timesteps over the number of envs, rounded
  up to whole rollouts, and summed over each `learn`.

## What happens

Training ends without an error, and nothing was evaluated or saved. Then:

```text
FileNotFoundError: [Errno 2] No such file or directory: 'best/best_model.zip'
```

If an earlier run left such a file, that one is loaded.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import EvalCallback

callback = EvalCallback(gym.make("CartPole-v1"), best_model_save_path="best", eval_freq=50_000)
PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=callback)
model = PPO.load("best/best_model")
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import EvalCallback

callback = EvalCallback(gym.make("CartPole-v1"), best_model_save_path="best", eval_freq=2_000)
PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=callback)
model = PPO.load("best/best_model")
```

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import dropwhile
from pathlib import PurePosixPath

import libcst as cst

from sb3lint.analysis import saved, syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Call, Construct, Escape, Event, Learn, Load, Save
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Arguments, Callback, number
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.rules import variables
from sb3lint.rules.base import Report
from sb3lint.rules.model import budgets
from sb3lint.rules.wording import place
from sb3lint.sources.walk import walk

_DEFAULT_EVAL_FREQ = 10_000
_FOLDERS = ("best_model_save_path", "log_path", "save_path")
_READING = ("exists", "glob", "isdir", "isfile", "iterdir", "listdir")


def check(analysis: Analysis) -> Iterator[Report]:
    made: dict[object, Event] = {call.result: call for call in analysis.events(Call)}
    made.update((each.instance, each) for each in analysis.events(Construct))
    for callback, event in made.items():
        if not isinstance(callback, Callback) or not isinstance(event.site.node, cst.Call):
            continue
        if any(escape.value is callback for escape in analysis.events(Escape)):
            continue
        runs = [e for e in analysis.events(Learn) if callback in (*e.callbacks, *e.nested)]
        if not runs:
            yield from _never_given(analysis, callback, event)
        elif callback.cls is None:
            yield from _never_due(analysis, callback, runs)


def _never_given(analysis: Analysis, callback: Callback, made: Event) -> Iterator[Report]:
    learns = (
        learn
        for learn in analysis.after(made, Learn)
        if any(site.frame is made.site.frame for site in learn.site.stack())
    )
    learn = next(learns, None)
    results = _inspections(analysis, made.site, callback) if learn else None
    if learn is None or results is None:
        return
    load = _load_of_its_file(analysis, callback, learn)
    results += _mentions_of_its_folder(callback, learn)
    needed = load.site if load else next(map(made.site.at, results), None)
    yield Report(
        made.site,
        made,
        f"This {callback.class_name} is never given to learn() ({place(analysis, learn.site)}),"
        " so it does not run. Pass it as `callback=`",
        evidence=[(needed, "its result is needed here")],
        doubts=doubt_if(needed is None, Doubt.NO_HARM_SHOWN),
    )


def _inspections(analysis: Analysis, made: Site, callback: Callback) -> list[cst.CSTNode] | None:
    """Where its attributes are read; None if it is put to any other use."""
    document = made.document
    if syntax.is_discarded(document, made.node):
        return []
    reads = variables.reads(analysis, made, callback)
    found: list[cst.CSTNode] = []
    for read in reads or ():
        parent = document.parent(read)
        listing = document.parent(parent) if isinstance(parent, cst.Element) else None
        if isinstance(parent, cst.Attribute):
            call = syntax.call_of(document, parent)
            is_api = callback.symbol is None or parent.attr.value in callback.symbol.attributes
            if call and (call.args or is_api):
                return None
            found += [] if isinstance(document.parent(parent), cst.AssignTarget) else [parent]
        elif listing is None or not _is_idle_list(analysis, made.at(listing)):
            return None
    return None if reads is None else found


def _is_idle_list(analysis: Analysis, listing: Site) -> bool:
    """It is given to a variable that nothing reads, maybe by way of a `CallbackList`."""
    argument = listing.document.parent(listing.node)
    call = listing.document.parent(argument) if isinstance(argument, cst.Arg) else None
    is_wrapped = call and any(c.symbol.name == "CallbackList" for c in analysis.at(call, Call))
    return variables.reads(analysis, listing.at(call) if call and is_wrapped else listing) == []


def _mentions_of_its_folder(callback: Callback, learn: Learn) -> Iterator[cst.CSTNode]:
    """Where the code looks into the folder that it writes to, after training."""
    made = callback.origin
    keywords = callback.arguments.keywords if callback.arguments else {}
    given = [keywords[name].site.node for name in _FOLDERS if name in keywords]
    folders = [each.value for each in given if isinstance(each, cst.Arg)]
    call = next(site.node for site in learn.site.stack() if site.frame is made.frame)
    scope = syntax.enclosing(made.document, made.node, cst.FunctionDef)
    inside = set(walk(call))
    for node in dropwhile(lambda each: each is not call, syntax.nodes_of(made.document, scope)):
        if node not in inside and any(_names_folder(node, folder) for folder in folders):
            calls = (c for c in syntax.ancestors(made.document, node) if isinstance(c, cst.Call))
            if any(
                getattr(getattr(c.func, "attr", c.func), "value", "") in _READING for c in calls
            ):
                yield node


def _names_folder(node: cst.CSTNode, folder: cst.BaseExpression) -> bool:
    if isinstance(folder, cst.SimpleString) and isinstance(node, cst.SimpleString):
        return PurePosixPath(node.raw_value).is_relative_to(folder.raw_value)
    return isinstance(folder, cst.Name) and node.deep_equals(folder)


def _load_of_its_file(analysis: Analysis, callback: Callback, learn: Learn) -> Load | None:
    """A later `load` of a file that nothing else in the program writes."""
    path = saved.path_of(callback)
    others = [save.path for save in analysis.events(Save)] + [
        saved.path_of(each)
        for run in analysis.events(Learn)
        for each in (*run.callbacks, *run.nested)
        if each is not callback
    ]
    for load in analysis.after(learn, Load) if path else ():
        loaded = load.model.path or ""
        is_tested = not set(load.site.context.controls) <= set(learn.site.context.controls)
        is_shared = any(saved.is_same_file(other, loaded) for other in others if other)
        if path and saved.is_same_file(path, loaded) and not (is_tested or is_shared):
            return load
    return None


def _never_due(analysis: Analysis, callback: Callback, runs: list[Learn]) -> Iterator[Report]:
    given = callback.arguments or Arguments(open=True)
    name = "eval_freq" if callback.is_a("EvalCallback") else "save_freq"
    period = _DEFAULT_EVAL_FREQ if given.lacks(name) else number(given.get(name))
    calls = [budgets.most_calls(run) for run in runs]
    is_repeated = any(run.site.loop is not callback.origin.loop for run in runs)
    if (
        period is None
        or None in calls
        or is_repeated
        or (total := sum(filter(None, calls))) >= period
    ):
        return
    if load := _load_of_its_file(analysis, callback, runs[-1]):
        entry = given.keywords.get(name)
        yield Report(
            entry.site if entry else callback.origin,
            load,
            f"`{name}` is {period:.0f}, and training calls this callback at most {total} times, so"
            f" the file that {place(analysis, load.site)} loads is never written. Lower `{name}`",
            raises="FileNotFoundError",
            evidence=[(runs[-1].site, "training ends here")],
            rests_on=[given.get(name), *(run.arguments.get("total_timesteps") for run in runs)],
        )
