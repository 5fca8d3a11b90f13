"""`VecNormalize` is wrapped around another `VecNormalize`.

## What it finds

`VecNormalize(...)` or `VecNormalize.load(...)` given an env that is already normalized. `load` adds
a wrapper; it does not fill in an existing one. A layer with `norm_obs=False` is left alone.

A second wrapper that is never used is left alone.

## What happens

There is no error. Observations are scaled twice, so the saved statistics are applied to values that
they were not measured on.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
env = VecNormalize.load("statistics.pkl", env)
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

env = make_vec_env("Pendulum-v1")
env = VecNormalize.load("statistics.pkl", env)
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Call, Escape, Given, Learn, Predict, Reset, Step
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Arguments, Value, VecEnv, is_none
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    for call in analysis.events(Call):
        outer = call.result
        if not (isinstance(outer, VecEnv) and outer.is_a("VecNormalize") and outer.inner):
            continue
        inner = outer.inner.layer("VecNormalize")
        if (
            inner
            and all(map(_scales_observations, (inner, outer)))
            and _may_be_used(analysis, outer)
        ):
            yield Report(
                outer.origin,
                call,
                f"This env is already in a VecNormalize ({place(analysis, inner.origin)}), so"
                " observations are normalized twice. Wrap the raw VecEnv instead",
                evidence=[(inner.origin, "the first VecNormalize is added here")],
            )


def _scales_observations(layer: VecEnv) -> bool:
    given = layer.arguments or Arguments()
    was_loaded = not given.keywords
    is_on = was_loaded or given.truth("norm_obs", True) is True
    return is_on and layer.cls is None


def _may_be_used(analysis: Analysis, vec: VecEnv) -> bool:
    used: list[Value] = [each.env for each in (*analysis.events(Step), *analysis.events(Reset))]
    used += [each.value for each in analysis.events(Given)]
    used += [each.value for each in analysis.events(Escape)]
    frame = vec.origin.frame
    is_kept = any(not is_none(value) for _, value in frame.returns)
    is_fragment = not analysis.events(Learn) and not analysis.events(Predict)
    return (
        is_kept
        or is_fragment
        or any(
            layer.origin.node is vec.origin.node
            for v in used
            if isinstance(v, VecEnv)
            for layer in v.layers
        )
    )
