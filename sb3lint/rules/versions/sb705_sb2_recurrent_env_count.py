"""An SB2 LSTM model is given another number of envs than it was trained on.

## What it finds

In Stable Baselines 2, a recurrent policy's batch size is fixed at the training env count. This rule
reports `predict` on a batch of another size, and an `EvalCallback` with a single env unless SB2 is
known to be 2.10.2, which pads the batch itself. SB3 has no such limit.

## What happens

```text
ValueError: Cannot feed value of shape (1, 4) for Tensor 'input/Ob:0', which has shape '(4, 4)'
```

Use as many envs as in training, or pad the batch with zeros.

## Example

```python
from stable_baselines import PPO2
from stable_baselines.common import make_vec_env

model = PPO2("MlpLstmPolicy", make_vec_env("CartPole-v1", n_envs=4))
env = make_vec_env("CartPole-v1", n_envs=1)
actions, state = model.predict(env.reset(), deterministic=True)
```

## Use instead

```python
from stable_baselines import PPO2
from stable_baselines.common import make_vec_env

model = PPO2("MlpLstmPolicy", make_vec_env("CartPole-v1", n_envs=4))
env = make_vec_env("CartPole-v1", n_envs=4)
actions, state = model.predict(env.reset(), deterministic=True)
```

## See also

- [SB2: examples](https://stable-baselines.readthedocs.io/en/master/guide/examples.html)
"""
