"""SB3 is given something that is no Gymnasium env.

## What it finds

Where an algorithm, a VecEnv's factory, `evaluate_policy`, `EvalCallback`, `Monitor` or `check_env`
needs an env:

- a PettingZoo env, which has several agents;
- an instance of a class that does not derive from `gymnasium.Env`, whatever its methods;
- a list or tuple, or an env's id where only an algorithm's constructor takes one.

A class with a base that cannot be read is left alone, as is SB3 1.x, which takes any object with
the right methods.

## What happens

```text
ValueError: The environment is of type <class 'Maze'>, not a Gymnasium environment.
```

## Example

```python
from pettingzoo.butterfly import pistonball_v6
from stable_baselines3 import PPO

model = PPO("CnnPolicy", pistonball_v6.parallel_env())
```

## Use instead

```python
import supersuit as ss
from pettingzoo.butterfly import pistonball_v6
from stable_baselines3 import PPO

env = ss.pettingzoo_env_to_vec_env_v1(pistonball_v6.parallel_env())
model = PPO("CnnPolicy", ss.concat_vec_envs_v1(env, 1, base_class="stable_baselines3"))
```

## See also

- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
- [PettingZoo: SB3 tutorials](https://pettingzoo.farama.org/tutorials/sb3/)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Factory, Given
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    AgentsEnv,
    Instance,
    Items,
    Model,
    Mutable,
    ResetPair,
    Value,
    string,
)
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.knowledge.surface import SB3_PACKAGES
from sb3lint.rules.base import Report
from sb3lint.rules.versions import offered

_CHECKING = ("evaluate_policy", "check_env", "EvalCallback", "MaskableEvalCallback")


def check(analysis: Analysis) -> Iterator[Report]:
    handed: list[tuple[Given | Factory, Value | None]] = [
        (each, each.value) for each in analysis.events(Given) if _is_checked(analysis, each)
    ]
    handed += [(each, each.product) for each in analysis.events(Factory)]
    is_pasted = analysis.lacks_imports
    for event, value in handed:
        if value is None or event.symbol.package not in SB3_PACKAGES:
            continue
        if problem := _problem(analysis, event, value):
            yield Report(
                event.argument if isinstance(event, Given) else event.site,
                event,
                f"{event.symbol.name} needs a Gymnasium env, and gets {problem}",
                raises="ValueError",
                evidence=[(value.origin, "it is made here")],
                basis=(event.argument.node, value) if isinstance(event, Given) else None,
                doubts=offered.fork_doubts(analysis, event.symbol.key)
                # SB3 1.x and Baselines have the same names, and take any object.
                | doubt_if(is_pasted and isinstance(value, Instance), Doubt.VERSION),
            )


def _is_checked(analysis: Analysis, given: Given) -> bool:
    """Whether the taker looks at what it gets. An algorithm's heir may wrap it in its own way."""
    symbol, taker = given.symbol, given.taker
    if symbol.role == "algorithm":
        return not (taker and taker.cls and (taker.cls.opaque or taker.cls.find("_wrap_env")))
    is_strict = symbol.role == "wrapper" and analysis.versions.gymnasium.version >= (1,)
    return is_strict or symbol.name in _CHECKING


def _problem(analysis: Analysis, event: Given | Factory, value: Value) -> str | None:
    if isinstance(value, AgentsEnv):
        return (
            "a PettingZoo env. Convert it with SuperSuit's `pettingzoo_env_to_vec_env_v1` and"
            " `concat_vec_envs_v1`"
        )
    if isinstance(value, Mutable | Items | ResetPair):
        return "a container. Give one env, or a VecEnv of several"
    if string(value) is not None:
        takes_an_id = isinstance(event, Given) and isinstance(event.taker, Model)
        return None if takes_an_id else "a string. Make the env with `gymnasium.make`"
    cls = value.cls if isinstance(value, Instance) and not value.presumed else None
    if cls is None or cls.symbol or cls.opaque or analysis.versions.sb3.version < (2,):
        return None
    return f"a `{cls.name}`, which does not derive from `gymnasium.Env`"
