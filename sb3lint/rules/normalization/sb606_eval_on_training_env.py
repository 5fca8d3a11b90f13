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
