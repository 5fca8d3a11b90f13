"""`.envs` is used on a VecEnv that may not be a `DummyVecEnv`.

## What it finds

`.envs` on a VecEnv whose base is unknown, such as the `training_env` of a callback that is not seen
in use. Guarded uses are left alone; where the base is known to lack `.envs`, SB201 reports it.

## What happens

The code works with `DummyVecEnv`, and fails as soon as someone switches to subprocesses:

```text
AttributeError: 'SubprocVecEnv' object has no attribute 'envs'
```

`get_attr` and `env_method` work with every VecEnv.

## Example

```python
from stable_baselines3.common.callbacks import BaseCallback


class Gravity(BaseCallback):
    def _on_step(self):
        self.logger.record("env/gravity", self.training_env.envs[0].unwrapped.gravity)
        return True
```

## Use instead

```python
from stable_baselines3.common.callbacks import BaseCallback


class Gravity(BaseCallback):
    def _on_step(self):
        self.logger.record("env/gravity", self.training_env.get_attr("gravity", indices=0)[0])
        return True
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Access
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import VecEnv
from sb3lint.rules.base import Report
from sb3lint.rules.vec_env import envs_lists
from sb3lint.rules.wording import receiver


def check(analysis: Analysis) -> Iterator[Report]:
    for access in analysis.events(Access):
        vec = access.owner
        if access.name != "envs" or not isinstance(vec, VecEnv) or access.found is not None:
            continue
        if vec.core.vague and not envs_lists.is_any_vec_env(analysis, access):
            yield Report(
                access.site,
                access,
                f"{receiver(access.site, 'This')} is a VecEnv of unknown kind, and only DummyVecEnv"
                " has `.envs`. `get_attr()` and `env_method()` work on all",
                raises="AttributeError",
            )
