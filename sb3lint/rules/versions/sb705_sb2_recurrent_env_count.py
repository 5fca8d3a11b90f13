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

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis import saved
from sb3lint.analysis.events import Learn, Predict
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Arguments,
    Callback,
    Class,
    External,
    Model,
    Observation,
    env_count,
    string,
)
from sb3lint.rules.base import Report


def check(analysis: Analysis) -> Iterator[Report]:
    for predict in analysis.events(Predict):
        trained = _recurrent_env_count(analysis, predict.model)
        observation = predict.prediction.observation
        given = (
            env_count(predict.env)
            if isinstance(observation, Observation) and observation.is_whole
            else None
        )
        if trained and given and trained != given:
            yield Report(
                predict.site,
                predict,
                f"This SB2 LSTM policy was built for {trained} envs, and is given a batch of"
                f" {given}. Pad the observations with zeros",
                raises="ValueError",
                subject=predict.model,
            )
    sb2 = analysis.versions.sb2
    pads_itself = sb2.version >= (2, 10, 2) and not sb2.assumed
    for learn in analysis.events(Learn) if not pads_itself else ():
        trained = _recurrent_env_count(analysis, learn.model)
        for callback in learn.callbacks:
            if (
                isinstance(callback, Callback)
                and callback.is_a("EvalCallback")
                and (trained or 1) > 1
            ):
                yield Report(
                    callback.origin,
                    learn,
                    f"This SB2 LSTM policy was built for {trained} envs, and EvalCallback gives it"
                    " one. Use Stable Baselines 2.10.2, or SB3's RecurrentPPO",
                    subject=learn.model,
                )


def _recurrent_env_count(analysis: Analysis, model: Model) -> int | None:
    if not model.is_sb2:
        return None
    if model.loaded:
        runs = saved.training_runs(analysis, model, "Lstm")
        counts = {_recurrent_env_count(analysis, run.model) for run in runs if not run.model.loaded}
        return counts.pop() if len(counts) == 1 else None
    given = model.arguments or Arguments()
    policy = given.get("policy")
    symbol = policy.symbol if isinstance(policy, Class | External) else None
    is_lstm = "Lstm" in (string(policy) or "") or (
        symbol and symbol.is_a("stable_baselines.RecurrentActorCriticPolicy")
    )
    return env_count(given.get("env")) if is_lstm else None
