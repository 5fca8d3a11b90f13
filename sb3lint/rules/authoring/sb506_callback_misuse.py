"""A callback is built or passed in a way that SB3 cannot use.

## What it finds

- An `__init__` that does not call `super().__init__()`.
- An assignment to `self.logger` or `self.training_env`, which are read-only from SB3 2.2.1.
- A callback class, not an instance, given to `learn`.
- `StopTrainingOnRewardThreshold` or `StopTrainingOnNoModelImprovement` used on its own, not as the
  child of an `EvalCallback`.

## What happens

In the same order:

```text
AttributeError: 'Progress' object has no attribute 'n_calls'
AttributeError: property 'logger' of 'Progress' object has no setter
TypeError: Progress.__init__() takes 1 positional argument but 3 were given
AssertionError: ``StopTrainingOnMinimumReward`` callback must be used with an ``EvalCallback``
```

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Progress(BaseCallback):
    def __init__(self):
        self.rewards = []

    def _on_step(self):
        self.rewards.append(self.locals["rewards"].mean())
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Progress())
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Progress(BaseCallback):
    def __init__(self):
        super().__init__()
        self.rewards = []

    def _on_step(self):
        self.rewards.append(self.locals["rewards"].mean())
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Progress())
```

## Fix

Adds `super().__init__()`, or calls the class. Safe when that call needs no arguments; there is no
fix where a choice has to be made.

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
"""
