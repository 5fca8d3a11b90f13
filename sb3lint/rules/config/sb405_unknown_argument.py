"""A keyword is passed that SB3 does not accept there.

## What it finds

A keyword that is rejected by:

- a class or function of SB3 or sb3-contrib, or a method of a model or a VecEnv, also where a
  subclass forwards it in `**kwargs`;
- every algorithm in a table that the code chooses from;
- the policy, extractor, buffer, wrapper or VecEnv that gets it through `policy_kwargs` or the like;
- the project's policy class, which PPO and A2C give `use_sde`;
- an env's constructor that gets it through `make` or `env_kwargs`.

The message gives the nearest name, the place where the keyword belongs, or the release that added
or removed it. Keywords of Stable Baselines 2 are left to SB704.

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

Renames a keyword that SB3 renamed, such as `mask` to `episode_start` in `predict`. Safe when only
SB3's models can reach the call, and the keyword is written in it, or in a dict that nothing else
reads. Unsafe in MaskablePPO's `predict`, where `action_masks` may have been meant. There is no fix
for the others.

## See also

- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
- [SB3: changelog](https://stable-baselines3.readthedocs.io/en/master/misc/changelog.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from functools import partial

import libcst as cst

from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Call, MenuCall, ModelUse, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.syntax import ancestors, callee, dotted
from sb3lint.analysis.values import Class, Const, Instance
from sb3lint.doubts import NO_DOUBTS, Doubts
from sb3lint.findings import Fix
from sb3lint.fixes import keywords
from sb3lint.fixes.editor import Editor
from sb3lint.knowledge import surface
from sb3lint.knowledge.history import REMOVED_KEYWORDS
from sb3lint.knowledge.surface import Releases
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings, signatures
from sb3lint.rules.versions import offered
from sb3lint.rules.wording import dotted_version
from sb3lint.sources.walk import walk


def check(analysis: Analysis) -> Iterator[Report]:
    version = analysis.versions.sb3.version
    for slot in (*settings.keyword_slots(analysis), *signatures.slots(analysis)):
        advised = set()
        if slot.place == "policy" and "use_sde" in slot.passed and "use_sde" not in slot.accepted:
            yield from _of_own_policy(analysis, slot)
        for name, entry in slot.given.items():
            if settings.is_sb2_keyword(slot, name) and not isinstance(slot.event, Call | MenuCall):
                continue
            removal = REMOVED_KEYWORDS.get((slot.place, name))
            releases = _releases(analysis, slot, name)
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
            elif releases and slot.source:
                if (when := offered.absence(analysis, slot.source[0], releases)) is None:
                    continue
                problem = f"takes no `{name}`, which {when}"
            elif name not in slot.accepted:
                problem = f"takes no `{name}`{_hint(slot, name)}"
            else:
                continue
            successor = removal.successor if removal else None
            if left_in := _reading(slot, name):
                problem += ". Take it out with `pop` before passing the rest on"
            yield Report(
                entry.site,
                slot.event,
                f"{slot.taker} {problem}",
                raises="TypeError",
                evidence=[(left_in, f"`{name}` is read here, and stays in the dict")],
                fix=partial(_fix, slot, entry.site.node, successor) if successor else None,
                rests_on=[entry.value] if isinstance(entry.value, Const) else (),
                doubts=_doubts(analysis, slot),
            )


def _of_own_policy(analysis: Analysis, slot: settings.KeywordSlot) -> Iterator[Report]:
    setup = slot.event
    policy = setup.arguments.get("policy") if isinstance(setup, Setup) else None
    own = policy.method("__init__") if isinstance(policy, Class) else None
    if own is not None and isinstance(setup, Setup) and settings.is_stock(setup.model):
        yield Report(
            own.origin,
            setup,
            f"{slot.taker} takes no `use_sde`, which the algorithm gives every policy. Take"
            " `**kwargs`, and pass them on to the base class",
            raises="TypeError",
            rests_on=[policy],
            doubts=_doubts(analysis, slot),
        )


def _releases(analysis: Analysis, slot: settings.KeywordSlot, name: str) -> Releases | None:
    if slot.source is None:
        return None
    version = offered.version(analysis, slot.source[0])
    return (surface.keywords_of(*slot.source, version) or {}).get(name) if version else None


def _doubts(analysis: Analysis, slot: settings.KeywordSlot) -> Doubts:
    if slot.place == "env":
        return slot.doubts
    made = slot.event.result if isinstance(slot.event, Call) else None
    inherited = made.cls.doubts if isinstance(made, Instance) and made.cls else NO_DOUBTS
    return inherited | offered.fork_doubts(analysis, (slot.source or ("stable_baselines3",))[0])


def _reading(slot: settings.KeywordSlot, name: str) -> Site | None:
    """Where the function that forwards its `**kwargs` looks this one up."""
    site = slot.event.site
    function = site.frame.function
    rest = function.node.params.star_kwarg if function else None
    if function is None or rest is None:
        return None
    for node in walk(function.node):
        if isinstance(node, cst.SimpleString) and node.raw_value == name:
            kinds = (cst.Subscript, cst.Call)
            outer = next((n for n in ancestors(site.document, node) if isinstance(n, kinds)), None)
            read = outer.value if isinstance(outer, cst.Subscript) else callee(outer or node)
            if dotted(read) in (rest.name.value, f"{rest.name.value}.get"):
                return site.at(node)
    return None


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
    safe &= not (isinstance(slot.event, ModelUse) and slot.event.arguments.open)
    safe &= keywords.serves_only(editor, node, slot.event.site.node)
    return editor.fix(f"Rename it to `{successor}`", safe=safe)
