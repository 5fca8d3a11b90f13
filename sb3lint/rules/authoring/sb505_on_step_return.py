"""A callback's `_on_step` can return None, which stops training.

## What it finds

An `_on_step`, or a function given to `learn` as a callback, with a path that ends without a value
or returns None. Abstract methods, the callback's other hooks, and projects on SB3 before 2.2.1 are
left alone. The finding is unsure where the project's own training loop may be what calls it.

## What happens

There is no error. From SB3 2.2.1 any false result stops training, not only `False`, so `learn`
returns after one step with an untrained model.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Progress(BaseCallback):
    def _on_step(self):
        self.logger.record("progress/calls", self.n_calls)


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Progress())
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Progress(BaseCallback):
    def _on_step(self):
        self.logger.record("progress/calls", self.n_calls)
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Progress())
```

## Fix

Adds `return True`, so that the training goes on. Safe when the method never returns a value, not
even an explicit None, no subclass overrides it, and no code of yours reads its result. Unsafe if it
calls a parent's `_on_step`, whose answer may be the one to return.

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Hook, Learn
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Callback, Function, Value, is_none, options
from sb3lint.findings import Fix
from sb3lint.fixes import methods, reach
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.authoring import contracts, usage
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    if analysis.versions.sb3.version < (2, 2, 1):
        return
    used = {learn.model for learn in analysis.events(Learn) if not learn.model.is_sb2}
    for hook in analysis.events(Hook):
        function, owner = hook.function, hook.instance
        if isinstance(owner, Callback):
            is_sb2 = owner.symbol is not None and owner.symbol.package == "stable_baselines"
            placeholder = syntax.is_stub(function.node) and not contracts.is_attached(
                analysis, owner
            )
            if function.name != "_on_step" or function.abstract or is_sb2 or placeholder:
                continue
        elif owner is not None or not used:
            continue
        if ends := [at for at, value in hook.returns if _gives_none(at, value)]:
            yield Report(
                function.origin,
                hook,
                f"{function.name}() can return None, which stops the training there and then."
                " Return True to go on",
                evidence=[(ends[0], "it returns None here")],
                fix=partial(_fix, analysis, function, ends),
                doubts=usage.callback_doubts(analysis, owner),
                portable=True,
            )


def _gives_none(at: Site, value: Value) -> bool:
    """What a fallback returns is not known, unless it is written out."""
    node = at.node
    is_bare = isinstance(node, cst.Return) and (
        not node.value or syntax.dotted(node.value) == "None"
    )
    return is_bare or any(map(is_none, options(value)))


def _fix(analysis: Analysis, function: Function, ends: Sequence[Site], editor: Editor) -> Fix:
    node = expect(function.node, cst.FunctionDef)
    returns = syntax.returns(node)
    empty = [each for each in returns if each.value is None or syntax.dotted(each.value) == "None"]
    require(all(end.node is node or end.node in empty for end in ends))
    for each in empty:
        editor.replace(each, "return True")
    if any(end.node is node for end in ends):
        methods.append(editor, node, "return True")
    # The parent's answer may be the one to return: an EvalCallback's can stop the training.
    asks_parent = bool(methods.calls_of(node, "_on_step"))
    # Someone who writes `return None` may know that it stops the training.
    is_by_default = all(each.value is None for each in returns)
    world = analysis.world(editor.document)
    is_read = world is None or any(
        reach.has_its_result_read(world, name) for name in (function.name, "on_step")
    )
    return editor.fix("Return True", safe=is_by_default and not asks_parent and not is_read)
