"""A VecEnv is given where a single env is needed.

## What it finds

A VecEnv passed to `Monitor`, a Gymnasium wrapper or `check_env()`. Wrap or check each env before it
is vectorized, or use the matching Vec wrapper.

## What happens

```text
TypeError: Expected env to be a `gymnasium.Env` but got <class '...DummyVecEnv'>
AssertionError: Your environment must inherit from the gymnasium.Env class
```

## Example

```python
import gymnasium as gym
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv

vec_env = DummyVecEnv([lambda: gym.make("CartPole-v1")])
vec_env = Monitor(vec_env)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

vec_env = DummyVecEnv([lambda: gym.make("CartPole-v1")])
vec_env = VecMonitor(vec_env)
```

## Fix

Replaces `Monitor` with `VecMonitor`. Unsafe: it takes fewer arguments, and around `VecNormalize` it
records normalized rewards. The other cases have no fix.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [SB3: Monitor](https://stable-baselines3.readthedocs.io/en/master/common/monitor.html)
"""
