"""An env's own attribute is read or written through a wrapper.

## What it finds

`env.x`, `env.method()` or `env.x = value` where `env` is a wrapper and the name belongs to the env
inside. `gym.make()` always adds wrappers. They forwarded reads until Gymnasium 1.0, and have never
forwarded writes. The `Env` API and a wrapper's own attributes are left alone.

If `make()` builds a third party's env, whose class is not known, a read is reported all the same:
no wrapper has the name. A write is left alone.

## What happens

A read raises, naming the outermost wrapper:

```text
AttributeError: 'TimeLimit' object has no attribute 'gravity'
```

A write is silent: it adds an attribute to the wrapper, and the env keeps its old value.

## Example

```python
import gymnasium as gym
from gymnasium.envs.classic_control import CartPoleEnv
from stable_baselines3.common.monitor import Monitor


class WindyPole(CartPoleEnv):
    def set_wind(self, wind):
        self.force_mag = 10.0 + wind


env = Monitor(gym.wrappers.TimeLimit(WindyPole(), 500))
env.set_wind(2.0)
```

## Use instead

```python
import gymnasium as gym
from gymnasium.envs.classic_control import CartPoleEnv
from stable_baselines3.common.monitor import Monitor


class WindyPole(CartPoleEnv):
    def set_wind(self, wind):
        self.force_mag = 10.0 + wind


env = Monitor(gym.wrappers.TimeLimit(WindyPole(), 500))
env.unwrapped.set_wind(2.0)
```

## Fix

Inserts `.unwrapped`, or uses `get_wrapper_attr()` to read a name that belongs to an inner wrapper.
Safe for reads and calls, which could only have raised; `get_wrapper_attr()` is safe only once the
project is known to use Gymnasium 1.0 or newer. Redirecting a write changes what the env does, so it
is never a safe fix.

## See also

- [Gymnasium: wrappers](https://gymnasium.farama.org/api/wrappers/)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Access
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge import surface
from sb3lint.knowledge.envs import ADDED_BY_MAKE
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place, receiver


def check(analysis: Analysis) -> Iterator[Report]:
    for access in analysis.events(Access):
        env, holder, name = access.owner, access.holder, access.name
        if (
            holder is None
            and isinstance(env, Env)
            and _is_beyond_the_wrappers(analysis, access, env)
        ):
            holder = env.core
        if not (isinstance(env, Env) and isinstance(holder, Env) and access.found is False):
            continue
        inner = holder.class_name or "env"
        if access.written is None:
            effect = f"`{name}` belongs to the {inner} inside, and wrappers "
            effect += "never forward private names" if name[0] == "_" else "no longer forward it"
        elif env.fetched or access.site.frame.receiver is env or _is_mirrored(analysis, access):
            continue
        else:
            effect = f"this sets `{name}` on the wrapper, and the {inner} inside keeps"
            effect += " its own"
        way = f"`.unwrapped.{name}`" if holder is env.core else f'`get_wrapper_attr("{name}")`'
        yield Report(
            access.site,
            access,
            f"{receiver(access.site)} is a wrapper ({place(analysis, env.origin)}): {effect}."
            f" Use {way}",
            raises=None if access.written else "AttributeError",
            fix=partial(_fix, analysis, access, holder is env.core),
            subject=env,
            basis=(access.site.node, env),
            # `get_wrapper_attr` came with Gymnasium 0.29.
            portable=holder is env.core,
        )


def _is_beyond_the_wrappers(analysis: Analysis, read: Access, env: Env) -> bool:
    """Only the env inside can have the name, and nothing is known of that env."""
    wrappers = env.layers[:-1]
    if read.written or read.found is not False or not env.core.vague:
        return False
    if not any(each.made and each.package == "gymnasium" for each in wrappers):
        return False
    added = (surface.attributes_of(f"gymnasium.{name}") for name in ADDED_BY_MAKE)
    is_set = any(each.written and each.name == read.name for each in analysis.events(Access))
    return not (is_set or read.name.startswith("__") or any(read.name in each for each in added))


def _is_mirrored(analysis: Analysis, write: Access) -> bool:
    """The code sets it on the env inside too, or copies it from there: it knows there are two."""
    document = write.site.document
    statement = syntax.enclosing(document, write.site.node, cst.Assign)
    return any(
        each.written or syntax.enclosing(document, each.site.node, cst.Assign) is statement
        for each in analysis.events(Access)
        if each.owner is write.holder and each.name == write.name
        if each.site.frame is write.site.frame and statement is not None
    )


def _fix(analysis: Analysis, access: Access, in_core: bool, editor: Editor) -> Fix:
    node = expect(access.site.node, cst.Attribute)
    visits = analysis.at(node, Access)
    require(all(map(_is_of_the_core, visits)) if in_core else all(each.holder for each in visits))
    updates = isinstance(editor.parent(node), cst.AugAssign)
    if in_core:
        editor.before(node.attr, "unwrapped.")
    else:
        require(access.written is None and not updates)
        editor.replace(node.attr, f"get_wrapper_attr({editor.quoted(access.name, node)})")
    return editor.fix("Reach through the wrappers", safe=access.written is None and not updates)


def _is_of_the_core(access: Access) -> bool:
    """The innermost env has the attribute, or else is not known and no wrapper has it."""
    env = access.owner
    is_missing = access.found is False and access.holder is None
    return isinstance(env, Env) and (is_missing or (access.holder or env) is env.core)
