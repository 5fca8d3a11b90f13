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

import libcst as cst

from sb3lint.analysis.events import Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Class, Const, Entries, Items, Value, integer, options, pattern
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, require
from sb3lint.knowledge.algorithms import NET_ARCH_KEYS
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.wording import algorithm


def check(analysis: Analysis) -> Iterator[Report]:
    for setup in analysis.events(Setup):
        model = setup.model
        heads = (
            NET_ARCH_KEYS.get(model.symbol.key)
            if model.symbol and settings.is_stock(model)
            else None
        )
        given = setup.policy_arguments or settings.policy_keywords(setup)
        is_own_policy = isinstance(setup.arguments.get("policy"), Class)
        if heads is None or (is_own_policy and setup.policy_arguments is None):
            continue
        for layout in options(given.get("net_arch")):
            if layout.origin and (problem := _problem(analysis, layout, heads)):
                split = f" or `dict({'=..., '.join(heads)}=...)`" if heads else ""
                yield Report(
                    layout.origin,
                    setup,
                    f"{algorithm(model)} {problem}. `net_arch` must be a list of sizes{split}",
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
    if integer(layout) is not None:
        return "cannot take a bare number here"
    if not isinstance(layout, Items) or not layout.items:
        return None
    if any(isinstance(item, Items) for item in layout.items):
        return "cannot take a list of lists"
    if "qf" in heads and layout.form == "tuple":
        return "cannot take a tuple here"
    if not any(isinstance(item, Entries) for item in layout.items) or shares_layers:
        return None
    if "vf" not in heads:
        return "cannot take a dict inside the list"
    if isinstance(layout.items[0], Entries):
        return _problem(analysis, layout.items[0], heads)
    return "has had no shared layers since SB3 1.8"


def _sizes(editor: Editor, value: Value | None) -> list[str]:
    """The layer sizes in a list, as they are written."""
    if value is None:
        return []
    items = value.items if isinstance(value, Items) else (value,)
    node = value.origin.node if value.origin and value.origin.document is editor.document else None
    written = (
        [editor.text(e) for e in node.elements] if isinstance(node, cst.List | cst.Tuple) else []
    )
    if len(written) != len(items):
        require(
            getattr(value, "exact", True) and all(isinstance(i, Const | Entries) for i in items)
        )
        written = [pattern(item) for item in items]
    require(not any(isinstance(item, Items) for item in items))
    return [
        text for text, item in zip(written, items, strict=True) if not isinstance(item, Entries)
    ]


def _fix(layout: Value, heads: Sequence[str], editor: Editor) -> Fix:
    assert layout.origin is not None
    parts = layout.items if isinstance(layout, Items) else (layout,)
    split = next((part for part in parts if isinstance(part, Entries)), Entries({}))
    shared, critic = _sizes(editor, layout), split.get("vf") or split.get("qf")
    actor, value = (
        f"[{', '.join(shared + _sizes(editor, each))}]" for each in (split.get("pi"), critic)
    )
    if heads and split.entries:
        editor.replace(layout.origin.node, f"dict(pi={actor}, {heads[1]}={value})")
    else:
        editor.replace(layout.origin.node, value if critic else actor)
    return editor.fix("Rewrite `net_arch`", safe=False)
