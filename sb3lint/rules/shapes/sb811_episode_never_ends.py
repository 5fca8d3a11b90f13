"""An env whose episodes never end is evaluated.

## What it finds

`evaluate_policy` or an `EvalCallback` on an env whose `step` always returns False for both
`terminated` and `truncated`, with no time limit around it. Training alone is fine on such an env.

## What happens

The evaluation waits for a number of episodes to end, so the program hangs.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy


class Shop(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return int(action), 1.0, False, False, {}


env = Shop()
evaluate_policy(PPO("MlpPolicy", env), env)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy


class Shop(gym.Env):
    observation_space = gym.spaces.Discrete(2)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return int(action), 1.0, False, False, {}


env = gym.wrappers.TimeLimit(Shop(), max_episode_steps=100)
evaluate_policy(PPO("MlpPolicy", env), env)
```

## See also

- [Gymnasium: handling time limits](
  https://gymnasium.farama.org/tutorials/gymnasium_basics/handling_time_limits/)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Evaluate
from sb3lint.analysis.libraries import endings
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, VecEnv, number
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place

_DEFAULT_FREQUENCY = 10_000


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Evaluate):
        vec = event.env
        if not isinstance(vec, VecEnv) or any(each.cls or each.vague for each in vec.layers):
            continue
        if vec.envs and all(map(_is_endless, vec.envs)) and _takes_place(event):
            core = vec.envs[0].core
            yield Report(
                event.callback.origin if event.callback else event.site,
                event,
                f"{event.symbol.name} waits for episodes to end, and `{core.class_name}`"
                f" ({place(analysis, core.origin)}) never ends one: its `step` always returns False"
                " for both flags. Wrap it in a `TimeLimit`",
                subject=core,
                rests_on=[vec.envs[0]],
            )


def _is_endless(env: Env) -> bool:
    step = env.core.cls.method("step") if env.core.cls else None
    if step is None or any("step" in each.slots for each in env.layers):
        return False
    never_terminates = syntax.always_returns_false_at(step.origin.document, (step.node, 2))
    return never_terminates and endings.never_truncates(env)


def _takes_place(event: Evaluate) -> bool:
    """Unless a callback is seen to wait longer than the run."""
    if event.learning is None:
        return True
    given = event.arguments
    period = _DEFAULT_FREQUENCY if given.lacks("eval_freq") else number(given.get("eval_freq"))
    steps = number(event.learning.arguments.get("total_timesteps"))
    return period is None or (period > 0 and (steps is None or period <= steps))
