"""An env's own attribute or method is used on the VecEnv around it.

## What it finds

`vec_env.x`, `vec_env.method()` or `vec_env.x = value` where the name belongs to the env inside. A
VecEnv forwards nothing to its envs, and `vec_env.unwrapped` is still a VecEnv. The VecEnv API, the
attributes of Vec wrappers, and a value that is read back from the VecEnv are left alone.

## What happens

A read or a call raises:

```text
AttributeError: 'DummyVecEnv' object has no attribute 'set_wind'
```

An assignment is silent: it adds an attribute to the VecEnv, and the envs keep their old value.

## Example

```python
from gymnasium.envs.classic_control import CartPoleEnv
from stable_baselines3.common.vec_env import DummyVecEnv


class WindyPole(CartPoleEnv):
    def set_wind(self, wind):
        self.force_mag = 10.0 + wind


vec_env = DummyVecEnv([WindyPole])
vec_env.set_wind(2.0)
```

## Use instead

```python
from gymnasium.envs.classic_control import CartPoleEnv
from stable_baselines3.common.vec_env import DummyVecEnv


class WindyPole(CartPoleEnv):
    def set_wind(self, wind):
        self.force_mag = 10.0 + wind


vec_env = DummyVecEnv([WindyPole])
vec_env.env_method("set_wind", 2.0)
```

## Fix

Rewrites a read to `get_attr("x")[0]` and a call to `env_method("method", ...)[0]`. It needs a
VecEnv that is known to hold one env. Safe, unless that env is in another process and it may matter
that values are copied. There is no fix for a write, or where the result is mutated.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis.events import Access
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, VecEnv
from sb3lint.findings import Fix
from sb3lint.fixes import workers
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce


def check(analysis: Analysis) -> Iterator[Report]:
    for access in analysis.events(Access):
        vec, name = access.owner, access.name
        if not isinstance(vec, VecEnv) or access.found is not False or name == "envs":
            continue
        if not isinstance(access.holder, Env) or access.site.frame.receiver is vec:
            continue
        if access.written is None:
            effect = f'does not forward `{name}` to its envs. Use `get_attr("{name}")` or'
            effect += " `env_method()`"
        elif any(
            a.owner is vec and a.name == name and not a.written
            for a in analysis.after(access, Access)
        ):
            continue
        else:
            effect = f"keeps this `{name}` to itself: its envs do not change. Use `env_method()`"
        yield Report(
            access.site,
            access,
            f"{introduce(analysis, access.site, vec)}, which {effect}",
            raises=None if access.written else "AttributeError",
            fix=partial(_fix, analysis, access, vec),
            subject=vec,
            basis=(access.site.node, vec),
        )


def _fix(analysis: Analysis, access: Access, vec: VecEnv, editor: Editor) -> Fix:
    node = expect(access.site.node, cst.Attribute)
    owners = analysis.values_at(node)
    require(access.written is None and vec.size == 1)
    require(all(each.found is False for each in analysis.at(node, Access)))
    require(not any(isinstance(each, VecEnv) and each.size != 1 for each in owners))
    call = workers.reach(editor, node.value, node)
    in_process = vec.core.is_a("DummyVecEnv")
    require(not workers.is_shadowed(analysis, vec, access.name))
    safe = in_process or workers.is_as_good_as_the_original(analysis, editor, vec, node)
    return editor.fix(f"Use `{'env_method' if call else 'get_attr'}`", safe=safe)
