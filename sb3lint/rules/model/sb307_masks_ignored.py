"""MaskablePPO is run without its action masks.

## What it finds

A MaskablePPO `predict` without `action_masks`, and MaskablePPO given to the `evaluate_policy` or
`EvalCallback` of `stable_baselines3`, which know nothing of masks. A model trained with
`use_masking=False` is left alone.

## What happens

There is no error from SB3. The agent picks invalid actions, which it never had to learn to avoid,
so scores are wrong or the env raises.

## Example

```python
from sb3_contrib import MaskablePPO
from sb3_contrib.common.envs import InvalidActionEnvDiscrete

env = InvalidActionEnvDiscrete(dim=20, n_invalid_actions=15)
model = MaskablePPO("MlpPolicy", env).learn(5000)
obs, info = env.reset()
action, _ = model.predict(obs, deterministic=True)
```

## Use instead

```python
from sb3_contrib import MaskablePPO
from sb3_contrib.common.envs import InvalidActionEnvDiscrete

env = InvalidActionEnvDiscrete(dim=20, n_invalid_actions=15)
model = MaskablePPO("MlpPolicy", env).learn(5000)
obs, info = env.reset()
action, _ = model.predict(obs, action_masks=env.action_masks(), deterministic=True)
```

## Fix

Passes the env's masks to `predict`, or uses `MaskableEvalCallback` or the `evaluate_policy` from
`sb3_contrib.common.maskable`. Always unsafe: the actions change, and the env must supply masks.

## See also

- [MaskablePPO](https://sb3-contrib.readthedocs.io/en/master/modules/ppo_mask.html)
"""
