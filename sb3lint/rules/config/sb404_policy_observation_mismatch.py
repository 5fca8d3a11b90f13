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

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis.events import Setup
from sb3lint.analysis.libraries import goals
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Space, boolean, string
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge.schema import SpaceFacts
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings

_SMALLEST_IMAGE = 36


def check(analysis: Analysis) -> Iterator[Report]:
    for setup in analysis.events(Setup):
        entry, space, facts = (
            setup.arguments.keywords.get("policy"),
            setup.observation_space,
            setup.model.facts,
        )
        alias = string(entry.value) if entry else None
        if not (entry and facts and alias in facts.policy_aliases and isinstance(space, Space)):
            continue
        assert alias is not None
        extra = settings.policy_keywords(setup)
        if not extra.lacks("features_extractor_class") or (
            goals.uses_her(setup.arguments) and space.facts.kind != "Dict"
        ):
            continue
        if found := _mismatch(alias, space.facts, boolean(extra.get("normalize_images"), True)):
            problem, prefix = found
            renamed = re.sub(r"^(Mlp|Cnn|MultiInput)", prefix, alias)
            better = renamed if prefix and renamed in facts.policy_aliases else None
            yield Report(
                entry.site,
                setup,
                f'"{alias}" {problem}' + (f'. Use "{better}"' if better else ""),
                raises="AssertionError",
                evidence=[
                    (space.origin or setup.env.origin, "the observation space comes from here")
                ],
                fix=partial(_fix, analysis, entry.site.node, better) if better else None,
            )


def _mismatch(alias: str, space: SpaceFacts, normalizes: bool | None) -> tuple[str, str] | None:
    """What is wrong, and how the one fitting alias starts."""
    rank = len(space.shape) if space.shape is not None else None
    if space.kind == "Tuple":
        return None
    if space.kind == "Dict":
        return (
            None if alias.startswith("Multi") else ("cannot take Dict observations", "MultiInput")
        )
    is_flat = space.kind != "Box" or rank in (0, 1, 2)
    if alias.startswith("Multi"):
        return f"needs Dict observations, and this env's are {space.kind}", "Mlp" if is_flat else ""
    if not alias.startswith("Cnn"):
        return None
    if is_flat:
        return "needs images of three dimensions, which this env does not give", "Mlp"
    unlike_bytes = space.dtype not in (None, "uint8") or space.low not in (None, 0)
    if normalizes and (unlike_bytes or space.high not in (None, 255)):
        return "needs uint8 images from 0 to 255, unless `normalize_images=False` is set", ""
    sides = sorted(size for size in space.shape or () if size is not None)
    if len(sides) == 3 and sides[1] < _SMALLEST_IMAGE:
        return f"needs images of at least {_SMALLEST_IMAGE} by {_SMALLEST_IMAGE} pixels", ""
    return None


def _fix(analysis: Analysis, node: cst.CSTNode, alias: str, editor: Editor) -> Fix:
    literal = expect(expect(node, cst.Arg).value, cst.SimpleString)
    editor.replace(literal, f"{literal.quote}{alias}{literal.quote}")
    setups = [
        s
        for s in analysis.events(Setup)
        if (e := s.arguments.keywords.get("policy")) and e.site.node is node
    ]
    require(
        len({s.observation_space.kind for s in setups if isinstance(s.observation_space, Space)})
        == 1
    )
    made_here = all(
        any(a.frame is s.site.frame for a in s.env.origin.stack()) for s in setups if s.env.origin
    )
    all_known = all(isinstance(s.observation_space, Space) for s in setups)
    return editor.fix(f'Use "{alias}"', safe=all_known and made_here)
