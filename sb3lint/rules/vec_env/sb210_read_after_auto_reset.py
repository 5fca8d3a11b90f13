"""An episode's final state is read after the VecEnv has reset it.

## What it finds

The observation, or env state that `reset()` overwrites, read as the episode's result once a VecEnv
has reported done. State that `reset()` leaves alone is fine to read.

## What happens

Nothing is raised. The VecEnv resets a finished env inside `step()`, so the values belong to the
next episode: an empty history, the starting balance, the first observation.

The last observation is in `infos[i]["terminal_observation"]`. Return anything else that you need in
the `info` of the env's last step.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
final_observations = []
for _ in range(100):
    obs, rewards, dones, infos = vec_env.step([0])
    if dones[0]:
        final_observations.append(obs[0])
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
final_observations = []
for _ in range(100):
    obs, rewards, dones, infos = vec_env.step([0])
    if dones[0]:
        final_observations.append(infos[0]["terminal_observation"])
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import FinalRead, Step
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import RUNNING, Observation
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    seen: set[cst.CSTNode] = set()
    for read in analysis.events(FinalRead):
        if (base := read.turn.env.core.cls) and base.method("step_wait"):
            # A VecEnv of the project may not reset itself.
            continue
        if read.name is not None:
            what, way = f"`{read.name}` now describes", "Put it in the step's `info`"
        elif read.turn.site.node not in seen and _is_taken_as_final(analysis, read):
            seen.add(read.turn.site.node)
            what, way = "this observation opens", 'Use `infos[i]["terminal_observation"]`'
        else:
            continue
        yield Report(
            read.site,
            read,
            f"The VecEnv has already reset itself on done, so {what} the next episode. {way}",
            evidence=[(read.turn.site, "this step() resets the finished env")],
            subject=read.turn.env,
            doubts=doubt_if(read.name is None and _knows_better(read), Doubt.NO_HARM_SHOWN),
        )


def _knows_better(read: FinalRead) -> bool:
    return "terminal_observation" in syntax.strings(read.site.document, None)


def _is_taken_as_final(analysis: Analysis, read: FinalRead) -> bool:
    """Whether the code cannot mean the observation as the first of the next episode."""

    item = read.site.document.parent(read.site.node)
    if item and isinstance(read.site.document.parent(item), cst.AssignTarget):
        return False
    observation = Observation(read.turn, 1)
    acted_on = any(
        use.purpose == "predict"
        and use.site.node in syntax.ancestors(use.site.document, read.site.node)
        for use in analysis.uses(observation)
        if use.site.document is read.site.document
    )
    steps = analysis.after(read, Step)
    goes_on = any(
        e.turn is read.turn and e.outcome != RUNNING for step in steps for e in step.after
    )
    statement = syntax.enclosing(read.site.document, read.site.node, cst.BaseSmallStatement)  # type: ignore[type-abstract]
    return not acted_on and not (goes_on and isinstance(statement, cst.Assign | cst.Return))
