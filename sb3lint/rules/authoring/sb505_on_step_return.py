"""A callback's `_on_step` can return None, which stops training.

## What it finds

An `_on_step` with a path that ends without a value or returns None. Abstract methods, the
callback's other hooks, and projects on SB3 before 2.2.1 are left alone.

## What happens

There is no error. From SB3 2.2.1 any false result stops training, not only `False`, so `learn`
returns after one step with an untrained model.

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Progress(BaseCallback):
    def _on_step(self):
        self.logger.record("progress/calls", self.n_calls)


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Progress())
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Progress(BaseCallback):
    def _on_step(self):
        self.logger.record("progress/calls", self.n_calls)
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Progress())
```

## Fix

Adds `return True`. Safe when the method never returns a value.

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
"""
