"""An argument has a value that SB3 rejects or misreads.

## What it finds

Values known to be wrong, among them:

- `batch_size=1` for PPO, unless `normalize_advantage=False`;
- a float, such as `1e6`, for `buffer_size` or `n_steps`;
- an `activation_fn` that is an instance, a string or a function such as `F.relu`, not a class;
- a string for `policy_kwargs` or `learning_rate`, or a list for `train_freq`;
- a dict of options given to `VecNormalize` by position, where it sets `training`.

## What happens

Most fail at construction:

```text
TypeError: 'float' object cannot be interpreted as an integer
AssertionError: `batch_size` must be greater than 1.
```

The dict given to `VecNormalize` raises nothing, and its options are ignored.

## Example

```python
from stable_baselines3 import DQN

model = DQN("MlpPolicy", "CartPole-v1", buffer_size=1e5)
```

## Use instead

```python
from stable_baselines3 import DQN

model = DQN("MlpPolicy", "CartPole-v1", buffer_size=100_000)
```

## Fix

Writes the value that was plainly meant, such as the integer for a whole float or `nn.ReLU` for
`nn.ReLU()`. Safe in those cases; there is no fix where a choice has to be made.

## See also

- [SB3: PPO](https://stable-baselines3.readthedocs.io/en/master/modules/ppo.html)
- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
"""
