"""`VecFrameStack` is outside `VecNormalize`, with an off-policy algorithm.

## What it finds

An off-policy algorithm, such as SAC, TD3 or DQN, trained on `VecFrameStack(VecNormalize(...))`.
On-policy algorithms work in either order and are left alone.

## What happens

The replay buffer stores the raw observations of `VecNormalize`, which are not stacked. The first
step fails, even with `norm_obs=False`:

```text
ValueError: could not broadcast input array from shape (1,3) into shape (1,12)
```

## Example

```python
from stable_baselines3 import SAC
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

env = VecFrameStack(VecNormalize(make_vec_env("Pendulum-v1")), n_stack=4)
SAC("MlpPolicy", env).learn(10_000)
```

## Use instead

```python
from stable_baselines3 import SAC
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

env = VecNormalize(VecFrameStack(make_vec_env("Pendulum-v1"), n_stack=4))
SAC("MlpPolicy", env).learn(10_000)
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Learn
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import VecEnv
from sb3lint.rules.base import Report
from sb3lint.rules.wording import algorithm, place


def check(analysis: Analysis) -> Iterator[Report]:
    for learn in analysis.events(Learn):
        facts, vec = learn.model.facts, learn.env
        stack = vec.layer("VecFrameStack") if isinstance(vec, VecEnv) else None
        if facts and not facts.on_policy and stack and (inner := stack.layer("VecNormalize")):
            yield Report(
                stack.origin,
                learn,
                f"{algorithm(learn.model)} stores the unstacked observations of the VecNormalize"
                f" inside ({place(analysis, inner.origin)}), which do not fit its buffer. Put"
                " VecFrameStack inside VecNormalize",
                subject=learn.model,
            )
