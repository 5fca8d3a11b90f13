"""`VecNormalize` is wrapped around another `VecNormalize`.

## What it finds

`VecNormalize(...)` or `VecNormalize.load(...)` given an env that is already normalized. `load` adds
a wrapper; it does not fill in an existing one. A layer with `norm_obs=False` is left alone.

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

from sb3lint.analysis.events import Call
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Arguments, VecEnv, boolean
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    for call in analysis.events(Call):
        outer = call.result
        if not (isinstance(outer, VecEnv) and outer.is_a("VecNormalize") and outer.inner):
            continue
        inner = outer.inner.layer("VecNormalize")
        if inner is not None and _scales_observations(inner) and _scales_observations(outer):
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
    return was_loaded or given.lacks("norm_obs") or boolean(given.get("norm_obs")) is True
