"""A callback is built or passed in a way that SB3 cannot use.

## What it finds

- An `__init__` that does not call `super().__init__()`.
- An assignment to `self.logger` or `self.training_env`, which are read-only from SB3 2.2.1, or a
  read of them in `__init__`, before there is a model.
- A callback class, or a tuple, given to `learn` in place of a callback. A stray comma makes one.
- `StopTrainingOnRewardThreshold` or `StopTrainingOnNoModelImprovement` used on its own, not as the
  child of an `EvalCallback`.
- A method that is named like a hook, such as `_on_train_end` or `_on_episode_end`, but is none, and
  that nothing in the project calls.

## What happens

In the same order:

```text
AttributeError: 'Progress' object has no attribute 'n_calls'
AttributeError: property 'logger' of 'Progress' object has no setter
TypeError: Progress.__init__() takes 1 positional argument but 3 were given
AssertionError: ``StopTrainingOnMinimumReward`` callback must be used with an ``EvalCallback``
```

A misnamed hook raises nothing, and never runs.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Progress(BaseCallback):
    def __init__(self):
        self.rewards = []

    def _on_step(self):
        self.rewards.append(self.locals["rewards"].mean())
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Progress())
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Progress(BaseCallback):
    def __init__(self):
        super().__init__()
        self.rewards = []

    def _on_step(self):
        self.rewards.append(self.locals["rewards"].mean())
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Progress())
```

## Fix

Adds `super().__init__()`, or calls the class. There is no fix where that call needs arguments. The
first is safe unless a subclass has its own `__init__`, or the class sets an attribute that the base
would hide, such as `verbose`. The second is safe where the class stands directly in the `callback`
argument, and is neither abstract nor a dataclass.

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Access, Construct, Learn
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Callback, Class, External, Function, Items, instance_type
from sb3lint.findings import Fix
from sb3lint.fixes import methods
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.authoring import contracts, misnamed_hooks
from sb3lint.rules.base import Report
from sb3lint.sources.walk import walk

_READ_ONLY = ("logger", "training_env")
_NEED_A_PARENT = ("StopTrainingOnRewardThreshold", "StopTrainingOnNoModelImprovement")


def check(analysis: Analysis) -> Iterator[Report]:
    yield from _uninitialised(analysis)
    yield from _read_only(analysis)
    yield from misnamed_hooks.reports(analysis)
    for learn in analysis.events(Learn):
        entry = learn.arguments.keywords.get("callback")
        for given in learn.callbacks:
            if isinstance(given, Class | External) and instance_type(given.symbol) is Callback:
                at = entry.site if entry else learn.site
                message = "learn() needs a callback instance, and is given the class. Call it"
                yield Report(at, learn, message, fix=partial(_instantiate, at.node, given))
            elif isinstance(given, Items) and given.tracked and not learn.model.is_sb2:
                message = "This is a tuple, and learn() takes a callback or a list of them"
                yield Report(given.origin or learn.site, learn, message, "AttributeError")
            elif isinstance(given, Callback) and given.is_a(*_NEED_A_PARENT) and not given.cls:
                yield Report(
                    entry.site if entry else learn.site,
                    learn,
                    f"{given.class_name} reads the results of an EvalCallback, and has none. Give"
                    " it to one, as `callback_on_new_best` or `callback_after_eval`",
                    evidence=[(given.origin, "the callback is made here")],
                )


def _uninitialised(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Construct):
        callback, cls = event.instance, event.instance.cls
        if not isinstance(callback, Callback) or cls is None or callback.initialised:
            continue
        is_made_here = isinstance(event.site.node, cst.Call)
        if is_made_here and not contracts.is_attached(analysis, callback):
            continue
        own = cls.method("__init__")
        if (
            own is None
            or cls.opaque
            or cls.declares("n_calls")
            or methods.calls_of(own.node, "__init__")
        ):
            continue
        yield Report(
            own.origin,
            event,
            "This callback never runs BaseCallback's constructor, so learn() fails on its first"
            " step. Call `super().__init__()`",
            fix=partial(_call_base, callback, own),
        )


def _read_only(analysis: Analysis) -> Iterator[Report]:
    for access in analysis.events(Access) if analysis.versions.sb3.version >= (2, 2, 1) else ():
        owner = access.owner
        if not (isinstance(owner, Callback) and access.name in _READ_ONLY):
            continue
        function = access.site.frame.function
        is_too_early = (
            function is not None
            and function.name == "__init__"
            and not access.site.context.controls
        )
        if not (access.written or is_too_early):
            continue
        is_sb3 = owner.symbol is not None and owner.symbol.package != "stable_baselines"
        if is_sb3 and not (owner.cls and owner.cls.find(access.name)):
            yield Report(
                access.site,
                access,
                f"A callback's `{access.name}` is a read-only property that comes from the model."
                + (" Use another name" if access.written else " Read it in `_init_callback`"),
                raises="AttributeError",
            )


def _call_base(callback: Callback, own: Function, editor: Editor) -> Fix:
    assert callback.cls is not None
    require(callback.symbol and not callback.symbol.required)
    require(callback.cls.method("__init__", own.owner) is None)
    methods.prepend(editor, expect(own.node, cst.FunctionDef), "super().__init__()")
    # What the base sets on the instance would hide a class's attribute, or run into a property.
    library = callback.symbol.attributes if callback.symbol else ()
    members = (callback.cls.find(name) for name in library)
    overrides = (each for each in members if each is not None)
    safe = all(isinstance(each, Function) and each.binding == "method" for each in overrides)
    return editor.fix("Call `super().__init__()`", safe=safe)


def _instantiate(node: cst.CSTNode, cls: Class | External, editor: Editor) -> Fix:
    own = cls.method("__init__") if isinstance(cls, Class) else None
    needs = (
        [p for p in syntax.parameters(own.node)[1:] if p.default is None]
        if own
        else cls.symbol and cls.symbol.required
    )
    name = cls.name.rpartition(".")[2]
    found = [
        n
        for n in walk(node)
        if isinstance(n, cst.Name | cst.Attribute) and editor.text(n).rpartition(".")[2] == name
    ]
    require(not needs and found and not syntax.call_of(editor.document, found[0]))
    editor.after(found[0], "()")
    holder = editor.parent(found[0])
    while isinstance(holder, cst.Element | cst.List):
        holder = editor.parent(holder)
    is_plain = not isinstance(cls, Class) or (
        not any(each.is_record for each in cls.mro) and _has_no_abstract_method(cls)
    )
    return editor.fix("Make an instance", safe=len(found) == 1 and holder is node and is_plain)


def _has_no_abstract_method(cls: Class) -> bool:
    members = (cls.method(name) for each in cls.mro for name in each.scope.slots)
    inherits_a_stub = cls.symbol is not None and cls.symbol.name == "BaseCallback"
    has_step = cls.method("_on_step") is not None or not inherits_a_stub
    return has_step and not any(each and each.abstract for each in members)
