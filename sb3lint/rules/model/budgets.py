"""How many steps a call of `learn` takes."""

from __future__ import annotations

import math

from sb3lint.analysis.events import Learn
from sb3lint.analysis.values import Arguments, Model, env_count, integer, number
from sb3lint.knowledge.algorithms import ROLLOUT_STEPS

_LONGEST_DEFAULT_TRAIN_FREQ = 4


def settings(model: Model) -> Arguments | None:
    """What a stock algorithm was constructed with."""
    is_known = model.facts and not (model.cls or model.loaded or model.presumed)
    is_sb3 = model.symbol is not None and model.symbol.package != "sbx"
    return model.arguments if is_known and is_sb3 and not model.has_unknown_past else None


def asked(learn: Learn) -> float | None:
    return number(learn.arguments.get("total_timesteps"))


def rollout(model: Model) -> int | None:
    """The steps that each env takes in one rollout of an on-policy algorithm."""
    given = settings(model)
    default = ROLLOUT_STEPS.get(model.symbol.key) if model.symbol else None
    if given is None or default is None or "n_steps" in model.slots:
        return None
    return default if given.lacks("n_steps") else integer(given.get("n_steps"))


def most_calls(learn: Learn) -> int | None:
    """How often it calls a callback's `_on_step`, at most."""
    model, given = learn.model, settings(learn.model)
    total, count = asked(learn), env_count(learn.env)
    if given is None or model.facts is None or total is None or not math.isfinite(total):
        return None
    period = rollout(model)
    if not model.facts.on_policy:
        # TD3's default was a whole episode until SB3 2.3.
        default = None if model.is_a("TD3") else _LONGEST_DEFAULT_TRAIN_FREQ
        period = default if given.lacks("train_freq") else integer(given.get("train_freq"))
    if not period or period < 0:
        return None
    return math.ceil(total / (period * (count or 1))) * period
