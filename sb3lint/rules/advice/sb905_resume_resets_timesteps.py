"""Resumed training restarts the step counter.

## What it finds

`learn` on a model that was loaded or has already learned, without `reset_num_timesteps=False`.

## What happens

There is no error. The counter goes back to 0, so new checkpoints overwrite the earlier ones,
TensorBoard starts a new curve, and schedules such as DQN's exploration start again.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"))
model.learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO.load("agent.zip", env=gym.make("CartPole-v1"))
model.learn(10_000, reset_num_timesteps=False)
```

## See also

- [SB3: TensorBoard](https://stable-baselines3.readthedocs.io/en/master/guide/tensorboard.html)
"""
