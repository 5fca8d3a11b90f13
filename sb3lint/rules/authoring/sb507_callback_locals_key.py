"""A callback reads a key of `self.locals` that the algorithm never provides.

## What it finds

`self.locals` holds the local variables of the algorithm's training loop. During a step these
include `actions`, `new_obs`, `rewards`, `dones` and `infos`, but not `obs`, `reward` or `info`;
`done` is missing on the first step, and a leftover from the step before on the others. Some belong
to one family: `rollout_buffer` to on-policy algorithms, `replay_buffer` to off-policy ones. Reads
guarded by `in` or `try` are left alone. The finding is unsure with a fork of SB3, and for a
callback that the project's own training loop may call.

## What happens

```text
KeyError: 'reward'
```

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Rewards(BaseCallback):
    def _on_step(self):
        self.logger.record("step/reward", self.locals["reward"])
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Rewards())
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Rewards(BaseCallback):
    def _on_step(self):
        self.logger.record("step/reward", self.locals["rewards"][0])
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Rewards())
```

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches

from sb3lint.analysis import syntax
from sb3lint.analysis.events import LocalsRead
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Model
from sb3lint.doubts import NO_DOUBTS
from sb3lint.knowledge.algorithms import ALGORITHMS
from sb3lint.rules.authoring import usage
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.wording import algorithm

_ANYWHERE = frozenset().union(*(facts.locals_keys for facts in ALGORITHMS.values()))

_SYNONYMS = {"observations": "new_obs", "terminated": "dones", "truncated": "dones"}
_PLURALS = {"obs": "new_obs", "observation": "new_obs", "done": "dones"}


def check(analysis: Analysis) -> Iterator[Report]:
    sb3 = analysis.versions.sb3
    for read in analysis.events(LocalsRead) if sb3.version >= (2,) else ():
        model, key = read.model, read.key
        if not isinstance(model, Model) or model.cls is not None or model.is_sb2:
            continue
        known = model.facts.locals_keys if model.facts else _ANYWHERE if model.presumed else None
        if not read.must_exist and (key in _ANYWHERE or _has_fallback(analysis, read)):
            continue
        too_early = key == "done" and _runs_on_the_first_step(read)
        if not known or (key in known and not too_early):
            continue
        near = (
            [_PLURALS[key]] if key in _PLURALS else get_close_matches(key, known, n=1, cutoff=0.75)
        )
        callback = read.site.frame.receiver
        doubts = usage.callback_doubts(analysis, callback) if model.presumed else NO_DOUBTS
        who = algorithm(model) if model.facts else "SB3"
        yield Report(
            read.site,
            read,
            f'{who} puts no "{key}" in a callback\'s `locals`{" at the first step" * too_early}'
            + (f'. Did you mean "{near[0]}"?' if near else ""),
            raises="KeyError",
            subject=None if model.presumed else model,
            doubts=doubts | settings.fork_doubts(analysis),
        )


def _runs_on_the_first_step(read: LocalsRead) -> bool:
    function = read.site.frame.function
    if function is None or function.name != "_on_step" or read.site.context.controls:
        return False
    return len(syntax.returns(function.node)) < 2


def _has_fallback(analysis: Analysis, read: LocalsRead) -> bool:
    """Such as `get("info") or get("infos")`, which is written for several versions."""
    spellings = (f"{read.key}s", _PLURALS.get(read.key), _SYNONYMS.get(read.key))
    return any(
        other.key in spellings and other.site.frame is read.site.frame
        for other in analysis.events(LocalsRead)
    )
