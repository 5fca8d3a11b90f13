"""A model meets an env or an observation with other spaces than its own.

## What it finds

- `load(path, env=...)` and `set_env` with an env whose spaces differ from the model's in kind,
  shape, keys, number of choices, bounds or type.
- `predict`, `evaluate_policy` and an `EvalCallback` with observations of another shape or with
  other keys, as when a `VecFrameStack` is left out. These take other bounds.

The spaces of a loaded model come from a `save` earlier in the same run; else from the file, if it
is in the project; else from the script that saves to that path. The file is looked for from the
script's folder and from the project's root. Only its JSON is read: nothing is unpickled.

It is silent where `custom_objects` replaces the space, and on images that SB3 transposes itself.

## What happens

```text
ValueError: Observation spaces do not match: Box(-inf, inf, (16,), float32) != Box(-inf, ...
```

## Example

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack

PPO("MlpPolicy", VecFrameStack(make_vec_env("CartPole-v1"), 4)).save("stacked")
model = PPO.load("stacked", env=make_vec_env("CartPole-v1"))
```

## Use instead

```python
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecFrameStack

PPO("MlpPolicy", VecFrameStack(make_vec_env("CartPole-v1"), 4)).save("stacked")
model = PPO.load("stacked", env=VecFrameStack(make_vec_env("CartPole-v1"), 4))
```

## See also

- [SB3: saving and loading](https://stable-baselines3.readthedocs.io/en/master/guide/save_format.html)
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from sb3lint.analysis.domain.sizes import some_length
from sb3lint.analysis.events import Meeting
from sb3lint.analysis.libraries import spaces, wrapped_spaces
from sb3lint.analysis.libraries.shapes import layout_of
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Env,
    Model,
    Observation,
    Space,
    Value,
    VecEnv,
    options,
)
from sb3lint.rules.base import Report
from sb3lint.rules.shapes import comparing, origins, sizes
from sb3lint.rules.shapes.comparing import Difference
from sb3lint.rules.shapes.origins import Origin

_TITLES = {"observation_space": "observations", "action_space": "actions"}


def check(analysis: Analysis) -> Iterator[Report]:
    calls: dict[object, list[Meeting]] = defaultdict(list)
    for meeting in analysis.events(Meeting):
        calls[meeting.site, meeting.model, meeting.asker].append(meeting)
    refused: set[Model] = set()
    for meetings in calls.values():
        first, model = meetings[0], meetings[0].model
        if model in refused or not _may_differ(model, meetings):
            continue
        sources = origins.of_model(analysis, model)
        # Every env that the branches bring must clash with every model that may be meant.
        found = [_clash(analysis, each, source) for each in meetings for source in sources]
        if found and all(found) and (clash := found[0]):
            name, difference = clash
            refused.update([model] if first.how == "load" else ())
            space = getattr(first, name)
            side = "this env's are" if first.env is not None else "this is"
            yield Report(
                first.asker.origin if first.asker else first.site,
                first,
                f"The {_TITLES[name]} of the model {sources[0].where} are {difference.model}, and"
                f" {side} {difference.env}{_hint(first, sources[0])}",
                raises="ValueError",
                doubts=origins.doubts(analysis, first, model),
                evidence=[
                    (sources[0].site, "the model gets its spaces here"),
                    (space.origin, "the env's space comes from here"),
                ],
                rests_on=[first.env, sources[0].env],
            )


def _may_differ(model: Model, meetings: list[Meeting]) -> bool:
    if (
        model.cls
        or not origins.is_sb3(model)
        or origins.is_altered(model)
        or meetings[0].site.context.speculative
    ):
        return False
    return all(
        origins.is_uniform(each.env)
        and (
            isinstance(each.observation_space, Space)
            or isinstance(each.action_space, Space)
            or (each.given is not None and layout_of(each.given).rank is not None)
        )
        for each in meetings
    )


def _clash(analysis: Analysis, meeting: Meeting, source: Origin) -> tuple[str, Difference] | None:
    is_strict = meeting.how in ("load", "set_env")
    for name in spaces.NAMES[: 1 + is_strict]:
        if origins.replaces(meeting.model, name):
            continue
        found = [
            _difference(analysis, meeting, ours, theirs)
            for ours in options(getattr(source, name))
            for theirs in options(getattr(meeting, name))
        ]
        if found and all(found) and found[0]:
            return name, found[0]
    return None


def _difference(
    analysis: Analysis, meeting: Meeting, ours: Value, theirs: Value
) -> Difference | None:
    env, given = meeting.env, meeting.given
    if meeting.how in ("load", "set_env"):
        singles = env.envs if isinstance(env, VecEnv) else [env]
        # The bounds of the library's own envs differ from release to release.
        is_own = all(isinstance(each, Env) and each.core.facts is None for each in singles)
        has_types = is_own and analysis.versions.gymnasium.version >= (1, 1)
        seen = theirs if theirs is meeting.action_space else wrapped_spaces.as_models_see(theirs)
        return comparing.unequal(ours, seen, bounds=is_own, dtype=has_types)
    if given is None:
        return comparing.unreadable(ours, theirs, (some_length(),))
    if isinstance(given, Observation):
        if given.axes is None:
            return None
        count = env.size if isinstance(env, VecEnv) and given.is_whole else None
        batch = [some_length() if count is None else count for _ in range(given.axes)]
        # Too many batch axes are another rule's matter.
        return comparing.unreadable(ours, theirs, tuple(batch)) if given.axes <= 1 else None
    layout = layout_of(given)
    if isinstance(ours, Space) and ours.facts.kind == "Box" and comparing.refuses(ours, layout):
        return Difference(sizes.space(ours), f"an array of {sizes.extent(layout)}")
    return None


def _hint(meeting: Meeting, source: Origin) -> str:
    stacks = [
        isinstance(e, VecEnv) and bool(e.layer("VecFrameStack")) for e in (source.env, meeting.env)
    ]
    is_left_out = stacks == [True, False] and meeting.env is not None
    return ". Wrap the env in the same `VecFrameStack`" if is_left_out else ""
