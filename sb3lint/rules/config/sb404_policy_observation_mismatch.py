"""The policy does not fit the observation space.

## What it finds

Dict observations without a MultiInput policy, a MultiInput policy without Dict observations, and a
Cnn policy on something that is not an image: three dimensions, `uint8`, from 0 to 255, and at least
36 by 36 pixels. Float images, which `VecNormalize` makes too, are accepted with
`policy_kwargs=dict(normalize_images=False)`. A MultiInput policy gives each image in its Dict to
the same network, so the size holds there too.

Where options choose both the policy and the env, the finding is unsure.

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

Replaces the policy's name. Safe when only one name fits the observations, the env is made in the
same function, from arguments that are all known, and `policy_kwargs` says nothing about the
features extractor. There is no fix for an image with the wrong type, bounds or size.

## See also

- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import partial

import libcst as cst

from sb3lint.analysis.events import Setup
from sb3lint.analysis.libraries import goals
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import External, Space, Value, VecEnv, string
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge.history import CHECKED_SINCE
from sb3lint.knowledge.schema import SpaceFacts
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings

_SMALLEST_IMAGE = 36
_RESCALED = "gets floats from VecNormalize. Set `normalize_images=False`"
_TOO_SMALL = f"needs images of at least {_SMALLEST_IMAGE} by {_SMALLEST_IMAGE} pixels"


def check(analysis: Analysis) -> Iterator[Report]:
    for setup in analysis.events(Setup):
        entry, space = setup.arguments.keywords.get("policy"), setup.observation_space
        alias = _alias(setup)
        if entry is None or alias is None:
            continue
        if not isinstance(space, Space):
            # It is no image, or VecNormalize makes it none, whatever it was.
            if alias.startswith("Cnn") and _is_rescaled(analysis, setup):
                message = f'"{alias}" {_RESCALED}'
                yield Report(entry.site, setup, message, "AssertionError", rests_on=[setup.env])
            continue
        extra = settings.policy_keywords(setup)
        is_dict = space.facts.kind == "Dict"
        if not is_dict and _aliases(setup)[alias] == _aliases(setup).get("MlpPolicy"):
            # SBX has one policy under both names.
            alias = "MlpPolicy"
        # SB3 refuses these two names for a Dict whatever the extractor is. SB408 covers HER.
        refused = is_dict and string(entry.value) in ("MlpPolicy", "CnnPolicy")
        has_own_extractor = not extra.lacks("features_extractor_class")
        if (has_own_extractor and not refused) or (goals.uses_her(setup.arguments) and not is_dict):
            continue
        kinds = {each.observation_space.kind for each in settings.alternatives(analysis, setup)}
        is_paired = len(kinds) > 1 and settings.is_left_to_options(analysis, setup)
        normalizes = extra.truth("normalize_images", True)
        found = _mismatch(alias, space.facts, normalizes) or _small_part(space)
        if not found and alias.startswith("Cnn") and _is_rescaled(analysis, setup):
            found = _RESCALED, ""
        if found:
            problem, prefix = found
            renamed = re.sub(r"^(Mlp|Cnn|MultiInput)", prefix, alias)
            better = renamed if prefix and renamed in _aliases(setup) else None
            source = space.origin or setup.env.origin
            yield Report(
                entry.site,
                setup,
                f'"{alias}" {problem}' + (f'. Use "{better}"' if better else ""),
                raises="AssertionError",
                evidence=[(source, "the observation space comes from here")],
                fix=partial(_fix, analysis, entry.site.node, better) if better else None,
                rests_on=[setup.env, entry.value],
                doubts=doubt_if(is_paired, Doubt.UNRELATED_TESTS),
            )


def _is_rescaled(analysis: Analysis, setup: Setup) -> bool:
    layer = setup.env if isinstance(setup.env, VecEnv) else None
    layer = layer and layer.layer("VecNormalize")
    given = layer.arguments if layer and layer.cls is None else None
    if given is None or not given.lacks("load_path") or not _is_stock(setup.env):
        return False
    is_checked = analysis.versions.sb3.version >= CHECKED_SINCE["normalized images"]
    extra = settings.policy_keywords(setup)
    wants_bytes = extra.truth("normalize_images", True) and extra.lacks("features_extractor_class")
    return bool(is_checked and wants_bytes and given.truth("norm_obs", True))


def _is_stock(env: Value) -> bool:
    return isinstance(env, VecEnv) and not any(each.cls for each in env.layers)


def _aliases(setup: Setup) -> Mapping[str, str]:
    return (
        setup.model.facts.policy_aliases
        if settings.is_stock(setup.model) and setup.model.facts
        else {}
    )


def _alias(setup: Setup) -> str | None:
    """The policy's name, also where the library's class is given in its place."""
    policy = setup.arguments.get("policy")
    key = policy.symbol.key if isinstance(policy, External) and policy.symbol else None
    return next(
        (a for a, cls in _aliases(setup).items() if a == string(policy) or cls == key), None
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
    return (_TOO_SMALL, "") if _is_small(space) else None


def _is_small(image: SpaceFacts) -> bool:
    sides = sorted(size for size in image.shape or () if size is not None)
    return len(sides) == len(image.shape or ()) == 3 and sides[1] < _SMALLEST_IMAGE


def _small_part(space: Space) -> tuple[str, str] | None:
    """Whatever else a Dict holds is flattened."""
    for key, part in (space.children or {}).items():
        facts = part.facts if isinstance(part, Space) else SpaceFacts("")
        if (facts.dtype, facts.low, facts.high) == ("uint8", 0, 255) and _is_small(facts):
            return f'takes "{key}" for an image, and {_TOO_SMALL}', ""
    return None


def _fix(analysis: Analysis, node: cst.CSTNode, alias: str, editor: Editor) -> Fix:
    literal = expect(expect(node, cst.Arg).value, cst.SimpleString)
    editor.replace(literal, f"{literal.quote}{alias}{literal.quote}")
    call = expect(editor.parent(node), cst.Call)
    setups = analysis.at(call, Setup)
    kinds = {each.observation_space.kind for each in setups}
    require(
        sum(isinstance(each.observation_space, Space) for each in setups) == 1 or len(kinds) == 1
    )
    safe = len(kinds) == 1 and all(map(_has_no_other_needs, setups))
    return editor.fix(f'Use "{alias}"', safe=safe)


def _has_no_other_needs(setup: Setup) -> bool:
    """Its env is made on the spot, and no option is meant for the old policy's extractor."""
    made = setup.env.origin
    made_here = made is not None and any(site.frame is setup.site.frame for site in made.stack())
    extra = settings.policy_keywords(setup)
    return (
        made_here
        and extra.lacks("features_extractor_kwargs")
        and extra.lacks("features_extractor_class")
    )
