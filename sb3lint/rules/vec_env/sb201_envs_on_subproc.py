"""`.envs` is used on a VecEnv that has none.

## What it finds

`.envs` on a `SubprocVecEnv`, whose envs live in other processes, also through Vec wrappers,
`model.get_env()` and a callback's `training_env`. Also on a parameter annotated `VecEnv` that has
no known caller.

`DummyVecEnv`, which `make_vec_env()` uses by default, does have `.envs`. It is left alone, as are
guarded uses and classes with their own `envs`.

## What happens

```text
AttributeError: 'SubprocVecEnv' object has no attribute 'envs'
```

## Example

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

if __name__ == "__main__":
    vec_env = make_vec_env("CartPole-v1", n_envs=2, vec_env_cls=SubprocVecEnv)
    print(vec_env.envs[0].spec.id)
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

if __name__ == "__main__":
    vec_env = make_vec_env("CartPole-v1", n_envs=2, vec_env_cls=SubprocVecEnv)
    print(vec_env.get_attr("spec", indices=0)[0].id)
```

## Fix

Rewrites a read to `get_attr()`, a call to `env_method()` and `len(vec_env.envs)` to
`vec_env.num_envs`. Values cross the process boundary as copies, so these are safe only if the
arguments are constants, and the result is plain data that cannot change or is used on the spot.
They are unsafe if only an annotation says that it is a VecEnv. An assignment becomes
`env_method("set_wrapper_attr", ...)`, which is unsafe and needs Gymnasium 1.0. There is no fix
where the result is mutated, or for a loop over `.envs`.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Access
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import VecEnv
from sb3lint.findings import Fix
from sb3lint.fixes import workers
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.vec_env import envs_lists
from sb3lint.rules.wording import place, receiver


def check(analysis: Analysis) -> Iterator[Report]:
    for access in analysis.events(Access):
        vec = access.owner
        if access.name != "envs" or access.written or not isinstance(vec, VecEnv):
            continue
        if access.found is False:
            base = vec.core
            verbs = ("wraps", "may wrap") if vec.inner else ("is", "may be")
            what = f"{verbs[_has_a_dummy_too(analysis, access)]} a {base.class_name}"
            what += f" ({place(analysis, base.origin)}), which has no `.envs`"
        elif envs_lists.is_any_vec_env(analysis, access):
            what = "may be any VecEnv, and only DummyVecEnv has `.envs`"
        else:
            continue
        yield Report(
            access.site,
            access,
            f"{receiver(access.site, 'The VecEnv')} {what}. Use `get_attr()` or `env_method()`",
            raises="AttributeError",
            fix=partial(_fix, analysis, access.site.node, vec),
            subject=vec,
            basis=(access.site.node, vec),
        )


def _has_a_dummy_too(analysis: Analysis, access: Access) -> bool:
    visits = analysis.at(access.site.node, Access)
    return any(each.found and each.site.frame is access.site.frame for each in visits)


def _fix(analysis: Analysis, node: cst.CSTNode, vec: VecEnv, editor: Editor) -> Fix:
    envs = expect(node, cst.Attribute)
    parent = editor.parent(envs)
    outer = editor.parent(parent) if parent else None
    if isinstance(outer, cst.Call) and syntax.dotted(outer.func) == "len":
        require("len" not in syntax.names(editor.document, None).bound)
        editor.replace(outer, f"{editor.text(envs.value)}.num_envs")
        return editor.fix("Use `num_envs`", safe=not any(each.cls for each in vec.layers))
    subscript = expect(parent, cst.Subscript)
    index = expect(subscript.slice[0].slice, cst.Index).value
    is_literal = editor.text(index).lstrip("-").isdigit()
    indices = editor.text(index) if is_literal else f"int({editor.text(index)})"
    attribute = expect(outer, cst.Attribute)
    safe = True
    if attribute.attr.value == "unwrapped":
        inner = expect(editor.parent(attribute), cst.Attribute)
        if workers.is_shadowed(analysis, vec, inner.attr.value):
            # A wrapper would answer first, so the whole env has to be copied across.
            require(not syntax.call_of(editor.document, inner))
            safe = False
        else:
            attribute = inner
    if isinstance(editor.parent(attribute), cst.AssignTarget):
        require(analysis.versions.gymnasium.version >= (1,))
        workers.assign_inside(editor, envs.value, attribute, indices)
        return editor.fix("Set it through `env_method`", safe=False)
    call = workers.reach(editor, envs.value, attribute, indices)
    safe &= workers.is_as_good_as_the_original(analysis, editor, vec, attribute)
    return editor.fix(f"Use `{'env_method' if call else 'get_attr'}`", safe=safe)
