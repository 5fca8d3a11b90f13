"""Frames are taken from an env that was made without `render_mode`.

## What it finds

An env made without `render_mode` whose `render()` result is used, or that is given to `RecordVideo`
or `VecVideoRecorder`. The finding stands where the env is made. `make_vec_env()` with an id sets
`"rgb_array"` by itself and is left alone.

## What happens

`render()` warns and returns `None`, and the recorders refuse the env:

```text
WARN: You are calling render method without specifying any render mode.
ValueError: Render mode is None, which is incompatible with RecordVideo.
AssertionError: The render_mode must be 'rgb_array', not None
```

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
env.reset()
height, width, _ = env.render().shape
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1", render_mode="rgb_array")
env.reset()
height, width, _ = env.render().shape
```

## Fix

Adds `render_mode="rgb_array"` where the env is made. Unsafe: the env may not support that mode, and
rendering may need more packages.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
"""
