"""Old `gym` and Gymnasium are mixed.

## What it finds

Spaces or base classes from `gym` where Gymnasium's are needed: a `gym` space in a Gymnasium env, or
a `gym` env given to `Monitor`, `check_env` or a Gymnasium wrapper. On SB3 1.x, which knows only
`gym`, it reports the reverse. An env written wholly for `gym` and given straight to an SB3 2.x
algorithm is converted by Shimmy, and is left alone.

## What happens

The two libraries' classes have the same names but are unrelated, so the error seems to contradict
itself:

```text
AssertionError: The algorithm only supports (<class 'gymnasium.spaces.discrete.Discrete'>,) as
action spaces but Discrete(2) was provided
```

## Example

```python
import gymnasium
from gym import spaces
from stable_baselines3 import DQN


class Switch(gymnasium.Env):
    observation_space = spaces.Discrete(2)
    action_space = spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return int(action), float(action), True, False, {}


model = DQN("MlpPolicy", Switch())
```

## Use instead

```python
import gymnasium
from gymnasium import spaces
from stable_baselines3 import DQN


class Switch(gymnasium.Env):
    observation_space = spaces.Discrete(2)
    action_space = spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return int(action), float(action), True, False, {}


model = DQN("MlpPolicy", Switch())
```

## Fix

Takes the names from the other library. Always unsafe: everything else that uses that import changes
with it. For a whole project, use `sb3lint --migrate`.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""
