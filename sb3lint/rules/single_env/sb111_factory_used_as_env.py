"""A function or class that makes an env is used as the env.

## What it finds

`reset()` or `step()` called on an env factory or an env class, or one of those passed as `env`. The
usual cause is a `make_env(rank)` helper, written for `SubprocVecEnv`, that returns an inner
function.

Where the helper cannot be read, it is enough that the same file gives its result to a VecEnv as a
factory.

## What happens

```text
AttributeError: 'function' object has no attribute 'reset'
ValueError: The environment is of type <class 'function'>, not a Gymnasium environment.
```

## Example

```python
import gymnasium as gym


def make_env(env_id):
    return lambda: gym.make(env_id)


env = make_env("CartPole-v1")
obs, info = env.reset()
```

## Use instead

```python
import gymnasium as gym


def make_env(env_id):
    return lambda: gym.make(env_id)


env = make_env("CartPole-v1")()
obs, info = env.reset()
```

## Fix

Calls the factory, where the variable is assigned if there is one. Unsafe: it may need arguments,
and every call makes another env.

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Access, Factory, Given, TakenForEnv
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Class, External, Function, Partial, Unknown
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place, quote, receiver


def check(analysis: Analysis) -> Iterator[Report]:
    yield from _of_unread_helpers(analysis)
    for access in analysis.events(Access):
        owner = access.owner
        is_class = isinstance(owner, Class | External)
        if isinstance(owner, Function | Partial) or (is_class and _lacks_self(access)):
            node = syntax.receiver(access.site.node)
            what = "an env class" if is_class else "a function that makes an env"
            yield Report(
                access.site,
                access,
                f"{receiver(access.site, 'This')} is {what}, not an env. Call it first",
                raises="TypeError" if is_class else "AttributeError",
                evidence=[(owner.origin, "it is defined here")],
                fix=partial(_fix, access.site, node),
            )
    for given in analysis.events(Given):
        if given.is_factory and isinstance(argument := given.argument.node, cst.Arg):
            yield Report(
                given.argument,
                given,
                f"{quote(given.argument, argument.value, 'This')} makes an env, but"
                f" {given.symbol.name} needs the env itself. Call it first",
                evidence=[(given.value.origin, "it is defined here")],
                fix=partial(_fix, given.argument, argument.value),
            )


def _of_unread_helpers(analysis: Analysis) -> Iterator[Report]:
    factories = {
        event.factory.call_shape: event
        for event in analysis.events(Factory)
        if isinstance(event.factory, Unknown)
    }
    reported = set()
    for use in analysis.events(TakenForEnv) if factories else ():
        if (factory := factories.get(use.value.call_shape)) and use.value not in reported:
            reported.add(use.value)
            yield Report(
                use.site,
                use,
                f"This is used as an env, but {factory.symbol.name}"
                f" ({place(analysis, factory.site)}) takes the same function's result for a"
                " function that makes one. If it is one, call it first",
                raises="AttributeError",
                evidence=[(factory.site, "it is a factory here")],
            )


def _lacks_self(access: Access) -> bool:
    """`Base.step(self, action)` is fine."""
    call = syntax.call_of(access.site.document, access.site.node)
    own = access.owner.method(access.name) if isinstance(access.owner, Class) else None
    if call is None or (own and own.binding != "method") or any(arg.star for arg in call.args):
        return False
    return sum(arg.keyword is None for arg in call.args) == (access.name == "step")


def _fix(site: Site, node: cst.BaseExpression | None, editor: Editor) -> Fix:
    if isinstance(node, cst.Name):
        # One env must serve every use of the variable, so the call goes where it is assigned.
        scope = editor.enclosing(node, cst.FunctionDef)
        assignments = [
            each.value
            for each in syntax.nodes_of(editor.document, scope)
            if isinstance(each, cst.Assign) and syntax.dotted(each.targets[0].target) == node.value
        ]
        require(len(assignments) == 1 or (not assignments and isinstance(site.node, cst.Arg)))
        node = assignments[0] if assignments else node
    else:
        require(isinstance(site.node, cst.Arg))
    if isinstance(node, cst.Lambda):
        editor.replace(node, editor.text(node.body))
    else:
        editor.after(expect(node, cst.CSTNode), "()")  # type: ignore[type-abstract]
    return editor.fix("Call the factory", safe=False)
