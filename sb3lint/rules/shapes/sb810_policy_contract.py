"""A custom policy lacks something that SB3 uses.

## What it finds

In a subclass of `ActorCriticPolicy` or its kin, with a `_build_mlp_extractor` of its own:

- an attribute that the method reads before `__init__` has set it. SB3's constructor calls the
  method, so whatever comes after `super().__init__()` is too late;
- an `mlp_extractor` without `latent_dim_pi` or `latent_dim_vf`, or without a method that the policy
  calls on it: `forward` and `forward_critic` in `learn`, and `forward_actor` in `predict`.

A missing method is an unsure finding unless the call that needs it is seen.

## What happens

```text
AttributeError: 'Heads' object has no attribute 'forward_actor'
```

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import MlpExtractor
from torch import nn


class Slim(ActorCriticPolicy):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.width = 8

    def _build_mlp_extractor(self):
        self.mlp_extractor = MlpExtractor(self.features_dim, [self.width], nn.Tanh)


model = PPO(Slim, "CartPole-v1")
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import MlpExtractor
from torch import nn


class Slim(ActorCriticPolicy):
    def __init__(self, *args, **kwargs):
        self.width = 8
        super().__init__(*args, **kwargs)

    def _build_mlp_extractor(self):
        self.mlp_extractor = MlpExtractor(self.features_dim, [self.width], nn.Tanh)


model = PPO(Slim, "CartPole-v1")
```

## See also

- [SB3: custom policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Evaluate, Learn, Predict, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.trials.modules import is_plain_module
from sb3lint.analysis.trials.networks import NetworkTrial, has_own_passes
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import tried_networks
from sb3lint.rules.wording import listed, place

_WIDTHS = ("latent_dim_pi", "latent_dim_vf")


def check(analysis: Analysis) -> Iterator[Report]:
    for event, trial in tried_networks.trials(analysis):
        if not isinstance(event, Setup):
            continue
        for name, read in dict(reversed(trial.early_reads)).items():
            write = trial.writes.get(name)
            yield Report(
                write or read,
                event,
                f"`{name}` is read ({place(analysis, read)}) while SB3's constructor runs, before"
                " it is set. Set it before `super().__init__()`",
                raises="AttributeError",
                evidence=[(read, "it is read here")],
            )
        yield from _of_heads(analysis, event, trial)


def _of_heads(analysis: Analysis, setup: Setup, trial: NetworkTrial) -> Iterator[Report]:
    policy, cls = trial.policy, trial.heads.cls if trial.heads else None
    if policy is None or policy.cls is None or cls is None or not is_plain_module(cls):
        return
    uses = {
        kind
        for kind in (Learn, Predict, Evaluate)
        if any(getattr(each, "model", None) is setup.model for each in analysis.events(kind))
    }
    needs = dict.fromkeys(_WIDTHS, True)
    is_stock = not (has_own_passes(policy.cls) or policy.cls.find("predict_values"))
    if is_stock and analysis.versions.sb3.version >= (1, 4):
        is_recurrent = policy.is_a("RecurrentActorCriticPolicy")
        needs["forward_actor"] = bool(uses) if is_recurrent else bool(uses - {Learn})
        needs["forward_critic"] = Learn in uses
        if not is_recurrent and trial.shares_features:
            needs["forward"] = Learn in uses
    missing = [name for name in needs if name not in trial.head_attributes and not cls.find(name)]
    sure = [name for name in missing if needs[name]]
    if missing:
        yield Report(
            cls.origin,
            setup,
            f"`{cls.name}` is the `mlp_extractor` of `{policy.cls.name}`"
            f" ({place(analysis, policy.cls.origin)}), and has no"
            f" {listed([f'`{name}`' for name in sure or missing])}, which the policy uses",
            raises="AttributeError",
            doubts=doubt_if(not sure, Doubt.NO_HARM_SHOWN),
        )
