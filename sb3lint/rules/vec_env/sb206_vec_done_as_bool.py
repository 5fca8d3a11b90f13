"""The done flags of several envs are tested as one boolean.

## What it finds

`if dones:`, `while not dones:` or any other truth test of the done array of a VecEnv with more than
one env. With one env the test works, so it is left alone, also when the count is unknown.

## What happens

```text
ValueError: The truth value of an array with more than one element is ambiguous.
```

Choose `dones[i]` to follow one env, or `dones.any()` for the first that finishes. The envs finish
at different steps, so `dones.all()` may never be true.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1", n_envs=2)
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0, 1])
if dones:
    print("an episode ended")
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1", n_envs=2)
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([0, 1])
if dones.any():
    print("an episode ended")
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Flags, VecEnv
from sb3lint.rules.base import Report
from sb3lint.rules.wording import quote


def check(analysis: Analysis) -> Iterator[Report]:
    for use in analysis.events(Use):
        flags = use.value
        if use.purpose != "truth" or not (isinstance(flags, Flags) and flags.batched):
            continue
        vec = flags.turn.env
        if isinstance(vec, VecEnv) and (vec.size or 1) > 1:
            yield Report(
                use.site,
                use,
                f"{quote(use.site, use.site.node, 'This')} is an array with a flag for each of"
                f" {vec.size} envs, so it has no truth value. Use `.any()`, `.all()` or an index",
                raises="ValueError",
                evidence=[(flags.origin, "the flags come from here")],
                subject=vec,
            )
