"""A model is saved, but its normalization statistics never are.

## What it finds

`save` on a model trained under `VecNormalize` when nothing saves the statistics: not the program, a
callback, or code that the env is handed to. `norm_obs=False` is left alone.

## What happens

There is no error. The model's file does not hold the statistics, so they are lost when the program
ends, and the saved policy can no longer be given the inputs it was trained on.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
model = PPO("MlpPolicy", env).learn(10_000)
model.save("agent.zip")
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
model = PPO("MlpPolicy", env).learn(10_000)
model.save("agent.zip")
env.save("statistics.pkl")
```

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
