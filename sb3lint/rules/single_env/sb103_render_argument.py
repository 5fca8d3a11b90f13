"""A mode is passed to a single env's `render()`.

## What it finds

`env.render("human")` or `env.render(mode="rgb_array")` on a Gymnasium or gym 0.26 env. The mode is
chosen once, with `render_mode=`, when the env is made. VecEnvs, and classes whose own `render()`
takes a mode, are left alone.

## What happens

```text
TypeError: Wrapper.render() got an unexpected keyword argument 'mode'
TypeError: Wrapper.render() takes 1 positional argument but 2 were given
```

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1", render_mode="rgb_array")
env.reset()
frame = env.render(mode="rgb_array")
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1", render_mode="rgb_array")
env.reset()
frame = env.render()
```

## Fix

Removes the argument. Safe when it equals the env's known `render_mode`. Otherwise the mode is moved
to the call that makes the env, which is unsafe: an env made with `"human"` draws at every step,
also during training.

## See also

- [Gymnasium: Env](https://gymnasium.farama.org/api/env/)
- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
"""
