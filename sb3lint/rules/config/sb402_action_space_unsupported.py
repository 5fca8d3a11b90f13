"""The algorithm cannot use this action space.

## What it finds

An action space of the wrong kind for the algorithm: DQN and QRDQN need Discrete; SAC, TD3, DDPG,
TQC and CrossQ need Box; MaskablePPO cannot take Box. Also those that no algorithm handles: Tuple,
Dict, a Box with infinite bounds (which `ClipAction` gives since Gymnasium 1.0), a multidimensional
MultiDiscrete or MultiBinary, and a `start` other than 0.

Where options choose both the algorithm and the env, and one pairing fits, the finding is unsure.

## What happens

Most fail at construction:

```text
AssertionError: The algorithm only supports (<class 'gymnasium.spaces.discrete.Discrete'>,) as
action spaces but Box(-2.0, 2.0, (1,), float32) was provided
AssertionError: Continuous action space must have a finite lower and upper bound
```

With a non-zero `start`, PPO and A2C raise nothing and send actions that count from 0.

## Example

```python
from stable_baselines3 import DQN

model = DQN("MlpPolicy", "Pendulum-v1")
```

## Use instead

```python
from stable_baselines3 import SAC

model = SAC("MlpPolicy", "Pendulum-v1")
```

## See also

- [SB3: algorithms](https://stable-baselines3.readthedocs.io/en/master/guide/algos.html)
- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from sb3lint.analysis.events import Handover, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Space, VecEnv, options
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.knowledge.history import CHECKED_SINCE
from sb3lint.knowledge.schema import AlgorithmFacts, SpaceFacts, Version
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.wording import algorithm, listed


def check(analysis: Analysis) -> Iterator[Report]:
    yield from _of_models(analysis)
    for checked in analysis.events(Handover):
        box = checked.action_space
        is_box = isinstance(box, Space) and box.facts.kind == "Box"
        if isinstance(box, Space) and is_box and checked.symbol.package == "stable_baselines3":
            problem = _never_works(box.facts, analysis.versions.sb3.version)
            if problem and not checked.env.layer("ClipAction"):
                at = box.origin or checked.site
                yield Report(at, checked, f"SB3 cannot act in {problem}", "AssertionError")


def _of_models(analysis: Analysis) -> Iterator[Report]:
    for setup in analysis.events(Setup):
        facts, name = setup.model.facts, algorithm(setup.model)
        if facts is None or not settings.is_stock(setup.model):
            continue
        spaces, sb3 = options(setup.action_space), analysis.versions.sb3.version
        if not all(isinstance(s, Space) and _is_unusable(s.facts, facts, sb3) for s in spaces):
            # An env that builds one of several spaces is told which by its own settings.
            continue
        for space in spaces:
            if not isinstance(space, Space):
                continue
            kind = space.facts.kind
            if problem := _never_works(space.facts, sb3):
                message = f"SB3 cannot act in {problem}"
                at = space.origin or setup.site
                envs = setup.env.envs if isinstance(setup.env, VecEnv) else [setup.env]
                layers = [layer for env in envs if isinstance(env, Env) for layer in env.layers]
                if any(each.origin is at and each.is_a("ClipAction") for each in layers):
                    message = (
                        "SB3 cannot act in the Box with infinite bounds that ClipAction gives."
                        " Remove the wrapper: SB3 clips actions itself"
                    )
                yield Report(at, setup, message, "AssertionError", rests_on=[setup.env])
            elif kind not in facts.action_spaces:
                yield Report(
                    setup.site,
                    setup,
                    f"{name} needs {listed(facts.action_spaces)} actions, and this env's are"
                    f" {kind}. Use {'PPO or SAC' if kind == 'Box' else 'PPO'}",
                    raises="AssertionError",
                    evidence=[
                        (space.origin or setup.env.origin, "the action space comes from here")
                    ],
                    rests_on=[setup.env],
                    doubts=doubt_if(_may_fit(analysis, setup, facts), Doubt.UNRELATED_TESTS),
                )


def _is_unusable(space: SpaceFacts, facts: AlgorithmFacts, sb3: Version) -> bool:
    return space.kind not in facts.action_spaces or _never_works(space, sb3) is not None


def _may_fit(analysis: Analysis, setup: Setup, facts: AlgorithmFacts) -> bool:
    spaces = [
        s for each in settings.alternatives(analysis, setup) for s in options(each.action_space)
    ]
    some_fits = any(not isinstance(s, Space) or s.facts.kind in facts.action_spaces for s in spaces)
    return some_fits and settings.is_left_to_options(analysis, setup)


def _never_works(space: SpaceFacts, sb3: Version) -> str | None:
    if space.kind in ("Dict", "Tuple"):
        return f"a {space.kind} space. Use one Box or MultiDiscrete space"
    is_unbounded = any(bound is not None and math.isinf(bound) for bound in (space.low, space.high))
    if is_unbounded and sb3 >= CHECKED_SINCE["finite actions"]:
        return "a Box with infinite bounds. Give it finite ones, such as -1 and 1"
    if space.kind in ("MultiDiscrete", "MultiBinary") and len(space.shape or ()) > 1:
        return f"a {space.kind} space of several dimensions. Flatten it"
    if space.start:
        return f"a space that starts at {space.start}: it counts from 0. Shift the action in step()"
    return None
