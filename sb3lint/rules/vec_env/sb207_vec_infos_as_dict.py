"""A VecEnv's list of infos is used as one dict.

## What it finds

`infos["key"]`, `infos.get("key")` or `"key" in infos` on the last value of a VecEnv's `step()`,
which holds one dict for each env, even when there is only one. Gymnasium's own vector envs do
return a dict and are left alone.

## What happens

```text
TypeError: list indices must be integers or slices, not str
AttributeError: 'list' object has no attribute 'get'
```

With `SubprocVecEnv`, the messages say `tuple`.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0])
print(infos.get("episode"))
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0])
print(infos[0].get("episode"))
```

## Fix

Inserts `[0]`, if the VecEnv is known to hold one env: with more, only you can say which is meant.
Safe, except in a test with `in`, which was always false and can now be true, where the key is
computed, and where the entry is indexed in its turn, as that of a Gymnasium vector env would be.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import AnyEnv, Info, VecEnv
from sb3lint.findings import Fix
from sb3lint.fixes import reads
from sb3lint.fixes.editor import Editor, NoFix
from sb3lint.rules.base import Report
from sb3lint.rules.wording import quote


def check(analysis: Analysis) -> Iterator[Report]:
    for use in analysis.events(Use):
        infos = use.value
        if use.purpose == "mapping" and isinstance(infos, Info) and infos.batched:
            vec = infos.turn.env
            node = _infos_in(use.site.node)
            yield Report(
                use.site,
                use,
                f"{quote(use.site, node, 'This')} comes from a VecEnv, so it is a list with a dict"
                " for each env. Index it first, as in `infos[0]`",
                raises="AttributeError"
                if isinstance(use.site.node, cst.Attribute)
                else "TypeError",
                evidence=[(infos.origin, "the infos come from here")],
                fix=partial(_fix, analysis, use.site.node, vec),
                subject=vec,
                basis=(use.site.node, infos),
            )


def _infos_in(node: cst.CSTNode) -> cst.CSTNode | None:
    if isinstance(node, cst.Comparison):
        return node.comparisons[0].comparator
    return node.value if isinstance(node, cst.Attribute | cst.Subscript) else None


def _fix(analysis: Analysis, node: cst.CSTNode, vec: AnyEnv, editor: Editor) -> Fix:
    infos = _infos_in(node)
    if infos is None or not isinstance(vec, VecEnv) or vec.size != 1:
        raise NoFix
    editor.after(infos, "[0]")
    alike = all(isinstance(e.value, Info) and e.value.batched for e in analysis.at(node, Use))
    # `in` on the list does not raise: it is always false, so the fix changes what runs.
    # A key that is computed may also be a number, for which the list is right.
    alike &= not (isinstance(node, cst.Subscript) and reads.is_indexed_by_number(editor, infos))
    is_tested = isinstance(node, cst.Comparison)
    # Gymnasium's vector envs give a dict of arrays, so `infos["x"][0]` may mean the first env's.
    entry = syntax.call_of(editor.document, node) or node
    is_by_env = any(
        reads.is_indexed_by_number(editor, each) for each in reads.onward(editor, entry)
    )
    return editor.fix("Take the one env's dict", safe=alike and not is_tested and not is_by_env)
