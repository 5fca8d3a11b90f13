"""A VecEnv's `step()` result is unpacked into five names.

## What it finds

`obs, reward, terminated, truncated, info = vec_env.step(actions)`. An SB3 VecEnv returns four
values, `obs, rewards, dones, infos`, whichever Gymnasium is installed. Gymnasium's own vector envs
do return five and are left alone.

## What happens

```text
ValueError: not enough values to unpack (expected 5, got 4)
```

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, terminated, truncated, infos = vec_env.step([0])
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0])
```

## Fix

Unpacks four values. Flags that the code goes on to read are rebuilt from the done flags and each
info's `"TimeLimit.truncated"`. Safe when only VecEnvs can reach the line. Unsafe where the third
name is read and the fourth is not, since it may mean any ending or only a termination, and for
`obs, reward, done, info, _`, where the fourth name is taken to mean the infos and the last is
dropped.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Unpack
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import TRUNCATED, Flags, StepResult, VecEnv
from sb3lint.findings import Fix
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Unpack):
        result = event.value
        if not (isinstance(result, StepResult) and result.turn.on_vec_env and result.size == 4):
            continue
        if event.count - event.starred == 5:
            yield Report(
                event.site,
                event,
                f"{introduce(analysis, result.origin, result.turn.env)}: step() returns 4 values,"
                " not 5. Unpack `obs, rewards, dones, infos`",
                raises="ValueError",
                fix=partial(_fix, analysis, event),
                subject=result.turn.env,
                basis=(event.site.node, result),
            )


def _fix(analysis: Analysis, event: Unpack, editor: Editor) -> Fix:
    target = event.site.node
    items = unpacking.elements(target, 5)
    _, _, terminated, truncated, infos = (item.value for item in items)
    statement = unpacking.assignment_to(editor, target)
    if syntax.dotted(infos) == "_" and editor.is_read(truncated):
        tested = any(
            use.purpose == "truth"
            and isinstance(use.value, Flags)
            and TRUNCATED in use.value.true_when
            for use in analysis.uses(event.parts[3])
        )
        if not tested and syntax.dotted(truncated) != "_":
            # `obs, reward, done, info, _`: the fourth name is probably meant for the infos.
            editor.remove_item(items, items[4])
            return editor.fix("Unpack four values", safe=False)
    # With `truncated` unread, the third name may mean any ending, or a true termination alone.
    is_ambiguous = editor.is_read(terminated) and not editor.is_read(truncated)
    if not unpacking.merge_flags(editor, target):
        # The flags are rebuilt with `&`, which needs the array that SB3's own classes give.
        vec = event.value.turn.env if isinstance(event.value, StepResult) else None
        classes = (each.cls for each in vec.layers if each.cls) if isinstance(vec, VecEnv) else ()
        is_ambiguous |= any(each.method("step_wait") or each.method("step") for each in classes)
        is_ambiguous |= not all(map(syntax.dotted, (terminated, truncated, infos)))
        dones = editor.fresh(target, "dones", "ended")
        entry = editor.fresh(target, "entry", "each")
        listed_infos = editor.text(infos)
        if listed_infos == "_":
            listed_infos = editor.fresh(target, "infos")
            editor.replace(infos, listed_infos)
        editor.replace(terminated, dones)
        editor.remove_item(items, items[3])
        cut = f'[{entry}.get("TimeLimit.truncated", False) for {entry} in {listed_infos}]'
        editor.insert_after(
            statement,
            f"{editor.text(truncated)} = {dones} & {cut}",
            f"{editor.text(terminated)} = {dones} & ~{editor.text(truncated)}",
        )
    named = [name for each in items if (name := editor.text(each.value)) != "_"]
    is_ambiguous |= len(set(named)) < len(named)
    return editor.fix("Unpack four values", safe=not is_ambiguous)
