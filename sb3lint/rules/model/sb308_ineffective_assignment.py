"""A model attribute is assigned that SB3 reads only at set-up.

## What it finds

An assignment to one of these attributes of a model:

| Algorithms | Attributes |
|---|---|
| All | `learning_rate`, `policy_kwargs`, `seed` |
| On-policy | `gae_lambda`, `rollout_buffer_class`, `rollout_buffer_kwargs` |
| Off-policy | `buffer_size`, `n_steps`, `replay_buffer_class`, `replay_buffer_kwargs` |
| SAC, TQC, CrossQ | `ent_coef` |
| DQN, QRDQN | The three `exploration_` settings, and `exploration_rate` before more training |

Also `n_steps` of an on-policy model that then learns. That is unsure unless the value is known to
differ from the one that the model was built with.

One followed by `_setup_lr_schedule()`, `_setup_model()` or `save` is left alone, as is code that
also sets the schedule, buffer, policy or entropy coefficient itself.

## What happens

There is no error. The schedules, the buffer and the policy were built from the old values, and
training goes on with them. Give the new value to the constructor or to `load`.

A rollout of another length than its buffer raises an `IndexError` or an `AssertionError`.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"))
model.learning_rate = 1e-5
model.learn(10_000, reset_num_timesteps=False)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"), learning_rate=1e-5)
model.learn(10_000, reset_num_timesteps=False)
```

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Access, Escape, MethodCall, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Callback, Model, integer
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.knowledge.algorithms import ROLLOUT_STEPS, SETUP_ONLY
from sb3lint.rules.base import Report

_APPLIED_BY = ("_setup_lr_schedule", "_setup_model", "save")
_SCHEDULES = ("lr_schedule", "exploration_schedule", "replay_buffer", "policy")
_BUILT_FROM = {
    "ent_coef": ("ent_coef_tensor", "log_ent_coef", "ent_coef_optimizer"),
    "gae_lambda": ("rollout_buffer",),
    "n_steps": ("replay_buffer",),
    "seed": ("set_random_seed",),
}


def check(analysis: Analysis) -> Iterator[Report]:
    writes = [access for access in analysis.events(Access) if access.written is not None]
    for write in writes:
        model, name = write.owner, write.name
        if not isinstance(model, Model) or model.symbol is None or model.is_sb2:
            continue
        read_once = SETUP_ONLY.get(model.symbol.key, ("learning_rate",) if model.presumed else ())
        if name == "exploration_rate" and "exploration_fraction" in read_once:
            # predict() reads it, but learn() overwrites it at every step.
            calls = [c.name for c in analysis.after(write, MethodCall) if c.receiver is model]
            read_once = (name,) if calls[:1] == ["learn"] else ()
        by_hand = any(other.owner is model and other.name in _SCHEDULES for other in writes)
        by_hand |= any(
            each.owner is model and each.name in _BUILT_FROM.get(name, ())
            for each in analysis.events(Access)
        )
        is_own = write.site.frame.receiver is model
        if name == "n_steps" and model.symbol.key in ROLLOUT_STEPS and not is_own:
            yield from _on_rollout_length(analysis, write, model, ROLLOUT_STEPS[model.symbol.key])
        elif name in read_once and not by_hand and not is_own and _is_lost(analysis, write, model):
            way = "Pass it to the constructor or to load()"
            if name == "seed":
                way = "Call `set_random_seed()`"
            elif name == "learning_rate":
                way = "Call `_setup_lr_schedule()` after it, or pass it to load()"
            yield Report(
                write.site,
                write,
                f"The model reads `{name}` only when it is set up, so this changes nothing. {way}",
                subject=model,
            )


def _on_rollout_length(
    analysis: Analysis, write: Access, model: Model, default: int
) -> Iterator[Report]:
    calls = (call.name for call in analysis.after(write, MethodCall) if call.receiver is model)
    if next((name for name in calls if name in ("_setup_model", "learn")), None) != "learn":
        return
    if any(
        each.owner is model
        and each.name == "rollout_buffer"
        and (each.written or not _in_callback(each) or _in_callback(write))
        for each in analysis.events(Access)
    ):
        return
    setup = next((each for each in analysis.before(write, Setup) if each.model is model), None)
    built = None
    if setup and not setup.arguments.open:
        given = setup.arguments.get("n_steps")
        built = default if given is None else integer(given)
    wanted = integer(write.written)
    if built is None or built != wanted:
        yield Report(
            write.site,
            write,
            "The rollout buffer keeps the size that it was built with, so learn() fails if"
            " `n_steps` differs from it. Pass it to the constructor or to load()",
            subject=model,
            doubts=doubt_if(built is None or wanted is None, Doubt.NO_HARM_SHOWN),
        )


def _in_callback(access: Access) -> bool:
    return any(isinstance(site.frame.receiver, Callback) for site in access.site.stack())


def _is_lost(analysis: Analysis, write: Access, model: Model) -> bool:
    calls = [call for call in analysis.after(write, MethodCall) if call.receiver is model]
    if _in_callback(write):
        return not any(call.name in _APPLIED_BY[:2] for call in calls)
    following = next((c.name for c in calls if c.name in (*_APPLIED_BY, "learn")), None)
    escapes = any(escape.value is model for escape in analysis.after(write, Escape))
    return following == "learn" or not (following or escapes or model.presumed)
