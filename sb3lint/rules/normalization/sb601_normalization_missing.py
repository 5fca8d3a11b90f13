"""A model is run without the normalization statistics it was trained with.

## What it finds

A model trained under `VecNormalize` that is run on an env with none, and such a model, or a loaded
one, run on a new `VecNormalize` with fresh statistics. A saved model is tied to its training run by
the path given to `save` and `load`. Left alone: `norm_obs=False`, statistics that `EvalCallback`
syncs, and observations passed through `normalize_obs` by hand.

## What happens

The model's file does not hold the statistics. Usually there is no error: the policy sees inputs on
another scale and plays badly. `EvalCallback` with an env that is not normalized raises, even with
`norm_obs=False`:

```text
AssertionError: Error while synchronizing normalization stats: expected the eval env to be a
VecEnvWrapper
```

Older versions of SB3 say:

```text
AssertionError: Training and eval env are not wrapped the same way
```

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
model = PPO("MlpPolicy", env).learn(10_000)

test_env = make_vec_env("Pendulum-v1")
print(evaluate_policy(model, test_env))
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
model = PPO("MlpPolicy", env).learn(10_000)
env.save("statistics.pkl")

test_env = VecNormalize.load("statistics.pkl", make_vec_env("Pendulum-v1"))
test_env.training = False
test_env.norm_reward = False
print(evaluate_policy(model, test_env))
```

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
