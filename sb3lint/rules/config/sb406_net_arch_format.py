"""`net_arch` has a form that the algorithm rejects or misreads.

## What it finds

A `net_arch` other than these:

| Algorithms | Forms |
|---|---|
| PPO, A2C and the other on-policy ones | `[64, 64]`, `dict(pi=[64], vf=[64])` |
| SAC, TD3, DDPG, TQC, CrossQ | `[64, 64]`, `dict(pi=[64], qf=[64])` |
| DQN, QRDQN | `[64, 64]` |

Shared layers, as in `[64, dict(pi=[32], vf=[32])]`, were removed in SB3 1.8. A lone dict in a list
still works on-policy, and is left alone.

## What happens

Most fail at construction. Shared layers raise:

```text
TypeError: empty(): argument 'size' (position 1) must be tuple of ints, but found element of type
dict at pos 0
```

With `qf` in place of `vf`, an on-policy algorithm raises nothing, and its critic has no hidden
layers.

## Example

```python
from stable_baselines3 import PPO

policy_kwargs = dict(net_arch=[64, dict(pi=[32], vf=[32])])
model = PPO("MlpPolicy", "CartPole-v1", policy_kwargs=policy_kwargs)
```

## Use instead

```python
from stable_baselines3 import PPO

policy_kwargs = dict(net_arch=dict(pi=[64, 32], vf=[64, 32]))
model = PPO("MlpPolicy", "CartPole-v1", policy_kwargs=policy_kwargs)
```

## Fix

Rewrites `net_arch` in the nearest form that the algorithm takes. Always unsafe: the network may not
be the one that was meant, and layers are no longer shared.

## See also

- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from sb3lint.analysis.events import Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Class, Entries, Items, Value, integer, options
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, require
from sb3lint.knowledge.algorithms import NET_ARCH_KEYS
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.wording import algorithm


def check(analysis: Analysis) -> Iterator[Report]:
    for setup in analysis.events(Setup):
        model = setup.model
        heads = NET_ARCH_KEYS.get(model.symbol.key) if model.symbol and not model.cls else None
        entry = settings.policy_keywords(setup).keywords.get("net_arch")
        if heads is None or entry is None or isinstance(setup.arguments.get("policy"), Class):
            continue
        for layout in options(entry.value):
            if layout.origin and (problem := _problem(analysis, layout, heads)):
                wanted = (
                    f"a list of sizes or `dict({'=..., '.join(heads)}=...)`"
                    if heads
                    else "a list of sizes"
                )
                yield Report(
                    layout.origin,
                    setup,
                    f"{algorithm(model)} {problem}. `net_arch` must be {wanted}",
                    raises="TypeError",
                    fix=partial(_fix, layout, heads),
                )


def _problem(analysis: Analysis, layout: Value, heads: Sequence[str]) -> str | None:
    shares_layers = "vf" in heads and analysis.versions.sb3.version < (1, 8)
    if isinstance(layout, Entries):
        if not heads:
            return "cannot take a dict here"
        if "vf" in heads and analysis.versions.sb3.version < (1, 7):
            return None
        stray = [key for key in layout.entries if isinstance(key, str) and key not in heads]
        missing = [key for key in heads if key not in layout.entries and not layout.open]
        if "vf" in heads:
            return (
                f"ignores `{stray[0]}`, so that network gets no layers"
                if stray and missing
                else None
            )
        return f"needs the key `{missing[0]}`" if missing else None
    if not isinstance(layout, Items) or not layout.items:
        return None
    if "qf" in heads and layout.form == "tuple":
        return "cannot take a tuple here"
    if not any(isinstance(item, Entries) for item in layout.items) or shares_layers:
        return None
    if "vf" not in heads:
        return "cannot take a dict inside the list"
    if isinstance(layout.items[0], Entries):
        return _problem(analysis, layout.items[0], heads)
    return "has had no shared layers since SB3 1.8"


def _sizes(value: Value | None) -> list[int]:
    sizes = (
        [integer(item) for item in value.items]
        if isinstance(value, Items) and value.exact
        else [None]
    )
    require(None not in sizes)
    return [size for size in sizes if size is not None]


def _fix(layout: Value, heads: Sequence[str], editor: Editor) -> Fix:
    assert layout.origin is not None
    parts = layout.items if isinstance(layout, Items) else (layout,)
    shared = _sizes(
        Items("list", plain := tuple(p for p in parts if not isinstance(p, Entries)), len(plain))
    )
    split = next((part for part in parts if isinstance(part, Entries)), None)
    text = str(shared)
    if split is not None:
        critic = split.get("vf") or split.get("qf")
        actor, value = (
            shared + (_sizes(each) if each else []) for each in (split.get("pi"), critic)
        )
        text = f"dict(pi={actor}, {heads[1]}={value})" if heads else str(value if critic else actor)
    editor.replace(layout.origin.node, text)
    return editor.fix("Rewrite `net_arch`", safe=False)
