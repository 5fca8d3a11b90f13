"""`EvalCallback` evaluates on the env that is being trained on.

## What it finds

An `EvalCallback` whose env is the model's own, or another wrapper around the same instance.

## What happens

Usually there is no error. Each evaluation resets and steps the env in the middle of a training
episode. Training carries on from its old observation in a different episode, with nothing to mark
the jump, so it stores transitions that never happened.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
callback = EvalCallback(env, eval_freq=1000)
PPO("MlpPolicy", env).learn(10_000, callback=callback)
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
callback = EvalCallback(make_vec_env("CartPole-v1"), eval_freq=1000)
PPO("MlpPolicy", env).learn(10_000, callback=callback)
```

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
- [SB3: tips and tricks](https://stable-baselines3.readthedocs.io/en/master/guide/rl_tips.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Evaluate
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Instance, VecEnv
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Evaluate):
        training = event.learning.env if event.learning else None
        if not (event.callback and isinstance(training, VecEnv) and isinstance(event.env, VecEnv)):
            continue
        if _simulations(training) & _simulations(event.env):
            yield Report(
                event.callback.origin,
                event,
                f"{event.callback.class_name} resets and steps the env that the model is training"
                " on, which corrupts its episodes. Make a second env for evaluation",
                evidence=[(training.core.origin, "the training env comes from here")],
            )


def _simulations(vec: VecEnv) -> set[Instance]:
    """A subprocess has its own copy of the env that it is given."""
    inside = vec.envs if vec.core.is_a("DummyVecEnv") else []
    return {vec.core, *(env.core for env in inside)}
