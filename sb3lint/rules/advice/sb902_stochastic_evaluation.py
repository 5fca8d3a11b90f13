"""An evaluation loop samples its actions.

## What it finds

`predict` in a loop that steps an env, with `deterministic` left at its default of False. An
explicit `deterministic=False` is left alone, as are TD3 and DDPG, whose `predict` never samples.

## What happens

There is no error. Actions are sampled, or for DQN sometimes random, so scores vary from run to run
and differ from those of `evaluate_policy`, which is deterministic by default. Some tasks do need a
stochastic policy: write `deterministic=False` to say so.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
model = PPO.load("agent.zip")
obs = env.reset()
for _ in range(1000):
    action, _ = model.predict(obs)
    obs, rewards, dones, infos = env.step(action)
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
model = PPO.load("agent.zip")
obs = env.reset()
for _ in range(1000):
    action, _ = model.predict(obs, deterministic=True)
    obs, rewards, dones, infos = env.step(action)
```

## See also

- [SB3: tips and tricks](https://stable-baselines3.readthedocs.io/en/master/guide/rl_tips.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Predict, Step
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Action, options
from sb3lint.rules.base import Report
from sb3lint.rules.wording import algorithm


def check(analysis: Analysis) -> Iterator[Report]:
    acted_on = {
        action.by
        for step in analysis.events(Step)
        for action in options(step.arguments.first())
        if isinstance(action, Action) and step.site.loop is not None
    }
    for predict in analysis.events(Predict):
        facts = predict.model.facts
        samples = facts is not None and not facts.deterministic
        if samples and predict.prediction in acted_on and predict.arguments.lacks("deterministic"):
            yield Report(
                predict.site,
                predict,
                f"{algorithm(predict.model)} samples its actions, so this evaluation varies from"
                " run to run. Pass `deterministic=True`, or False if that is meant",
            )
