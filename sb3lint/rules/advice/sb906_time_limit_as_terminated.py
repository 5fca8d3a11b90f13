"""A time limit is reported as `terminated`.

## What it finds

An env whose `step` sets `terminated` once a step counter reaches a fixed number, whatever else is
the case. If the task really has a fixed horizon, and the agent observes the time that is left,
`terminated` is right.

## What happens

There is no error. SB3 takes a terminated episode to have no future, and adds the value of the next
state only after `truncated`. The critic learns that states are worthless at a moment that it cannot
see coming.

## Example

```python
import gymnasium as gym


class Treadmill(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return 0, {}

    def step(self, action):
        self.steps += 1
        return int(action), 1.0, self.steps >= 200, False, {}
```

## Use instead

```python
import gymnasium as gym


class Treadmill(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return 0, {}

    def step(self, action):
        self.steps += 1
        return int(action), 1.0, False, self.steps >= 200, {}
```

## See also

- [Gymnasium: handling time limits](
  https://gymnasium.farama.org/tutorials/gymnasium_basics/handling_time_limits/)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.domain.choices import contradict, guarded
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Items, Unknown, Value, boolean
from sb3lint.rules.authoring import contracts
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for event, env, hook in contracts.own_methods(analysis, "step"):
        if hook.function.origin.document is not analysis.document or env.package is None:
            continue
        for at, result in hook.returns:
            is_five = isinstance(result, Items) and result.exact and result.length == 5
            if isinstance(result, Items) and is_five and (limit := _limit(result.items[2])):
                yield Report(
                    at,
                    event,
                    f"`terminated` is set when a step counter reaches {limit:g}, so SB3 takes that"
                    " state to have no future. Report a time limit as `truncated`",
                )


def _limit(flag: Value) -> float | None:
    """The count at which it is true, whatever else is the case."""
    ways = list(guarded(flag))
    for value, guards in ways:
        if isinstance(value, Unknown) and value.condition.limit is not None:
            reached = [(value.condition, 1)]
        else:
            reached = [way for way in guards if way[0].limit is not None and boolean(value)]
        for way in reached:
            others = (v for v, g in ways if v is not value and not contradict(g, frozenset({way})))
            if all(map(boolean, others)):
                return way[0].limit
    return None
