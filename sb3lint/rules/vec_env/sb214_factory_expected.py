"""A VecEnv is given something other than functions that return an env.

## What it finds

An env instance passed to `make_vec_env()`, `DummyVecEnv` or `SubprocVecEnv`, which call what they
are given. Also a factory that returns nothing, an env class or another factory, and a lone factory
where a list of them is needed.

## What happens

```text
TypeError: 'TimeLimit' object is not callable
ValueError: The environment is of type <class 'type'>, not a Gymnasium environment.
```

## Example

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([gym.make("CartPole-v1")])
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([lambda: gym.make("CartPole-v1")])
```

## Fix

Puts `lambda:` before an instance, puts a lone factory in a list, or calls what the factory
returned. Unsafe: the env is made at another time, and each worker needs an instance of its own
(SB215). A missing `return` has no fix.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [SB3: make_vec_env](https://stable-baselines3.readthedocs.io/en/master/common/env_util.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Factory
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Class, Env, External, Function, Partial, Value, VecEnv, is_none
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Factory):
        name, factory, product = event.symbol.name, event.factory, event.product
        if product is None and isinstance(factory, Env):
            wanted = "an id or a function" if event.symbol.role == "function" else "functions"
            message = f"{name} needs {wanted} to make its envs, and is given an env"
            message += f" ({place(analysis, factory.origin)}). Write `lambda: ...`"
            yield Report(
                event.site, event, message, "TypeError", fix=partial(_delay, analysis, event)
            )
        elif product is None and not isinstance(factory, VecEnv):
            message = f"{name} needs a list of factories, and is given one. Write `[...]`"
            yield Report(
                event.site, event, message, "TypeError", fix=partial(_delay, analysis, event)
            )
        elif is_none(factory):
            message = f"{name} is given None in place of a factory. Return the inner function"
            yield Report(event.site, event, message, "TypeError", rests_on=[factory])
        elif all(is_none(each.product) for each in _results(analysis, event)):
            yield Report(
                event.site,
                event,
                f"The factory given to {name} returns nothing. Return the env from it",
                raises="ValueError",
                evidence=[(factory.origin, "the factory is defined here")],
            )
        elif all(_is_not_yet_an_env(each.product) for each in _results(analysis, event)):
            what = "a class" if isinstance(product, Class | External) else "another function"
            message = f"The factory given to {name} returns {what}, not an env. Call it"
            at = (
                factory.origin
                if isinstance(factory, Function) and factory.name == "lambda"
                else None
            )
            yield Report(at or event.site, event, message, fix=partial(_call, at or event.site))


def _results(analysis: Analysis, event: Factory) -> list[Factory]:
    """A helper may return an env or a factory, depending on what it is given."""
    return [each for each in analysis.at(event.site.node, Factory) if each.factory is event.factory]


def _is_not_yet_an_env(product: Value | None) -> bool:
    is_class = isinstance(product, External) and product.symbol is not None
    return is_class or isinstance(product, Class | Function | Partial)


def _delay(analysis: Analysis, event: Factory, editor: Editor) -> Fix:
    node = event.site.node
    given = (node if isinstance(node, cst.Arg) else expect(node, cst.Call).args[0]).value
    is_env = isinstance(event.factory, Env)
    if isinstance(node, cst.Arg):
        editor.wrap(given, "[lambda: " if is_env else "[", "]")
    elif event.symbol.role == "function":
        editor.before(given, "lambda: ")
    else:
        listing = given.left if isinstance(given, cst.BinaryOperation) else given
        items = [listing.elt] if isinstance(listing, cst.ListComp) else []
        for item in items or [each.value for each in expect(listing, cst.List).elements]:
            require(
                not isinstance(item, cst.Lambda)
                and not isinstance(editor.parent(item), cst.StarredElement)
            )
            editor.before(item, "lambda: ")
    return editor.fix("Pass factories", safe=False)


def _call(at: Site, editor: Editor) -> Fix:
    node = at.node
    if isinstance(node, cst.Lambda):
        returned = node.body
    else:
        given = expect(node, cst.Call).args[0].value
        items = given.elements if isinstance(given, cst.List) else ()
        returned = items[0].value if len(items) == 1 else given
    require(isinstance(returned, cst.Name | cst.Attribute | cst.Call))
    require(isinstance(node, cst.Lambda) or not isinstance(returned, cst.Call))
    editor.after(returned, "()")
    return editor.fix("Call what the factory returns", safe=False)
