"""`total_timesteps` is too small to mean what it says.

## What it finds

- For PPO, A2C and the like: a budget below one rollout, which is `n_steps` for each env.
- For DQN, SAC and the like: a new model whose whole budget is no more than `learning_starts`.

## What happens

There is no error. An on-policy algorithm always finishes its rollout, so PPO's `learn(100)` takes
2,048 steps. An off-policy algorithm takes random actions until `learning_starts`, and ends before
it has made one update.

## Example

```python
from stable_baselines3 import DQN

DQN("MlpPolicy", "CartPole-v1", learning_starts=50_000).learn(10_000)
```

## Use instead

```python
from stable_baselines3 import DQN

DQN("MlpPolicy", "CartPole-v1", learning_starts=1_000).learn(10_000)
```

## See also

- [SB3: PPO](https://stable-baselines3.readthedocs.io/en/master/modules/ppo.html)
- [SB3: DQN](https://stable-baselines3.readthedocs.io/en/master/modules/dqn.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Learn
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import env_count, number
from sb3lint.knowledge.algorithms import learning_starts
from sb3lint.rules.base import Report
from sb3lint.rules.model import budgets


def check(analysis: Analysis) -> Iterator[Report]:
    for learn in analysis.events(Learn):
        total = budgets.asked(learn)
        if total is None or total <= 0:
            continue
        rollout, count = budgets.rollout(learn.model), env_count(learn.env)
        if rollout and total < (steps := rollout * (count or 1)):
            amount = f"{steps}" if count else f"at least {steps}"
            message = f"One rollout is {amount} steps, so this runs that many, not {total:.0f}."
            message += " Raise `total_timesteps`, or lower `n_steps`"
        elif (start := _warm_up(analysis, learn)) is not None and total <= start:
            message = f"`learning_starts` is {start:.0f}, so these {total:.0f} steps train nothing."
            message += " Raise `total_timesteps`, or lower `learning_starts`"
        else:
            continue
        yield Report(
            learn.site,
            learn,
            message,
            subject=learn.model,
            rests_on=[learn.arguments.get("total_timesteps")],
        )


def _warm_up(analysis: Analysis, learn: Learn) -> float | None:
    """The `learning_starts` of a model, unless another `learn` may carry its counter further."""
    model, given = learn.model, budgets.settings(learn.model)
    if given is None or model.symbol is None or "learning_starts" not in model.symbol.parameters:
        return None
    runs = [each for each in analysis.events(Learn) if each.model is model]
    counts_on = any(not each.arguments.truth("reset_num_timesteps", True) for each in runs)
    is_repeated = (
        len({each.site.node for each in runs}) > 1 or learn.site.loop is not model.origin.loop
    )
    if (counts_on and is_repeated) or learn.has_learned is None or "learning_starts" in model.slots:
        return None
    default = learning_starts(model.symbol.key, analysis.versions.sb3.version)
    return default if given.lacks("learning_starts") else number(given.get("learning_starts"))
