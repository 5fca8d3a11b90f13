"""A saved model is loaded by a class that cannot use it.

## What it finds

`load` of one algorithm on another's file, such as DQN's by PPO, and a policy's `load` on an
algorithm's file. The writer is known as it is for SB807.

A2C and PPO load each other's files, and TRPO's; so do TD3 and DDPG. Some pairs load and predict,
and are reported only if the model then learns: SAC's or TQC's by the other or by CrossQ, PPO's by
TRPO, and RecurrentPPO's by PPO, A2C or TRPO.

## What happens

```text
TypeError: DQNPolicy.__init__() got an unexpected keyword argument 'use_sde'
```

## Example

```python
from stable_baselines3 import DQN, PPO

DQN("MlpPolicy", "CartPole-v1").save("agent")
model = PPO.load("agent")
```

## Use instead

```python
from stable_baselines3 import DQN

DQN("MlpPolicy", "CartPole-v1").save("agent")
model = DQN.load("agent")
```

## See also

- [SB3: saving and loading](https://stable-baselines3.readthedocs.io/en/master/guide/save_format.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Learn, Load, PolicyLoad
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import pattern
from sb3lint.knowledge.loading import WRITERS, fails_in
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import origins


def check(analysis: Analysis) -> Iterator[Report]:
    for load in analysis.events(Load):
        model, symbol = load.model, load.model.symbol
        if symbol is None or model.cls or not origins.is_sb3(model):
            continue
        if (
            symbol.name not in WRITERS
            or load.site.context.speculative
            or origins.replaces(model, "policy_class")
        ):
            continue
        sources = origins.of_model(analysis, model)
        failures = {each.algorithm and fails_in(each.algorithm, symbol.name) for each in sources}
        learns = any(each.model is model for each in analysis.events(Learn))
        if failures and failures <= ({"load", "learn"} if learns else {"load"}):
            writer = sources[0].algorithm
            outcome = "cannot load it" if failures == {"load"} else "cannot go on training it"
            yield Report(
                load.site,
                load,
                f"The model {sources[0].where} is {writer}'s, and {symbol.name} {outcome}. Use"
                f" `{writer}.load`",
                raises="TypeError",
                doubts=origins.doubts(analysis, load, model),
                evidence=[(sources[0].site, "it is saved here")],
            )
    for event in analysis.events(PolicyLoad):
        sources = origins.of_file(analysis, event, pattern(event.path.value), event.path)
        is_that_file = pattern(event.path.value).endswith(".zip")
        if is_that_file and sources and all(each.algorithm for each in sources):
            yield Report(
                event.site,
                event,
                f"The model {sources[0].where} is a whole {sources[0].algorithm}, and"
                f" `{event.symbol.name}.load` reads only what a policy's own `save` wrote. Use"
                f" `{sources[0].algorithm}.load(...).policy`",
                raises="RuntimeError",
                evidence=[(sources[0].site, "it is saved here")],
            )
