"""Several workers of a `DummyVecEnv` share one env.

## What it finds

Factories that return the same, already made env for more than one in-process worker, as in
`make_vec_env(lambda: env, n_envs=4)`. One worker is fine, and so is `[factory] * n` when the
factory makes a new env. `SubprocVecEnv` copies the env into each process and is left alone.

## What happens

```text
ValueError: You tried to create multiple environments, but the function to create them returned
the same instance instead of creating different objects.
```

Before SB3 1.7 nothing is raised, and all the workers step the one env in turn.

## Example

```python
import gymnasium as gym
from stable_baselines3.common.env_util import make_vec_env

env = gym.make("CartPole-v1")
vec_env = make_vec_env(lambda: env, n_envs=4)
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env(lambda: gym.make("CartPole-v1"), n_envs=4)
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [SB3: make_vec_env](https://stable-baselines3.readthedocs.io/en/master/common/env_util.html)
"""
