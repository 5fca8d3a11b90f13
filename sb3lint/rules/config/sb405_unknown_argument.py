"""A keyword is passed that SB3 does not accept there.

## What it finds

A keyword that the algorithm's constructor, `learn` or `predict` rejects, and a key of
`policy_kwargs`, `features_extractor_kwargs` or `replay_buffer_kwargs` that the policy, extractor or
buffer rejects. The message gives the nearest name, the place where the keyword belongs, or the
version that added or removed it. Keywords of Stable Baselines 2 are left to SB704.

## What happens

```text
TypeError: PPO.__init__() got an unexpected keyword argument 'net_arch'
```

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1", net_arch=[64, 64])
```

## Use instead

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1", policy_kwargs=dict(net_arch=[64, 64]))
```

## Fix

Renames a keyword that SB3 renamed, such as `mask` to `episode_start` in `predict`. Safe, because
its meaning is the same, except in MaskablePPO's `predict`, where `action_masks` may have been
meant. There is no fix for the others.

## See also

- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
- [SB3: changelog](https://stable-baselines3.readthedocs.io/en/master/misc/changelog.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from functools import partial

import libcst as cst

from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Const
from sb3lint.findings import Fix
from sb3lint.fixes import keywords
from sb3lint.fixes.editor import Editor
from sb3lint.knowledge.history import REMOVED_KEYWORDS
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.wording import dotted_version


def check(analysis: Analysis) -> Iterator[Report]:
    version = analysis.versions.sb3.version
    for slot in settings.keyword_slots(analysis):
        advised = set()
        for name, entry in slot.given.items():
            if settings.is_sb2_keyword(slot, name):
                continue
            removal = REMOVED_KEYWORDS.get((slot.place, name))
            added = slot.added.get(name, ())
            if removal is not None and name not in slot.accepted:
                if version < removal.since or (removal in advised and "`" in removal.advice):
                    continue
                advised.add(removal)
                way = f"Write `{removal.successor}`" if removal.successor else removal.advice
                problem = (
                    f"takes no `{name}`, which went in SB3 {dotted_version(removal.since)}. {way}"
                )
            elif name in slot.passed:
                problem = f"gets `{name}` from the algorithm already. Remove it here"
            elif version < added:
                problem = f"takes `{name}` only from SB3 {dotted_version(added)}"
            elif name not in slot.accepted:
                problem = f"takes no `{name}`{_hint(slot, name)}"
            else:
                continue
            successor = removal.successor if removal else None
            yield Report(
                entry.site,
                slot.event,
                f"{slot.taker} {problem}",
                raises="TypeError",
                fix=partial(_fix, slot, entry.site.node, successor) if successor else None,
                rests_on=[entry.value] if isinstance(entry.value, Const) else (),
                doubts=settings.fork_doubts(analysis),
            )


def _hint(slot: settings.KeywordSlot, name: str) -> str:
    for place_name, accepted in slot.neighbours.items():
        if name in accepted:
            return f". It belongs in {place_name}"
    near = get_close_matches(name, slot.accepted, n=1, cutoff=0.7)
    return f". Did you mean `{near[0]}`?" if near else ""


def _fix(slot: settings.KeywordSlot, node: cst.CSTNode, successor: str, editor: Editor) -> Fix:
    keywords.rename(editor, node, successor)
    # To MaskablePPO, the old `mask` may have been meant as `action_masks`.
    safe = "action_masks" not in slot.accepted and successor not in slot.given
    safe &= keywords.serves_only(editor, node, slot.event.site.node)
    return editor.fix(f"Rename it to `{successor}`", safe=safe)
