"""`HerReplayBuffer` is used with an env that cannot support it.

## What it finds

HER with an env whose observations are not a Dict with `achieved_goal` and `desired_goal`, or whose
`compute_reward` handles one goal only: HER calls it with a batch of goals and a batch of infos.

## What happens

Without Dict observations, construction fails:

```text
AssertionError: DictReplayBuffer must be used with Dict obs space only
```

A missing goal key raises `KeyError` when training starts. A `compute_reward` written for one goal
fails then too, often with:

```text
ValueError: The truth value of an array with more than one element is ambiguous.
```

## Example

```python
from stable_baselines3 import SAC, HerReplayBuffer

model = SAC("MlpPolicy", "Pendulum-v1", replay_buffer_class=HerReplayBuffer)
```

## Use instead

```python
from stable_baselines3 import SAC, HerReplayBuffer
from stable_baselines3.common.envs import BitFlippingEnv

env = BitFlippingEnv(n_bits=4, continuous=True)
model = SAC("MultiInputPolicy", env, replay_buffer_class=HerReplayBuffer)
```

## See also

- [SB3: HER](https://stable-baselines3.readthedocs.io/en/master/modules/her.html)
"""
