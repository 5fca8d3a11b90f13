"""The result of `load` is dropped, so nothing is loaded.

## What it finds

`model.load(path)` or `VecNormalize.load(path, venv)` as a statement of its own. A class's own
`load`, and a load that only checks that the file can be read, are left alone.

## What happens

There is no error. `load` builds and returns a new object and leaves the one it was called on as it
was, so the program goes on with untrained weights or fresh statistics. To load weights into an
existing model, call `set_parameters`.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
model.load("agent.zip")
model.learn(10_000)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO.load("agent.zip", env=env)
model.learn(10_000, reset_num_timesteps=False)
```

## Fix

Makes the load take effect on the variable. Always unsafe: the program then runs with the saved
weights or statistics, and other references to the old object do not follow.

## See also

- [SB3: saving](https://stable-baselines3.readthedocs.io/en/master/guide/save_format.html)
- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
"""
