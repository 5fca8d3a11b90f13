"""The project's version of Gymnasium no longer has this name or env id.

## What it finds

A wrapper, module or env id that Gymnasium has renamed or removed, such as `FrameStack`,
`GrayScaleObservation`, `wrappers.Monitor` or `LunarLander-v2`. The version comes from the project's
requirements, or from `--gymnasium-version`.

## What happens

```text
AttributeError: 'FrameStack' has been renamed with `wrappers.FrameStackObservation`
ImportError: cannot import name 'FrameStack' from 'gymnasium.wrappers'
gymnasium.error.DeprecatedEnv: Environment version v0 for `Pendulum` is deprecated. Please use
`Pendulum-v1` instead.
```

## Example

```python
import gymnasium as gym

env = gym.wrappers.FrameStack(gym.make("CartPole-v1"), 4)
```

## Use instead

```python
import gymnasium as gym

env = gym.wrappers.FrameStackObservation(gym.make("CartPole-v1"), 4)
```

## Fix

Writes the new name. Safe for a renamed wrapper when the call's keywords still bind. Unsafe for an
id, because a new version of an env behaves differently.

## See also

- [Gymnasium: wrappers](https://gymnasium.farama.org/api/wrappers/)
- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
"""
