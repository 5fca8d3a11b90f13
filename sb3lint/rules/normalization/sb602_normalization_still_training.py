"""A model is evaluated while the normalization statistics keep moving.

## What it finds

`evaluate_policy` or a `predict` loop on a `VecNormalize` whose `training` is still true.
`VecNormalize.load` keeps the mode that was saved, and setting `training` on a wrapper further out
does not reach it. Resumed training, `norm_obs=False` and statistics that `EvalCallback` syncs are
left alone.

## What happens

There is no error. Each evaluation step updates the statistics, so the policy's inputs drift and the
score depends on what was played before.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize.load("statistics.pkl", make_vec_env("Pendulum-v1"))
model = PPO.load("agent.zip")
print(evaluate_policy(model, env))
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize.load("statistics.pkl", make_vec_env("Pendulum-v1"))
env.training = False
env.norm_reward = False
model = PPO.load("agent.zip")
print(evaluate_policy(model, env))
```

## Fix

Switches `training` off before the evaluation. Always unsafe: the scores change, and it must be
switched on again if training goes on with the same env.

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
