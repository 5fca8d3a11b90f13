"""`train()` is called on a model that has never learned.

## What it finds

`model.train()` with no `learn` before it. `train` is one round of gradient updates on experience
that `learn` has collected; it is neither the training loop nor PyTorch's mode switch. Calls from
subclasses and callbacks are left alone.

## What happens

The logger and the buffer are not ready:

```text
AttributeError: 'PPO' object has no attribute '_logger'
```

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
model.train()
```

## Use instead

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
model.learn(10_000)
```

## See also

- [SB3: base class](https://stable-baselines3.readthedocs.io/en/master/modules/base.html)
"""
