"""The `(obs, info)` pair from `reset()` is used as the observation.

## What it finds

The whole result of a single env's `reset()` reaching a `predict()` call, or used as an array or a
key. A pair that is taken apart, type-checked or overwritten first is left alone.

## What happens

From SB3 2.2.1, `predict()` raises:

```text
ValueError: You have passed a tuple to the predict() function instead of a Numpy array or a Dict.
```

Earlier releases, RecurrentPPO and NumPy itself give one of:

```text
ValueError: setting an array element with a sequence.
AttributeError: 'tuple' object has no attribute 'shape'
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, _ = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Fix

Writes `obs, _ = env.reset()`, or `env.reset()[0]` where the result cannot be unpacked. Safe when
the env returns a pair on every path and nothing else uses the value as a pair.

It is unsafe where the pair is indexed with a key that the observation space is not known to have.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sb3lint.analysis.domain.sites import Site
from sb3lint.analysis.events import Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import ResetPair, Space, string
from sb3lint.findings import Fix
from sb3lint.fixes import pairs
from sb3lint.fixes.editor import Editor
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce

_FAILURES = {
    "predict": ("is given to predict()", "ValueError"),
    "array": ("is used as an array", "TypeError"),
    "key": ("is used as a key", "TypeError"),
}


def check(analysis: Analysis) -> Iterator[Report]:
    for use in analysis.events(Use):
        pair = use.value
        if not isinstance(pair, ResetPair) or use.purpose not in _FAILURES:
            continue
        failure, error = _FAILURES[use.purpose]
        if string(use.key) is not None:
            failure = "is used as a dict"
        if use.site.catches("AttributeError") or use.site.catches("IndexError"):
            continue
        at = pairs.source(analysis, pair, use)
        yield Report(
            at,
            use,
            f"{introduce(analysis, pair.origin, pair.turn.env)}: reset() returns (obs, info), and"
            f" the whole pair {failure}. Write `obs, _ = ...reset()`",
            raises=error,
            evidence=[(use.site, f"the pair {failure} here")],
            fix=partial(_fix, analysis, pair, at),
            subject=pair.turn.env,
            basis=(at.node, pair),
        )


def _fix(analysis: Analysis, pair: ResetPair, at: Site, editor: Editor) -> Fix:
    fix = pairs.take_first(analysis, pair, at, "observation", editor)
    # A key that the observation does not have may have been meant for the info.
    space = pair.turn.observation_space
    known = space.children or {} if isinstance(space, Space) else {}
    keys = {string(use.key) for use in analysis.uses(pair)} - {None}
    return fix if keys <= known.keys() else replace(fix, safe=False)
