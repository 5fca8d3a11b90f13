"""An observation is padded with zeros to the training env count, which SB3 does not need.

## What it finds

An array of zeros with a row for each training env, filled with one observation and given to an SB3
model's `predict`. SB2's recurrent policies did need this, and are left alone.

## What happens

SB3 takes a batch of any size, whatever the model was trained on. With padding it also computes an
action and a state for each row of zeros. The work is wasted, and the batch of actions no longer
matches the env.

## Example

```python
import numpy as np
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.env_util import make_vec_env

model = RecurrentPPO("MlpLstmPolicy", make_vec_env("CartPole-v1", n_envs=4))
env = make_vec_env("CartPole-v1")
obs = env.reset()
padded = np.zeros((4,) + env.observation_space.shape)
padded[0, :] = obs
actions, state = model.predict(padded, deterministic=True)
```

## Use instead

```python
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.env_util import make_vec_env

model = RecurrentPPO("MlpLstmPolicy", make_vec_env("CartPole-v1", n_envs=4))
env = make_vec_env("CartPole-v1")
obs = env.reset()
actions, state = model.predict(obs, deterministic=True)
```

## See also

- [RecurrentPPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_recurrent.html)
"""
