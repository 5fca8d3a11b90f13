"""A callback reads a key of `self.locals` that the algorithm never provides.

## What it finds

`self.locals` holds the local variables of the algorithm's training loop. During a step these
include `actions`, `new_obs`, `rewards`, `dones` and `infos`, but not `obs`, `reward` or `info`;
`done` is missing on the first step, and a leftover from the step before on the others. Some belong
to one family: `rollout_buffer` to on-policy algorithms, `replay_buffer` to off-policy ones. Reads
guarded by `in` or `try` are left alone.

## What happens

```text
KeyError: 'reward'
```

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Rewards(BaseCallback):
    def _on_step(self):
        self.logger.record("step/reward", self.locals["reward"])
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Rewards())
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback


class Rewards(BaseCallback):
    def _on_step(self):
        self.logger.record("step/reward", self.locals["rewards"][0])
        return True


PPO("MlpPolicy", "CartPole-v1").learn(10_000, callback=Rewards())
```

## See also

- [SB3: callbacks](https://stable-baselines3.readthedocs.io/en/master/guide/callbacks.html)
"""
