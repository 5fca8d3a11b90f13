"""What is known to end an env's episodes, and after how many steps."""

from __future__ import annotations

from dataclasses import dataclass

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import contradict, guarded
from sb3lint.analysis.events import Hook
from sb3lint.analysis.values import (
    TRUNCATED,
    Array,
    Const,
    Entries,
    Env,
    Flags,
    Info,
    Items,
    StepResult,
    Unknown,
    Value,
    boolean,
    is_absent,
    number,
    options,
)
from sb3lint.knowledge.envs import ENDS_EPISODES


def never_truncates(env: Env) -> bool:
    """An env of the project, with no time limit around it, whose `truncated` is always False."""
    core = env.core
    step = core.cls.method("step") if core.cls else None
    wrappers = env.layers[:-1]
    if step is None or any(
        w.cls or not is_absent(w.time_limit) or (w.is_a(*ENDS_EPISODES) and not w.made)
        for w in wrappers
    ):
        return False
    return syntax.always_returns_false_at(step.origin.document, (step.node, 3))


def is_derived(value: Value) -> bool:
    return isinstance(value, Unknown) and bool(value.subjects)


def runs_for(env: Env) -> float:
    """The steps that every episode is known to last."""
    never_fails = env.core.facts is not None and env.core.facts.terminates is False
    plain = never_fails and not any(layer.cls for layer in env.layers)
    return (endings(env).horizon or 0) if plain else 0


@dataclass
class Endings:
    """What is known to end an env's episodes."""

    terminates: bool = False
    truncates: bool = False
    limit: float | None = None
    """The steps after which it surely truncates."""
    horizon: float | None = None
    """The steps after which it surely ends, one way or the other."""


def endings(env: Env) -> Endings:
    found = Endings()
    if has_odd_flags(env):
        return found
    for layer in reversed(env.layers):
        if hook := layer.hooks.get("step"):
            found.terminates = _may_be_set(hook, 2, found.terminates)
            # Any other cause of truncation may well be one that terminates the episode too.
            is_timed = found.truncates or _step_limit(hook, 3) is not None
            found.truncates = (
                is_timed
                and _may_be_set(hook, 3, found.truncates)
                and not _is_one_flag(hook)
                and not _also_terminates(hook)
            )
            found.limit = _least(found.limit, _step_limit(hook, 3)) if found.truncates else None
            found.horizon = _step_limit(hook, 2)
            if (
                "reset"
                in syntax.names(hook.function.origin.document, hook.function.node).attributes
            ):
                return Endings()
        elif layer.is_a("Autoreset", "AutoResetWrapper"):
            return Endings()
        elif layer.facts is not None:
            found.terminates |= layer.facts.terminates is True
        if layer.is_a(*ENDS_EPISODES) and not layer.made:
            found.terminates |= not layer.is_a("TimeLimit")
        if not is_absent(layer.time_limit):
            found.truncates = True
            found.limit = _least(found.limit, number(layer.time_limit))
    if env.core.limits_changed:
        return Endings(found.terminates, found.truncates)
    if found.horizon and found.limit and found.horizon <= found.limit:
        # It always terminates first.
        found.truncates = False
    found.horizon = _least(found.horizon, found.limit)
    return found


def _own_flags(env: Value, index: int) -> list[Value]:
    """What the project's own `step` methods return at this position."""
    hooks = (layer.hooks.get("step") for layer in env.layers) if isinstance(env, Env) else ()
    return [
        each for hook in hooks if hook for flag in _flags(hook, index) for each in options(flag)
    ]


def has_odd_flags(env: Value) -> bool:
    """A dict for several agents, or the info, stands where a done flag belongs."""
    flags = (*_own_flags(env, 2), *_own_flags(env, 3))
    return any(isinstance(flag, Entries | Items | Array | Info) for flag in flags)


def has_plain_truncated(env: Value) -> bool:
    """The fourth value of `step` is known to be true or false."""
    return all(isinstance(flag, Const | Flags) or is_derived(flag) for flag in _own_flags(env, 3))


def _is_one_flag(hook: Hook) -> bool:
    """Such as `return obs, reward, done, done, info`: either flag tells the whole story."""
    results = [getattr(at.node, "value", None) for at, _ in hook.returns]
    tuples = [each.elements for each in results if isinstance(each, cst.Tuple)]
    flags = [(each[2].value, each[3].value) for each in tuples if len(each) == 5]
    return bool(flags) and all(one.deep_equals(other) for one, other in flags)


def _also_terminates(hook: Hook) -> bool:
    """Whether every path that is known to set `truncated` sets `terminated` too."""
    pairs = list(zip(_flags(hook, 2), _flags(hook, 3), strict=False))
    return bool(pairs) and all(
        boolean(ended) is True or (isinstance(ended, Flags) and TRUNCATED in ended.true_when)
        for terminated, truncated in pairs
        for cut, guards in guarded(truncated)
        if _comes_true(cut, inside=True)
        for ended, own in guarded(terminated)
        if not contradict(own, guards)
    )


def _least(*limits: float | None) -> float | None:
    return min(filter(None, limits), default=None)


def _flags(hook: Hook, index: int) -> list[Value]:
    returned = (option for _, value in hook.returns for option in options(value))
    tuples = (value for value in returned if isinstance(value, Items) and value.exact)
    return [each.items[index] for each in tuples if len(each.items) > index + 1]


def _step_limit(hook: Hook, index: int) -> float | None:
    """The number with which a step counter is compared to set this flag."""
    conditions = [
        condition
        for flag in _flags(hook, index)
        for value, guards in guarded(flag)
        for condition in (value.condition if isinstance(value, Unknown) else None, *dict(guards))
        if condition is not None and condition.limit is not None
    ]
    return max((condition.limit or 0 for condition in conditions), default=None)


def _may_be_set(hook: Hook, index: int, inside: bool) -> bool:
    """Whether the flag at `index` of what `step` returns is known to come true."""
    passed_on = any(isinstance(value, StepResult) for _, value in hook.returns)
    flags = (flag for value in _flags(hook, index) for flag in options(value))
    return (inside and passed_on) or any(_comes_true(flag, inside=inside) for flag in flags)


def _comes_true(flag: Value, *, inside: bool) -> bool:
    """`inside` says whether the flags of the wrapped env do."""
    return boolean(flag) is True or is_derived(flag) or (inside and isinstance(flag, Flags))
