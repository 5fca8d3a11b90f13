"""Stable Baselines 2 code is left in a project that uses SB3.

## What it finds

Imports from `stable_baselines`, and SB2 keywords such as `cliprange`, `lam`, `noptepochs` and
`nminibatches` given to an SB3 algorithm. Imports are reported only if the project uses SB3 and does
not declare `stable-baselines` as a dependency. An import under a condition is left alone. The
finding is unsure in a file that imports an SB2 algorithm and nothing of SB3: that is a program for
the older library, and may have an environment of its own.

## What happens

```text
TypeError: PPO.__init__() got an unexpected keyword argument 'cliprange'
ModuleNotFoundError: No module named 'stable_baselines'
```

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1", cliprange=0.1)
```

## Use instead

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1", clip_range=0.1)
```

## Fix

Writes SB3's name, where there is one. Always unsafe: the two libraries differ in their defaults and
in the details of their algorithms.

## See also

- [SB3: migrating from SB2](https://stable-baselines3.readthedocs.io/en/master/guide/migration.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis.events import Named
from sb3lint.analysis.run import Analysis
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes import keywords
from sb3lint.fixes.editor import Editor
from sb3lint.knowledge import symbols
from sb3lint.knowledge.sb2 import SB2_NAMES
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.versions import removals
from sb3lint.rules.wording import listed


def check(analysis: Analysis) -> Iterator[Report]:
    named = analysis.events(Named)
    imports_sb3 = any(e.name.startswith("stable_baselines3") for e in named)
    uses_sb3 = analysis.versions.sb3.declared or imports_sb3
    old = [event for event in named if event.name.partition(".")[0] == "stable_baselines"]
    is_own = old and analysis.project.find_module("stable_baselines", analysis.document.path)
    if uses_sb3 and not is_own and not analysis.versions.sb2.declared:
        is_sb2_program = not imports_sb3 and any(_is_algorithm(event.name) for event in old)
        for statement, events in removals.by_import(old).items():
            if events[0].site.context.controls:
                # An import under a condition is how a project supports both libraries.
                continue
            successors = {event.name: SB2_NAMES.get(event.name) for event in events}
            new = [f"`{name}`" for name in successors.values() if name]
            way = (
                f"Import {listed(new, 'and')}"
                if all(successors.values())
                else "SB3 has no equivalent"
            )
            yield Report(
                events[0].site.at(statement),
                events[0],
                f"This imports Stable Baselines 2, but the project uses SB3. {way}",
                raises="ImportError",
                fix=partial(removals.fix_import, statement, successors, False),
                doubts=doubt_if(is_sb2_program, Doubt.OWN_STACK),
            )
    for slot in settings.keyword_slots(analysis):
        for name, entry in slot.given.items():
            if gone := settings.is_sb2_keyword(slot, name):
                successor = gone.successor if gone.successor in slot.accepted else None
                way = f"Write `{successor}`" if successor else gone.advice or "Remove it"
                yield Report(
                    entry.site,
                    slot.event,
                    f"`{name}` is a keyword of Stable Baselines 2, which {slot.taker} does not"
                    f" take. {way}",
                    raises="TypeError",
                    fix=partial(_rename, entry.site.node, successor) if successor else None,
                    doubts=settings.fork_doubts(analysis),
                )


def _is_algorithm(name: str) -> bool:
    symbol = symbols.lookup(name)
    return symbol is not None and symbol.role == "algorithm"


def _rename(node: cst.CSTNode, successor: str, editor: Editor) -> Fix:
    keywords.rename(editor, node, successor)
    return editor.fix(f"Rename it to `{successor}`", safe=False)
