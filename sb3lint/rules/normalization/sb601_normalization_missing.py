"""A model is run without the normalization statistics it was trained with.

## What it finds

A model trained under `VecNormalize` that is run on an env with none, and such a model, or a loaded
one, run or trained further on a new `VecNormalize` with fresh statistics. Also an `EvalCallback`
whose env has no `VecNormalize` while the training env has. A saved model is tied to its training
run by the path given to `save` and `load`; if a flag such as `--normalize` decides there, its
default counts. Left alone: `norm_obs=False`, statistics that `EvalCallback` syncs, and observations
passed through `normalize_obs` by hand.

## What happens

The model's file does not hold the statistics. Usually there is no error: the policy sees inputs on
another scale and plays badly. `EvalCallback` with an env that is not normalized raises, even with
`norm_obs=False`:

```text
AssertionError: Error while synchronizing normalization stats: expected the eval env to be a
VecEnvWrapper
```

Older versions of SB3 say:

```text
AssertionError: Training and eval env are not wrapped the same way
```

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
model = PPO("MlpPolicy", env).learn(10_000)

test_env = make_vec_env("Pendulum-v1")
print(evaluate_policy(model, test_env))
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize

env = VecNormalize(make_vec_env("Pendulum-v1"))
model = PPO("MlpPolicy", env).learn(10_000)
env.save("statistics.pkl")

test_env = VecNormalize.load("statistics.pkl", make_vec_env("Pendulum-v1"))
test_env.training = False
test_env.norm_reward = False
print(evaluate_policy(model, test_env))
```

## See also

- [SB3: examples](https://stable-baselines3.readthedocs.io/en/master/guide/examples.html)
- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis import saved, syntax
from sb3lint.analysis.events import Evaluate, Learn, ModelUse, Predict
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Class, Env, Normalization, Value, VecEnv
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place


def check(analysis: Analysis) -> Iterator[Report]:
    uses = [*analysis.events(Predict), *analysis.events(Evaluate)]
    sound = {
        use.site.node
        for use in uses
        if use.normalization and use.normalization.statistics != "fresh"
    }
    for use in uses:
        if isinstance(use, Evaluate) and use.learning and use.callback:
            if use.learning.normalization and _is_raw(use.env):
                yield Report(
                    use.callback.origin,
                    use,
                    "The model trains under VecNormalize, and this evaluation env has none to"
                    " copy the statistics to. Wrap it in `VecNormalize(..., training=False)`",
                    raises="AssertionError",
                    evidence=[
                        (
                            use.learning.normalization.layer.origin,
                            "the training env is normalized here",
                        )
                    ],
                )
        elif use.site.node not in sound:
            # Otherwise this is the fallback for when there is no file of statistics.
            yield from _on_wrong_statistics(analysis, use)
    yield from _on_resuming(analysis)


def _on_resuming(analysis: Analysis) -> Iterator[Report]:
    resumed = [
        each for each in analysis.events(Learn) if each.model.loaded and not each.has_learned
    ]
    for learn in resumed:
        states = [each.normalization for each in resumed if each.site.node is learn.site.node]
        current = learn.normalization
        if current and current.observations and all(s.statistics == "fresh" for s in states if s):
            yield Report(
                current.layer.origin,
                learn,
                "This VecNormalize starts from fresh statistics, so the loaded model"
                f" ({place(analysis, learn.model.origin)}) resumes on inputs of another scale."
                " Use `VecNormalize.load`",
                subject=learn.model,
            )


def _on_wrong_statistics(analysis: Analysis, use: ModelUse) -> Iterator[Report]:
    current = use.normalization
    if current is not None:
        was_trained = use.trained_under and use.trained_under.observations
        if (
            current.statistics == "fresh"
            and current.observations
            and (was_trained or (use.model.loaded and not use.has_learned))
        ):
            yield Report(
                current.layer.origin,
                use,
                "This VecNormalize starts from fresh statistics, so the trained model"
                f" ({place(analysis, use.site)}) sees inputs on the wrong scale. Use"
                " `VecNormalize.load` or `sync_envs_normalization`",
                subject=use.model,
            )
    elif _is_raw(use.env):
        pasts = _pasts(analysis, use)
        normalized = [each for each in pasts if each and each.observations]
        if not normalized:
            return
        trained = normalized[0]
        yield Report(
            use.site,
            use,
            f"The model was trained under VecNormalize ({place(analysis, trained.layer.origin)}),"
            " and gets raw observations here. Wrap the env with `VecNormalize.load`",
            evidence=[(trained.layer.origin, "the training env is normalized here")],
            subject=use.model,
            doubts=doubt_if(len(normalized) < len(pasts), Doubt.UNRELATED_TESTS),
        )


def _pasts(analysis: Analysis, use: ModelUse) -> list[Normalization | None]:
    """What the model may have been trained under."""
    if not use.model.loaded or use.has_learned:
        return [use.trained_under]
    runs = saved.training_runs(analysis, use.model, "VecNormalize", by_default=True)
    return [saved.normalization_of(run) for run in runs]


def _is_raw(env: Value | None) -> bool:
    """Whether nothing in it is, or may be, a normalizer."""
    if isinstance(env, VecEnv):
        plain = not any(
            layer.vague or layer.cls or layer.is_a("VecNormalize") for layer in env.layers
        )
        return plain and all(map(_is_raw, env.envs))
    if not isinstance(env, Env) or env.presumed:
        return False
    return not any(
        layer.is_a("NormalizeObservation", "TransformObservation")
        or (layer.cls and (layer.is_a("ObservationWrapper") or _uses_statistics(layer.cls)))
        for layer in env.layers
    )


def _uses_statistics(cls: Class) -> bool:
    used = syntax.names(cls.origin.document, cls.node).attributes
    return not used.isdisjoint({"normalize_obs", "obs_rms"})
