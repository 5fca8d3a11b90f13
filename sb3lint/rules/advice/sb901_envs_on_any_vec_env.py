"""`.envs` is used on a VecEnv that may not be a `DummyVecEnv`.

## What it finds

`.envs` on a VecEnv whose base is unknown, such as the `training_env` of a callback that is not seen
in use. Guarded uses are left alone; where the base is known to lack `.envs`, SB201 reports it.

## What happens

The code works with `DummyVecEnv`, and fails as soon as someone switches to subprocesses:

```text
AttributeError: 'SubprocVecEnv' object has no attribute 'envs'
```

`get_attr` and `env_method` work with every VecEnv.

## Example

```python
from stable_baselines3.common.callbacks import BaseCallback


class Gravity(BaseCallback):
    def _on_step(self):
        self.logger.record("env/gravity", self.training_env.envs[0].unwrapped.gravity)
        return True
```

## Use instead

```python
from stable_baselines3.common.callbacks import BaseCallback


class Gravity(BaseCallback):
    def _on_step(self):
        self.logger.record("env/gravity", self.training_env.get_attr("gravity", indices=0)[0])
        return True
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""
