"""A model loaded without an env is asked for one.

## What it finds

`learn`, or a use of `get_env()`, after `load` without `env=`; and a model that uses
`HerReplayBuffer` loaded without one. `predict` needs no env, and a later `set_env` supplies it.

## What happens

A saved model does not contain its env, so `get_env()` returns None and `learn` raises:

```text
    assert self.env is not None
AssertionError
```

With HER, `load` itself raises:

```text
AssertionError: You must pass an environment when using `HerReplayBuffer`
```

## Example

```python
from stable_baselines3 import PPO

model = PPO.load("agent.zip")
model.learn(10_000, reset_num_timesteps=False)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"))
model.learn(10_000, reset_num_timesteps=False)
```

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: HER](https://stable-baselines3.readthedocs.io/en/master/modules/her.html)
"""
