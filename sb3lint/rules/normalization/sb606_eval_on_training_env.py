"""A callback evaluates on the env that is being trained on.

## What it finds

An `EvalCallback` whose env is the model's own, or another wrapper around the same instance. Also a
callback of the project that calls `evaluate_policy` or `step` on that env between two steps of
training.

Left alone: an `EvalCallback` whose first evaluation is not due before training ends, and a callback
that sets the model's `_last_obs` afterwards.

## What happens

Usually there is no error. Each evaluation resets and steps the env in the middle of a training
episode. Training carries on from its old observation in a different episode, with nothing to mark
the jump, so it stores transitions that never happened.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
callback = EvalCallback(env, eval_freq=1000)
PPO("MlpPolicy", env).learn(10_000, callback=callback)
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
callback = EvalCallback(make_vec_env("CartPole-v1"), eval_freq=1000)
PPO("MlpPolicy", env).learn(10_000, callback=callback)
```

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
- [SB3: tips and tricks](https://stable-baselines3.readthedocs.io/en/master/guide/rl_tips.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Evaluate, Interruption
from sb3lint.analysis.libraries.callbacks import shares_a_simulation
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Arguments, VecEnv, env_count, number
from sb3lint.rules.base import Report

_DEFAULT_PERIOD = 10_000
_LONGEST_DEFAULT_ROLLOUT = 2048


def check(analysis: Analysis) -> Iterator[Report]:
    yield from _in_own_callbacks(analysis)
    for event in analysis.events(Evaluate):
        training = event.learning.env if event.learning else None
        if not (event.callback and isinstance(training, VecEnv) and isinstance(event.env, VecEnv)):
            continue
        if shares_a_simulation(training, event.env) and not _never_runs(event):
            yield Report(
                event.callback.origin,
                event,
                f"{event.callback.class_name} resets and steps the env that the model is training"
                " on, which corrupts its episodes. Make a second env for evaluation",
                evidence=[(training.core.origin, "the training env comes from here")],
            )


def _in_own_callbacks(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Interruption):
        cls = event.callback.cls
        if cls and not any(
            "_last_obs" in syntax.names(each.origin.document, each.node).attributes
            for each in cls.mro
        ):
            yield Report(
                event.site,
                event,
                f"This steps the env that the model is training on, from inside {cls.name}, which"
                " corrupts its episodes. Make a second env for the callback",
                rests_on=[event.env],
            )


def _never_runs(event: Evaluate) -> bool:
    """Training is over, last rollout and all, before the first evaluation is due."""
    given = event.arguments
    period = _DEFAULT_PERIOD if given.lacks("eval_freq") else number(given.get("eval_freq"))
    steps = number(event.learning.arguments.get("total_timesteps")) if event.learning else None
    set_up = event.model.arguments or Arguments(open=True)
    rollout = _LONGEST_DEFAULT_ROLLOUT if set_up.lacks("n_steps") else number(set_up.get("n_steps"))
    if period is None or steps is None or rollout is None:
        return period is not None and period <= 0
    is_only_run = event.learning is not None and event.learning.site.loop is None
    count = env_count(event.learning.env) if event.learning else None
    return period <= 0 or (is_only_run and steps / (count or 1) + rollout < period)
