"""An action lacks the batch axis, or an observation gets a second one.

## What it finds

One action, such as `action_space.sample()`, given to a VecEnv's `step()`, which takes one for each
env. Also a VecEnv's observation, already a batch, given another axis before `predict()`.

## What happens

```text
TypeError: 'int' object is not subscriptable
IndexError: invalid index to scalar variable.
ValueError: Error: Unexpected observation shape (1, 1, 4) for Box environment
```

A Box action raises nothing: its components are dealt out to the envs, so `[0.25, 0.5]` reaches the
first env as `0.25`.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step(vec_env.action_space.sample())
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

vec_env = make_vec_env("CartPole-v1")
obs = vec_env.reset()
obs, rewards, dones, infos = vec_env.step([vec_env.action_space.sample()])
```

## Fix

Makes a batch of the action, or removes the extra axis. Unsafe: other code may rely on the old
shape, and several envs may each need an action of their own.

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
