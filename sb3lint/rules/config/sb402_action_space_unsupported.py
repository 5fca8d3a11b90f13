"""The algorithm cannot use this action space.

## What it finds

An action space of the wrong kind for the algorithm: DQN and QRDQN need Discrete; SAC, TD3, DDPG,
TQC and CrossQ need Box; MaskablePPO cannot take Box. Also those that no algorithm handles: Tuple,
Dict, a Box with infinite bounds, a multidimensional MultiDiscrete or MultiBinary, and a `start`
other than 0.

## What happens

Most fail at construction:

```text
AssertionError: The algorithm only supports (<class 'gymnasium.spaces.discrete.Discrete'>,) as
action spaces but Box(-2.0, 2.0, (1,), float32) was provided
AssertionError: Continuous action space must have a finite lower and upper bound
```

With a non-zero `start`, PPO and A2C raise nothing and send actions that count from 0.

## Example

```python
from stable_baselines3 import DQN

model = DQN("MlpPolicy", "Pendulum-v1")
```

## Use instead

```python
from stable_baselines3 import SAC

model = SAC("MlpPolicy", "Pendulum-v1")
```

## See also

- [SB3: algorithms](https://stable-baselines3.readthedocs.io/en/master/guide/algos.html)
- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""
