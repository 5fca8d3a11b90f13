"""A Gymnasium vector env is given to SB3.

## What it finds

The result of `gym.make_vec()`, `SyncVectorEnv` or `AsyncVectorEnv` passed to a model, a Vec wrapper
or another SB3 function. These are not VecEnvs: they return other values and reset at another
moment. The finding stands where the vector env is made.

## What happens

```text
ValueError: The environment is of type <class '...SyncVectorEnv'>, not a Gymnasium environment.
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

vec_env = gym.make_vec("CartPole-v1", num_envs=4)
model = PPO("MlpPolicy", vec_env)
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1", n_envs=4)
model = PPO("MlpPolicy", vec_env)
```

## See also

- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
- [Gymnasium: vector envs](https://gymnasium.farama.org/api/vector/)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Factory, Given
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, VecEnv, VectorEnv
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    handed = [
        (given, given.value, given.symbol)
        for given in analysis.events(Given)
        if not (given.taker and given.taker.cls and isinstance(given.taker, VecEnv | Env))
    ]
    produced = [(each, each.product, each.symbol) for each in analysis.events(Factory)]
    for event, env, symbol in (*handed, *produced):
        if isinstance(env, VectorEnv) and symbol.package in ("stable_baselines3", "sb3_contrib"):
            way = "Use SB3's `make_vec_env`"
            if syntax.imports(env.origin.document, "supersuit"):
                way = 'Use `concat_vec_envs_v1` with `base_class="stable_baselines3"`'
            yield Report(
                env.origin,
                event,
                f"This is a Gymnasium vector env, not a VecEnv, so {symbol.name}"
                f" ({place(analysis, event.site)}) cannot use it. {way}",
                raises="ValueError",
            )
