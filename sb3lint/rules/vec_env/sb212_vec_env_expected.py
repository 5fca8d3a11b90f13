"""A single env is given to a Vec wrapper.

## What it finds

A single env passed to `VecNormalize`, `VecFrameStack`, `VecMonitor` or another Vec wrapper. Models
vectorize an env for you; these wrappers do not.

## What happens

The message names the env's outermost wrapper:

```text
AttributeError: 'TimeLimit' object has no attribute 'num_envs'
```

## Example

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import VecNormalize

env = gym.make("CartPole-v1")
vec_env = VecNormalize(env)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

env = gym.make("CartPole-v1")
vec_env = VecNormalize(DummyVecEnv([lambda: env]))
```

## Fix

Wraps the argument in `DummyVecEnv([lambda: ...])` and adds the import. Safe when the argument is a
single env on every path.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
