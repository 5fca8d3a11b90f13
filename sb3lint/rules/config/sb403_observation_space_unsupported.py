"""SB3 cannot use this observation space.

## What it finds

A Tuple observation space, a Dict with a Dict or Tuple inside it, or a discrete space whose `start`
is not 0, in an env that is given to an algorithm.

## What happens

The first two fail at construction:

```text
NotImplementedError: Tuple(Discrete(32), Discrete(11), Discrete(2)) observation space is not
supported
NotImplementedError: Nested observation spaces are not supported (Tuple/Dict space inside Tuple/Dict
space).
```

A non-zero `start` fails in `learn`, once an observation falls outside 0 to n - 1:

```text
RuntimeError: Class values must be smaller than num_classes.
```

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO("MlpPolicy", gym.make("Blackjack-v1"))
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

model = PPO("MlpPolicy", gym.wrappers.FlattenObservation(gym.make("Blackjack-v1")))
```

## See also

- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
- [SB3: algorithms](https://stable-baselines3.readthedocs.io/en/master/guide/algos.html)
"""
