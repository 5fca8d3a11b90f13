"""Training is resumed without something that it had built up.

## What it finds

- An off-policy model that is loaded and trained on, without `load_replay_buffer`.
- `learn` in a loop, on a model with a schedule: a function as `learning_rate` or `clip_range`, or
  DQN's exploration.

## What happens

There is no error. A saved model holds no replay buffer, so it fits its networks to its first few
new steps, and often forgets what it knew. A schedule runs to its end in every call of `learn`, even
with `reset_num_timesteps=False`: the rate saws up and down, and exploration is over within the
first chunk. Call `learn` once, and save or evaluate from a callback.

## Example

```python
import gymnasium as gym
from stable_baselines3 import SAC

model = SAC.load("agent.zip", env=gym.make("Pendulum-v1"))
model.learn(10_000, reset_num_timesteps=False)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import SAC

model = SAC.load("agent.zip", env=gym.make("Pendulum-v1"))
model.load_replay_buffer("replay_buffer.pkl")
model.learn(10_000, reset_num_timesteps=False)
```

## See also

- [SB3: advanced saving and loading](
  https://stable-baselines3.readthedocs.io/en/master/guide/examples.html#advanced-saving-and-loading)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Access, Call, Escape, Learn
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Function, Model, Value, number
from sb3lint.rules.base import Report
from sb3lint.rules.model import budgets
from sb3lint.rules.wording import place

_FILLING = ("load_replay_buffer", "replay_buffer")
_LINEAR = ("LinearSchedule", "get_linear_fn")
_SCHEDULES = ("lr_schedule", "exploration_schedule", "learning_rate")


def check(analysis: Analysis) -> Iterator[Report]:
    for learn in analysis.events(Learn):
        model = learn.model
        if model.loaded and _has_an_empty_buffer(analysis, learn):
            yield Report(
                model.origin,
                learn,
                f"A loaded model has an empty replay buffer, and {place(analysis, learn.site)}"
                " trains it on. Call `save_replay_buffer` and `load_replay_buffer`",
            )
        loop = learn.site.loop
        is_chunked = loop is not None and loop.length != 1 and not model.origin.within(loop)
        if is_chunked and (name := _schedule(analysis, model)):
            yield Report(
                learn.site,
                learn,
                f"The schedule of {name} runs out within each call of learn(), not over the whole"
                " loop. Call learn() once, with a callback",
                subject=model,
            )


def _has_an_empty_buffer(analysis: Analysis, learn: Learn) -> bool:
    model = learn.model
    if model.symbol is None or model.cls or _FILLING[0] not in model.symbol.attributes:
        return False
    return not (
        any(a.owner is model and a.name in _FILLING for a in analysis.before(learn, Access))
        or any(each.value is model for each in analysis.before(learn, Escape))
    )


def _schedule(analysis: Analysis, model: Model) -> str | None:
    given = budgets.settings(model)
    writes = (a for a in analysis.events(Access) if a.written and a.owner is model)
    if given is None or any(each.name in _SCHEDULES for each in writes):
        return None
    for name in ("learning_rate", "clip_range"):
        if _follows_progress(analysis, given.get(name)):
            return f"`{name}`"
    first, last = (
        default if given.lacks(name) else number(given.get(name))
        for name, default in (("exploration_initial_eps", 1.0), ("exploration_final_eps", 0.05))
    )
    explores = model.is_a("DQN", "QRDQN") and None not in (first, last) and first != last
    return "exploration" if explores else None


def _follows_progress(analysis: Analysis, value: Value | None) -> bool:
    if isinstance(value, Function):
        read = syntax.names(value.origin.document, value.node.body).reads
        return any(each.name.value in read for each in value.positional[:1])
    linear = (c for c in analysis.events(Call) if c.symbol.name in _LINEAR)
    return any(call.result is value for call in linear)
