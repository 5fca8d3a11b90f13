"""The policy does not fit the observation space.

## What it finds

Dict observations without a MultiInput policy, a MultiInput policy without Dict observations, and a
Cnn policy on something that is not an image: three dimensions, `uint8`, from 0 to 255. Float images
are accepted with `policy_kwargs=dict(normalize_images=False)`.

## What happens

Construction fails:

```text
ValueError: You must use `MultiInputPolicy` when working with dict observation space, not MlpPolicy
AssertionError: You should use NatureCNN only with images not with Box(...)
```

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.envs import SimpleMultiObsEnv

model = PPO("MlpPolicy", SimpleMultiObsEnv())
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.envs import SimpleMultiObsEnv

model = PPO("MultiInputPolicy", SimpleMultiObsEnv())
```

## Fix

Replaces the policy's name. Safe when only one name fits the observations. There is no fix for an
image with the wrong type or bounds.

## See also

- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
"""
