"""The `(obs, info)` pair from `reset()` is used as the observation.

## What it finds

The whole result of a single env's `reset()` reaching a `predict()` call, or used as an array. A
pair that is taken apart, type-checked or overwritten first is left alone.

## What happens

From SB3 2.2.1, `predict()` raises:

```text
ValueError: You have passed a tuple to the predict() function instead of a Numpy array or a Dict.
```

Earlier releases, RecurrentPPO and NumPy itself give one of:

```text
ValueError: setting an array element with a sequence.
AttributeError: 'tuple' object has no attribute 'shape'
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs, _ = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Fix

Writes `obs, _ = env.reset()`, or `env.reset()[0]` where the result cannot be unpacked. Safe when
the env returns a pair on every path and nothing else uses the value as a pair.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""
