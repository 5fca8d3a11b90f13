"""An episode loop never acts on the done flags.

## What it finds

A loop that keeps stepping a single env that is known to end within it, or whose own `done` flag is
never updated from `step()`. Also fixed-length clips cut from an Atari VecEnv with `reset()`, which
does not restart the game while lives remain.

A plain step loop on a VecEnv is fine: a VecEnv resets itself. On an env class of your own the
finding is unsure, since that may be well defined after its last step.

## What happens

What an env does after its last step is undefined, so rewards and observations from then on mean
nothing. Some envs warn, and `Monitor` raises:

```text
WARN: You are calling 'step()' even though this environment has already returned terminated = True.
RuntimeError: Tried to step environment that needs reset
```

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
for _ in range(1000):
    obs, reward, terminated, truncated, info = env.step(env.action_space.sample())
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
for _ in range(1000):
    obs, reward, terminated, truncated, info = env.step(env.action_space.sample())
    if terminated or truncated:
        obs, info = env.reset()
```

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: Monitor](https://stable-baselines3.readthedocs.io/en/master/common/monitor.html)
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import libcst as cst

from sb3lint.analysis.events import Reset, Step
from sb3lint.analysis.libraries.endings import endings
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    RUNNING,
    AnyEnv,
    Arguments,
    Env,
    Turn,
    VecEnv,
    boolean,
)
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.rules.base import Report
from sb3lint.rules.wording import introduce

_STUCK = "nothing in this loop updates the flag that it waits for. Set it from step()'s flags"


def check(analysis: Analysis) -> Iterator[Report]:
    for step in analysis.events(Step):
        for turn in dict.fromkeys(episode.turn for episode in step.after):
            if not turn.is_reset and not turn.flags_lost and (problem := _problem(step, turn)):
                message = f"{introduce(analysis, step.site, step.env)}, and {problem}"
                is_open = problem is not _STUCK and _may_go_on(step.env)
                doubts = doubt_if(is_open, Doubt.NO_HARM_SHOWN)
                yield Report(step.site, step, message, subject=step.env, doubts=doubts)
    for reset in analysis.events(Reset):
        if clip := _cut_clip(reset):
            yield Report(
                clip.site,
                reset,
                "This loop ignores the done flags of an Atari VecEnv, whose reset() does not"
                " restart the game while lives remain. End each clip when the episode ends",
                subject=reset.env,
            )


def _problem(step: Step, turn: Turn) -> str | None:
    env, loop = step.env, turn.site.loop
    outcomes = {episode.outcome for episode in step.after if episode.turn is turn}
    if loop is None or loop.yields or not turn.endings <= outcomes:
        return None
    waits = isinstance(loop.node, cst.While) and isinstance(loop.node.test, cst.UnaryOperation)
    if loop.stuck and waits and not loop.cuts and step.site.within(loop):
        return _STUCK
    ends = endings(env) if isinstance(env, Env) else None
    if ends is None or not (ends.terminates or ends.truncates):
        return None
    if all(episode.outcome != RUNNING for episode in step.after):
        return "it is stepped again after its episode has ended. Call reset() first"
    outlasts = loop.counted == math.inf or loop.counted > (ends.horizon or math.inf)
    if step.site.within(loop) and outlasts and not loop.has_opaque_end and not loop.is_left_on_done:
        return "this loop steps it past the end of the episode. Stop or reset on the done flags"
    return None


def _may_go_on(env: AnyEnv) -> bool:
    """A simulator of the project may be well defined after it says done. A Monitor would raise."""
    return isinstance(env, Env) and env.core.cls is not None and not env.layer("Monitor")


def _cut_clip(reset: Reset) -> Turn | None:
    env = reset.env
    wrappers = (
        [single.layer("AtariWrapper") for single in env.envs] if isinstance(env, VecEnv) else []
    )
    if not wrappers or not all(w is not None and _ends_with_a_life(w) for w in wrappers):
        return None
    for turn in (episode.turn for episode in reset.after):
        loop, outer = turn.site.loop, reset.site.loop
        is_clip = loop and outer and not reset.site.within(loop) and turn.site.within(outer)
        if is_clip and loop and not (loop.is_left_on_done or turn.tested or turn.flags_lost):
            return turn
    return None


def _ends_with_a_life(wrapper: Env) -> bool:
    given = wrapper.arguments or Arguments()
    return not given.open and boolean(given.get("terminal_on_life_loss"), True) is True
