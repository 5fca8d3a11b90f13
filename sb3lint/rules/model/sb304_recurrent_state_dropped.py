"""RecurrentPPO predicts step after step without its state.

## What it finds

A RecurrentPPO `predict` in a loop that is not given the state returned by the previous call.
Branches that only other algorithms reach are left alone.

## What happens

There is no error. The LSTM starts from zero memory on every call, so the agent acts on the current
observation alone and plays differently from how it trained.

## Example

```python
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
model = RecurrentPPO("MlpLstmPolicy", env)
obs = env.reset()
for _ in range(100):
    action, _ = model.predict(obs, deterministic=True)
    obs, rewards, dones, infos = env.step(action)
```

## Use instead

```python
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
model = RecurrentPPO("MlpLstmPolicy", env)
obs = env.reset()
state, dones = None, None
for _ in range(100):
    action, state = model.predict(obs, state=state, episode_start=dones, deterministic=True)
    obs, rewards, dones, infos = env.step(action)
```

## Fix

Keeps the returned state and passes it to the next call. Always unsafe: the actions change.

## See also

- [RecurrentPPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_recurrent.html)
"""
