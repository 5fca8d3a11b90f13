"""The pair returned by `predict` is used as the action.

## What it finds

An SB3 model's `predict` returns `(action, state)`. This rule reports the whole pair reaching
`step`, or used as a number, a key or an array. Other libraries' `predict` is left alone. The
finding is unsure where a VecEnv of one env takes the pair for a batch, which can work.

## What happens

The env receives a tuple. The error depends on the env; CartPole raises:

```text
AssertionError: (array(1), None) (<class 'tuple'>) invalid
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action = model.predict(obs, deterministic=True)
env.step(action)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
env.step(action)
```

## Fix

Takes the action out of the pair, by unpacking it or with `[0]`. Safe when the pair is sure to be
refused, and nothing in the project may need it whole. Unsafe where an env of your own, or a VecEnv
of one env, may accept it as it is.

## See also

- [SB3: base class](https://stable-baselines3.readthedocs.io/en/master/modules/base.html)
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Step, Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Action,
    AnyEnv,
    Env,
    Function,
    Instance,
    Prediction,
    VecEnv,
    integer,
)
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes import pairs
from sb3lint.fixes.editor import Editor
from sb3lint.rules.base import Report

_TAKING_ACTIONS = ("action", "step", "step_async")
_FAILURES = {
    "action": "is given to step()",
    "array": "is used as an array",
    "key": "is used as a key",
    "number": "is used as a number",
}


def check(analysis: Analysis) -> Iterator[Report]:
    for use in analysis.events(Use):
        pair = use.value
        if not isinstance(pair, Prediction) or use.purpose not in _FAILURES:
            continue
        if use.site.catches("ValueError") or _env_takes_it_apart(analysis, use):
            continue
        at = pairs.source(analysis, pair, use)
        yield Report(
            at,
            use,
            f"predict() returns (action, state), and the whole pair {_FAILURES[use.purpose]}."
            " Write `action, _ = ...predict(...)`",
            raises="TypeError",
            evidence=[(use.site, f"the pair {_FAILURES[use.purpose]} here")],
            fix=partial(_fix, analysis, pair, at, use),
            doubts=doubt_if(_passes_for_a_batch(analysis, pair, use), Doubt.NO_HARM_SHOWN),
            subject=pair.model,
            basis=(at.node, pair),
        )


def _env_takes_it_apart(analysis: Analysis, use: Use) -> bool:
    """An env of the project that checks or tries the action's type, or only takes `action[0]`."""
    inside = [
        other
        for other in analysis.uses(use.value)
        if other.site.frame.caller and any(s.node is use.site.node for s in other.site.stack())
    ]
    if use.purpose != "action" or not inside:
        return False
    only_first = all(each.purpose == "part" and integer(each.key) == 0 for each in inside)
    falls_back = any(each.site.catches("TypeError") for each in inside)
    return only_first or falls_back or any(each.purpose == "type" for each in inside)


def _passes_for_a_batch(analysis: Analysis, pair: Prediction, use: Use) -> bool:
    """A VecEnv of one env takes the pair's first item, which is right for a single observation."""
    action, envs = pair.parts[0], [step.env for step in analysis.at(use.site.node, Step)]
    is_single = isinstance(action, Action) and action.batched is False
    return is_single and any(isinstance(env, VecEnv) and env.size == 1 for env in envs)


def _may_take_anything(env: AnyEnv) -> bool:
    """Code of the project gets the action first, and does not assert what it is."""
    layers: list[Instance] = [*env.layers] if isinstance(env, Env | VecEnv) else []
    layers += (
        [each for inner in env.envs for each in inner.layers] if isinstance(env, VecEnv) else []
    )
    own = (each.cls.method(name) for each in layers if each.cls for name in _TAKING_ACTIONS)
    return any(method and not _asserts_its_action(method) for method in own)


def _asserts_its_action(method: Function) -> bool:
    action = [param.name.value for param in method.positional[1:2]]
    checks = (each for each in syntax.statements(method.node) if isinstance(each, cst.Assert))
    return any(
        re.search(rf"\b{name} in |\.contains\({name}\)", Editor(method.origin.document).text(each))
        for each in checks
        for name in action
    )


def _fix(analysis: Analysis, pair: Prediction, at: Site, use: Use, editor: Editor) -> Fix:
    fix = pairs.take_first(analysis, pair, at, "action", editor)
    envs = [step.env for step in analysis.at(use.site.node, Step)]
    # One env in a VecEnv gets the pair's first item, which may do for it as it is.
    action = pair.parts[0]
    space = action.space if isinstance(action, Action) and action.batched else None
    is_one_number = space is not None and space.facts.kind == "Discrete"
    may_work = any(isinstance(env, VecEnv) and env.size in (1, None) for env in envs)
    # A step() of the project's own may never look at the action, or only compare it.
    is_refused = any(each.purpose in pairs.FAILING for each in analysis.uses(pair))
    is_proved = envs and (is_one_number or not may_work)
    is_proved = is_proved and (is_refused or not any(map(_may_take_anything, envs)))
    return fix if is_proved or use.purpose != "action" else replace(fix, safe=False)
