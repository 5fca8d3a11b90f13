"""A VecEnv's `reset()` result is unpacked as `obs, info`.

## What it finds

`obs, info = vec_env.reset()`. A VecEnv returns the batch of observations alone, and keeps the infos
in `vec_env.reset_infos`. Unpacking two envs' observations, or the parts of a Tuple space, is left
alone. With two envs the finding is unsure where the second name may be meant as an observation.

## What happens

With one env, and with three or more:

```text
ValueError: not enough values to unpack (expected 2, got 1)
ValueError: too many values to unpack (expected 2)
```

With exactly two, nothing is raised: `obs` is the first env's observation and `info` the second's.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs, info = vec_env.reset()
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
```

## Fix

Assigns the whole result to the observation, and takes the infos from `reset_infos` if they are
used. Safe when only VecEnvs of a known size can reach the line. Unsafe with two envs or a Dict of
two keys, where the line runs as it is, and under a Vec wrapper with its own `reset`. Infos that are
read as one dict become the first env's, which is unsafe unless there is only one.

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Unpack
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Info, Observation, Space, VecEnv, options
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes import unpacking
from sb3lint.fixes.editor import Editor
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce
from sb3lint.sources.walk import walk


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Unpack):
        batch = event.value
        if not (isinstance(batch, Observation) and isinstance(vec := batch.turn.env, VecEnv)):
            continue
        if not (len(event.parts) == 2 and isinstance(second := event.parts[1], Info)):
            continue
        spaces = [each for each in options(batch.turn.observation_space) if isinstance(each, Space)]
        if any(each.facts.kind == "Tuple" for each in spaces):
            # The batch is a tuple too, with an array for each part.
            continue
        may_be_keys = any(
            each.facts.kind == "Dict" and len(each.children or ()) in (0, 2) for each in spaces
        )
        is_observation = any(
            use.purpose in ("array", "predict", "other") for use in analysis.uses(second)
        )
        is_infos = _is_indexed_as_infos(analysis, second)
        if vec.size in (2, None) and is_observation and not is_infos:
            continue
        may_be_meant = vec.size == 2 and second.turn.info_read and not is_infos
        effect = "splits the two envs' observations" if vec.size == 2 else "goes wrong"
        yield Report(
            event.site,
            event,
            f"{introduce(analysis, batch.origin, vec)}: reset() returns the observations alone, so"
            f" unpacking {effect}. Write `obs = ...reset()`",
            raises="ValueError",
            fix=partial(_fix, analysis, event.site.node, vec, is_infos, may_be_keys),
            doubts=doubt_if(may_be_meant, Doubt.NO_HARM_SHOWN),
            subject=vec,
            basis=(event.site.node, batch),
        )


def _is_indexed_as_infos(analysis: Analysis, second: Info) -> bool:
    return any(use.purpose == "mapping" for use in analysis.uses(second))


def _fix(
    analysis: Analysis,
    target: cst.CSTNode,
    vec: VecEnv,
    as_dict: bool,
    may_be_keys: bool,
    editor: Editor,
) -> Fix:
    owner = syntax.receiver(unpacking.assignment_to(editor, target).value)
    infos = ""
    repeatable = owner is not None and not any(isinstance(n, cst.Call) for n in walk(owner))
    first = syntax.dotted(next(syntax.leaves(target)))
    repeatable &= not f"{syntax.dotted(owner)}.".startswith(f"{first}.")
    if owner is not None and repeatable and analysis.versions.sb3.version >= (2,):
        # A wrapper has a `reset_infos` of its own, which stays empty. Later resets write into it.
        base = "" if vec.inner is None and not vec.vague else ".unwrapped"
        infos = f"{editor.text(owner)}{base}.reset_infos{'[0]' if as_dict else '.copy()'}"
    unpacking.keep_first(editor, target, infos)
    # With two envs the line runs as it is, and so it does with a Dict of two keys.
    safe = vec.size == 1 or (vec.size not in (2, None) and not as_dict)
    safe &= not any(each.cls and each.cls.method("reset") for each in vec.layers)
    return editor.fix("Assign the observations alone", safe=safe and not may_be_keys)
