"""A seed is given, and some of the randomness does not follow from it.

## What it finds

- An env whose `reset` passes its seed to `super().reset`, which seeds `self.np_random`, and that
  then draws from `np.random` or `random`. One that seeds those too is left alone.
- A program that seeds its env, NumPy or torch, and trains a model that has no `seed`. One that
  seeds both torch and the env is left alone, if its algorithm is on-policy.

## What happens

There is no error. `reset(seed=0)` starts another episode each time, or each run ends with other
weights. The model's `seed` covers Python, NumPy, torch, the env and its action space.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1", seed=0)
PPO("MlpPolicy", env).learn(10_000)
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
PPO("MlpPolicy", env, seed=0).learn(10_000)
```

## See also

- [SB3: reproducibility](
  https://stable-baselines3.readthedocs.io/en/master/guide/algos.html#reproducibility)
"""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Call, Learn, MethodCall, Reset, Seeding, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, External, Function, Unknown, Value, VecEnv, is_absent
from sb3lint.fixes import methods
from sb3lint.rules.authoring import contracts
from sb3lint.rules.base import Report
from sb3lint.rules.model import budgets
from sb3lint.sources.walk import walk

_GLOBAL = ("numpy.random", "random")
_NO_DRAWS = ("Generator", "PCG64", "Random", "RandomState", "SeedSequence", "default_rng")
_TORCH = ("torch.manual_seed", "stable_baselines3.set_random_seed")


def check(analysis: Analysis) -> Iterator[Report]:
    yield from _of_envs(analysis)
    yield from _of_models(analysis)


def _outside_calls(function: Function) -> Iterator[tuple[Site, str]]:
    """The calls of library functions in it, by their dotted names."""
    own = syntax.names(function.origin.document, function.node).bound
    for call in (each for each in walk(function.node) if isinstance(each, cst.Call)):
        head, dot, rest = (syntax.dotted(call.func) or "").partition(".")
        if head not in own and isinstance(module := function.closure.find(head), External):
            yield function.origin.at(call), f"{module.name}{dot}{rest}"


def _with_helpers(env: Env, name: str) -> list[Function]:
    cls = env.cls
    found = list(filter(None, [cls.method(name)])) if cls else []
    for function in found:
        used = syntax.names(function.origin.document, function.node).attributes
        helpers = filter(None, map(cls.method, sorted(used))) if cls else ()
        found += [each for each in helpers if each not in found]
    return found


def _of_envs(analysis: Analysis) -> Iterator[Report]:
    for event, env, hook in contracts.own_methods(analysis, "reset"):
        reset = hook.function
        passes_it_on = any(call.args for call in methods.calls_of(reset.node, "reset"))
        if reset.origin.document is not analysis.document or env.is_wrapper or not passes_it_on:
            continue
        functions = dict.fromkeys(f for name in ("reset", "step") for f in _with_helpers(env, name))
        calls = [each for f in functions for each in _outside_calls(f)]
        called = {name.removeprefix("stable_baselines3.common.utils.") for _, name in calls}
        for site, name in calls if "set_random_seed" not in called else ():
            module, _, last = name.rpartition(".")
            draws = module in _GLOBAL and last not in _NO_DRAWS and not last.endswith("state")
            if draws and f"{module}.seed" not in called:
                yield Report(
                    site,
                    event,
                    f"reset() seeds `self.np_random`, and this draws from `{module}`, which that"
                    " seed does not reach. Draw from `self.np_random`",
                    evidence=[(reset.origin, "the seed arrives here")],
                )
                break


def _global_seedings(analysis: Analysis) -> dict[str, Site]:
    found = {
        call.symbol.key: call.site for call in analysis.events(Call) if call.symbol.key in _TORCH
    }
    found.update((each.name, each.site) for each in analysis.events(Seeding))
    return found


def _env_seeding(analysis: Analysis, env: Value) -> Site | None:
    if not isinstance(env, Env | VecEnv):
        return None
    cores = [env.core, *(each.core for each in env.envs)] if isinstance(env, VecEnv) else [env.core]
    given = env.core.arguments if isinstance(env, VecEnv) else None
    if given and not is_absent(given.get("seed")):
        return env.core.origin
    for reset in analysis.events(Reset):
        if reset.env.core in cores and not is_absent(reset.arguments.get("seed")):
            return reset.site
    calls = (call for call in analysis.events(MethodCall) if call.name == "seed")
    return next((c.site for c in calls if getattr(c.receiver, "core", None) in cores), None)


def _of_models(analysis: Analysis) -> Iterator[Report]:
    trained = {learn.model for learn in analysis.events(Learn)}
    trained -= {c.receiver for c in analysis.events(MethodCall) if c.name == "set_random_seed"}
    seedings = _global_seedings(analysis)
    for setup in analysis.events(Setup):
        given, facts = budgets.settings(setup.model), setup.model.facts
        if setup.model not in trained or given is None or facts is None or not given.lacks("seed"):
            continue
        of_env = _env_seeding(analysis, setup.env)
        may_be_seeded = of_env is not None or isinstance(setup.env, Unknown)
        is_complete = may_be_seeded and facts.on_policy and not seedings.keys().isdisjoint(_TORCH)
        if not is_complete and (seeded := of_env or next(iter(seedings.values()), None)):
            yield Report(
                setup.site,
                setup,
                "The program sets a seed, but not this model's, so its runs differ. Pass `seed=`",
                evidence=[(seeded, "a seed is set here")],
            )
