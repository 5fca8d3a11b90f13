"""`train()` is called on a model that has never learned.

## What it finds

`model.train()` with no `learn` before it. `train` is one round of gradient updates on experience
that `learn` has collected; it is neither the training loop nor PyTorch's mode switch. Calls from
subclasses and callbacks are left alone, as is a model whose buffer is filled by hand.

## What happens

The logger and the buffer are not ready:

```text
AttributeError: 'PPO' object has no attribute '_logger'
```

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
model.train()
```

## Use instead

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
model.learn(10_000)
```

## See also

- [SB3: base class](https://stable-baselines3.readthedocs.io/en/master/modules/base.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Access, Escape, MethodCall
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Model
from sb3lint.rules.base import Report

_PREPARING = ("_setup_learn", "collect_rollouts", "learn", "set_logger")
_SET_UP_BY_HAND = ("_logger", "load_replay_buffer", "replay_buffer", "rollout_buffer")


def check(analysis: Analysis) -> Iterator[Report]:
    for call in analysis.events(MethodCall):
        model = call.receiver
        if call.name != "train" or not isinstance(model, Model):
            continue
        if model.cls or model.presumed or model.has_unknown_past:
            continue
        calls, accesses = analysis.before(call, MethodCall), analysis.before(call, Access)
        prepared = (
            any(each.receiver is model and each.name in _PREPARING for each in calls)
            or any(each.owner is model and each.name in _SET_UP_BY_HAND for each in accesses)
            or any(each.value is model for each in analysis.before(call, Escape))
        )
        if not prepared:
            yield Report(
                call.site,
                call,
                "train() only updates the networks from experience that learn() has collected, and"
                " this model has none. Call `learn(total_timesteps)`",
                raises="AttributeError",
                subject=model,
            )
