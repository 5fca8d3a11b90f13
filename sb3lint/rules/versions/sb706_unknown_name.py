"""SB3 or Gymnasium has no such module, name or attribute.

## What it finds

- An import that fails: `RecurrentPPO` from `stable_baselines3`, `Monitor` from a module
  `common.wrappers`, `gym.spaces.Continuous`.
- An attribute that a model, VecEnv, env, space, buffer or logger lacks: `model.lern`,
  `save_replay_buffer` on PPO, `normalize_obs` on a DummyVecEnv, `.n` on a Box.
- A name that other releases have, but not the project's.

The message says where the name lives, or which name is near. Left alone: attributes that any file
of the project assigns, the project's own subclasses, and a release newer than sb3lint's tables.
The finding is unsure if the project installs a fork or holds a copy of the library. So are names
that exist nowhere, if a project that declares no release imports several, or one in three files: it
may run on a private fork. SB701 and SB702 report the removals that have a known successor.

## What happens

```text
ImportError: cannot import name 'RecurrentPPO' from 'stable_baselines3'
AttributeError: 'PPO' object has no attribute 'save_replay_buffer'
```

## Example

```python
from stable_baselines3 import RecurrentPPO

model = RecurrentPPO("MlpLstmPolicy", "CartPole-v1")
```

## Use instead

```python
from sb3_contrib import RecurrentPPO

model = RecurrentPPO("MlpLstmPolicy", "CartPole-v1")
```

## Fix

Takes the name from the module where it lives. Always unsafe: it may be another thing of the same
name, or in a package that is not installed. A name that is only near has no fix.

## See also

- [SB3: algorithms](https://stable-baselines3.readthedocs.io/en/master/guide/algos.html)
- [SB3 Contrib](https://sb3-contrib.readthedocs.io/en/master/)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.run import Analysis
from sb3lint.rules.base import Report
from sb3lint.rules.versions import unknown_attributes, unknown_imports


def check(analysis: Analysis) -> Iterator[Report]:
    yield from unknown_imports.reports(analysis)
    yield from unknown_attributes.reports(analysis)
