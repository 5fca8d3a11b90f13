"""An observation is padded with zeros to the training env count, which SB3 does not need.

## What it finds

An array of zeros with a row for each training env, filled with one observation and given to an SB3
model's `predict`. SB2's recurrent policies did need this, and are left alone.

## What happens

SB3 takes a batch of any size, whatever the model was trained on. With padding it also computes an
action and a state for each row of zeros. The work is wasted, and the batch of actions no longer
matches the env.

## Example

```python
import numpy as np
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.env_util import make_vec_env

model = RecurrentPPO("MlpLstmPolicy", make_vec_env("CartPole-v1", n_envs=4))
env = make_vec_env("CartPole-v1")
obs = env.reset()
padded = np.zeros((4,) + env.observation_space.shape)
padded[0, :] = obs
actions, state = model.predict(padded, deterministic=True)
```

## Use instead

```python
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.env_util import make_vec_env

model = RecurrentPPO("MlpLstmPolicy", make_vec_env("CartPole-v1", n_envs=4))
env = make_vec_env("CartPole-v1")
obs = env.reset()
actions, state = model.predict(obs, deterministic=True)
```

## See also

- [RecurrentPPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_recurrent.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Predict
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Array, VecEnv, integer
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for predict in analysis.events(Predict):
        padded, model = predict.arguments.get("observation"), predict.model
        if not isinstance(padded, Array) or padded.padding is None or padded.origin is None:
            continue
        trained_on, rows = model.slots.get("env"), integer(padded.zeros)
        count = trained_on.size if isinstance(trained_on, VecEnv) else None
        fits = rows == count if rows and count else model.is_a("RecurrentPPO") or model.loaded
        if fits and rows != 1 and not model.is_sb2:
            yield Report(
                padded.origin,
                predict,
                "SB3 predicts for any number of envs, so this padding with zeros only adds"
                " actions that belong to no env. Pass the observation as it is",
                subject=model,
            )
