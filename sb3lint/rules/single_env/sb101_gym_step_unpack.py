"""A five-value `step()` result is unpacked into another number of names.

## What it finds

`obs, reward, done, info = env.step(action)` where `env` is a single Gymnasium or gym 0.26 env,
whose `step()` returns `obs, reward, terminated, truncated, info`. Passing an env to a model does
not turn your variable into a VecEnv.

Four names are right for a VecEnv, for gym before 0.26 and for an adapter that returns four values.
Those are left alone, as are `*rest` and guarded fallbacks.

## What happens

```text
ValueError: too many values to unpack (expected 4)
```

Adding `, _` at the end hides the error but puts `truncated` in `info`, so that the loop misses
every time limit (SB105).

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
done = False
while not done:
    obs, reward, done, info = env.step(env.action_space.sample())
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
done = False
while not done:
    obs, reward, terminated, truncated, info = env.step(env.action_space.sample())
    done = terminated or truncated
```

## Fix

Unpacks five names and adds `done = terminated or truncated`. Safe when the env is known to return
five values on every path. Unsafe where the code reads `info["TimeLimit.truncated"]`, which single
envs no longer set, or where the gym version is only assumed.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
- [SB3: VecEnv API vs Gym API](
  https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html#vecenv-api-vs-gym-api)
"""
