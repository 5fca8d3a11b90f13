"""A layer of an extractor or a policy does not fit what it is given.

## What it finds

In a features extractor, or the `mlp_extractor` of a policy: a first layer that does not fit the
observation, a layer that does not fit the one before it, and an output of another width than
`features_dim`, `latent_dim_pi` or `latent_dim_vf`. The observation is the one that the model gets,
so the channels of an image come first.

It follows `Sequential` and a plain `forward` through linear, convolutional, pooling, recurrent and
normalizing layers. After any other layer the shape is unknown, and nothing is reported on it.

## What happens

The model is built, and its first `learn` or `predict` fails:

```text
RuntimeError: mat1 and mat2 shapes cannot be multiplied (1x32 and 64x64)
```

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn


class Narrow(BaseFeaturesExtractor):
    def __init__(self, observation_space):
        super().__init__(observation_space, features_dim=64)
        self.net = nn.Sequential(nn.Linear(4, 32), nn.ReLU())

    def forward(self, observations):
        return self.net(observations)


model = PPO("MlpPolicy", "CartPole-v1", policy_kwargs={"features_extractor_class": Narrow})
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn


class Narrow(BaseFeaturesExtractor):
    def __init__(self, observation_space):
        super().__init__(observation_space, features_dim=32)
        self.net = nn.Sequential(nn.Linear(4, self.features_dim), nn.ReLU())

    def forward(self, observations):
        return self.net(observations)


model = PPO("MlpPolicy", "CartPole-v1", policy_kwargs={"features_extractor_class": Narrow})
```

## See also

- [SB3: custom policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.domain.sizes import differ
from sb3lint.analysis.events import Event, Setup
from sb3lint.analysis.libraries.shapes import layers, layout_of
from sb3lint.analysis.python import recipes
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.trials.modules import Clash
from sb3lint.analysis.trials.networks import NetworkTrial
from sb3lint.doubts import Doubt, Doubts, doubt_if
from sb3lint.rules.authoring import usage
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import observations, sizes, tried_networks
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    for event, trial in tried_networks.trials(analysis):
        env = getattr(event, "env", None)
        for clash in trial.clashes:
            if not (clash.call.catches("RuntimeError") or clash.call.context.is_unproved):
                yield _of_clash(analysis, event, trial, clash)
        for output in trial.outputs:
            width, declared = layers.last_length(layout_of(output.value)), output.declared
            if width is None or not differ(width, recipes.size_of(declared)):
                continue
            where = f" ({place(analysis, declared.origin)})" if declared.origin else ""
            found, wanted = sizes.lengths(width, recipes.size_of(declared))
            yield Report(
                output.returned,
                event,
                f"`{output.function.name}` returns {found} features, and"
                f" `{output.name}`{where} is {wanted}",
                raises="RuntimeError",
                evidence=[
                    (observations.source_of(output.value), "the features are made here"),
                    (declared.origin, f"`{output.name}` comes from here"),
                ],
                rests_on=[env],
                doubts=_doubts(analysis, event),
            )


def _doubts(analysis: Analysis, event: Event) -> Doubts:
    """An extractor that is tried on its own may be a draft, in a project that trains on others."""
    is_alone = not isinstance(event, Setup)
    return doubt_if(is_alone and usage.has_training_code(analysis), Doubt.NOT_HANDED_OVER)


def _of_clash(analysis: Analysis, event: Event, trial: NetworkTrial, clash: Clash) -> Report:
    misfit, source = clash.misfit, observations.source_of(clash.given)
    giver = f"what comes before it ({place(analysis, source)})" if source else "the observation"
    wanted, found = sizes.lengths(misfit.wanted, misfit.found)
    return Report(
        clash.layer.site or clash.call,
        event,
        f"`nn.{layers.name_of(clash.layer)}` takes {'at least ' * misfit.is_least}"
        f"{wanted} {misfit.unit}, and {giver} has {found}",
        raises="RuntimeError",
        evidence=[
            (source or trial.space.origin, "its input comes from here"),
            (clash.call, "it is called here"),
        ],
        rests_on=[getattr(event, "env", None)],
        doubts=_doubts(analysis, event) | doubt_if(clash.conditions, Doubt.UNRELATED_TESTS),
    )
