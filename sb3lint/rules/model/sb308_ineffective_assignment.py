"""A model attribute is assigned that SB3 reads only at set-up.

## What it finds

An assignment to a model's `learning_rate`, `buffer_size`, `policy_kwargs`,
`exploration_initial_eps`, `exploration_final_eps` or `exploration_fraction`, or to
`exploration_rate` before more training. One followed by `_setup_lr_schedule()`, `_setup_model()` or
`save` is left alone.

## What happens

There is no error. The schedules, the buffer and the policy were built from the old values, and
training goes on with them. Give the new value to the constructor or to `load`.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"))
model.learning_rate = 1e-5
model.learn(10_000, reset_num_timesteps=False)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"), learning_rate=1e-5)
model.learn(10_000, reset_num_timesteps=False)
```

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
"""
