"""The algorithm cannot take this policy.

## What it finds

A policy name that the algorithm does not know, a policy class of another algorithm, or a policy
instance in place of a class. LSTM policies need `RecurrentPPO` from sb3-contrib, which takes no
others. In a fragment without imports, a policy class of Stable Baselines 2 counts too.

Where options choose both the algorithm and the policy, and one pairing fits, the finding is unsure.
So it is with a fork of SB3, or where the project adds to `policy_aliases`.

## What happens

An unknown name raises at construction:

```text
ValueError: Policy MlpLstmPolicy unknown
```

A wrong class or an instance fails there or in `learn`, with an error about its arguments.

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpLstmPolicy", "CartPole-v1")
```

## Use instead

```python
from sb3_contrib import RecurrentPPO

model = RecurrentPPO("MlpLstmPolicy", "CartPole-v1")
```

## See also

- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
- [RecurrentPPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_recurrent.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Class, External, Instance, Model, Value, options, string
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.knowledge.algorithms import POLICY_BASES
from sb3lint.knowledge.schema import AlgorithmFacts
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.wording import algorithm, listed


def check(analysis: Analysis) -> Iterator[Report]:
    for setup in analysis.events(Setup):
        entry, model = setup.arguments.keywords.get("policy"), setup.model
        if entry is None or model.facts is None or not settings.is_stock(model):
            continue
        problems = [_problem(analysis, model, model.facts, each) for each in options(entry.value)]
        is_paired = not all(problems) and settings.is_left_to_options(analysis, setup)
        doubts = doubt_if(is_paired, Doubt.UNRELATED_TESTS) | settings.fork_doubts(analysis)
        doubts |= doubt_if("policy_aliases" in analysis.patched, Doubt.STOCK_LIBRARY)
        for problem in filter(None, problems):
            yield Report(
                entry.site, setup, problem, "ValueError", rests_on=[entry.value], doubts=doubts
            )


def _lstm_way(analysis: Analysis) -> str:
    way = "LSTM policies need `RecurrentPPO` from sb3_contrib"
    if analysis.lacks_imports:
        way += ". If this is Stable Baselines 2, run the model on as many envs as it was trained on"
    return way


def _problem(analysis: Analysis, model: Model, facts: AlgorithmFacts, policy: Value) -> str | None:
    name = algorithm(model)
    aliases = listed([f'"{alias}"' for alias in facts.policy_aliases])
    way = f"Use {aliases}"
    if (alias := string(policy)) is not None:
        # Until SB3 1.6 a project could register names of its own.
        may_register = analysis.versions.sb3.version < (1, 6) and not model.is_a("RecurrentPPO")
        if alias in facts.policy_aliases or (may_register and "Lstm" not in alias):
            return None
        if "Lstm" in alias and not model.is_a("RecurrentPPO"):
            way = _lstm_way(analysis)
        return f'{name} has no policy "{alias}". {way}'
    if not isinstance(policy, Class | External | Instance):
        return None
    symbol = policy.symbol
    if symbol is None or symbol.role != "policy" or model.symbol is None:
        return None
    if symbol.package == "stable_baselines" and policy.origin is None:
        # sb3-contrib has recurrent policies of the same names.
        if symbol.name in facts.policy_aliases:
            return None
        way = _lstm_way(analysis) if "Lstm" in symbol.name else way
        return f"SB3's {name} cannot use {symbol.name}, which is from Stable Baselines 2. {way}"
    if isinstance(policy, Instance):
        return f"{name} needs a policy class, not an instance. Pass the class and `policy_kwargs`"
    bases = POLICY_BASES.get(model.symbol.key)
    if symbol.is_a(*POLICY_BASES["sb3_contrib.RecurrentPPO"]) and not model.is_a("RecurrentPPO"):
        return f"{name} cannot drive a recurrent policy. Use `RecurrentPPO` from sb3_contrib"
    is_anothers = any(symbol.is_a(*others) for others in POLICY_BASES.values())
    if bases and is_anothers and not symbol.is_a(*bases):
        own = policy.name.rpartition(".")[2]
        return f"{own} is another algorithm's policy, which {name} cannot use. {way}"
    return None
