"""`HerReplayBuffer` is used with an env that cannot support it.

## What it finds

HER with an env whose observations are not a Dict with `achieved_goal` and `desired_goal`, or whose
`compute_reward` handles one goal only: HER calls it with a batch of goals and a batch of infos.

## What happens

Without Dict observations, construction fails:

```text
AssertionError: DictReplayBuffer must be used with Dict obs space only
```

A missing goal key raises `KeyError` when training starts. A `compute_reward` written for one goal
fails then too, often with:

```text
ValueError: The truth value of an array with more than one element is ambiguous.
```

## Example

```python
from stable_baselines3 import SAC, HerReplayBuffer

model = SAC("MlpPolicy", "Pendulum-v1", replay_buffer_class=HerReplayBuffer)
```

## Use instead

```python
from stable_baselines3 import SAC, HerReplayBuffer
from stable_baselines3.common.envs import BitFlippingEnv

env = BitFlippingEnv(n_bits=4, continuous=True)
model = SAC("MultiInputPolicy", env, replay_buffer_class=HerReplayBuffer)
```

## See also

- [SB3: HER](https://stable-baselines3.readthedocs.io/en/master/modules/her.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Hook, Setup
from sb3lint.analysis.libraries import goals
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Batch, Space
from sb3lint.rules.base import Report

_GOAL_KEYS = ("achieved_goal", "desired_goal")


def check(analysis: Analysis) -> Iterator[Report]:
    for setup in analysis.events(Setup):
        if not goals.uses_her(setup.arguments):
            continue
        space, hook = setup.observation_space, setup.reward_hook
        if isinstance(space, Space) and _lacks_goals(space):
            yield Report(
                setup.site,
                setup,
                'HER needs Dict observations with "achieved_goal" and "desired_goal", which this'
                " env does not have. Use a goal env, or another replay buffer",
                evidence=[
                    (space.origin or setup.env.origin, "the observation space comes from here")
                ],
                rests_on=[setup.env],
            )
        elif hook is not None and (at := _takes_one_goal(analysis, hook)):
            yield Report(
                at,
                setup,
                "HER calls compute_reward() with whole batches, and this handles one goal only."
                " Compute along `axis=-1`, and return an array",
            )


def _lacks_goals(space: Space) -> bool:
    keys = space.children
    return space.facts.kind != "Dict" or (
        keys is not None and not all(k in keys for k in _GOAL_KEYS)
    )


def _takes_one_goal(analysis: Analysis, hook: Hook) -> Site | None:
    uses = analysis.uses(Batch(hook.function.origin))
    if any(use.purpose == "type" for use in uses):
        return None
    scalars = [at for at, value in hook.returns if isinstance(value, Batch) and value.collapsed]
    misuses = [use.site for use in uses if use.purpose in ("truth", "number", "mapping")]
    return next(iter(scalars or misuses), None)
