"""The project's version of Gymnasium no longer has this name or env id.

## What it finds

A wrapper, module or env id that Gymnasium has renamed or removed, such as `FrameStack`,
`GrayScaleObservation`, `wrappers.Monitor` or `LunarLander-v2`. Also a keyword that `make()` has
lost, and `TransformObservation` without the `observation_space` that Gymnasium 1.0 needs. The
version comes from the project's requirements, or from `--gymnasium-version`.

## What happens

```text
AttributeError: 'FrameStack' has been renamed with `wrappers.FrameStackObservation`
ImportError: cannot import name 'FrameStack' from 'gymnasium.wrappers'
gymnasium.error.DeprecatedEnv: Environment version v0 for `Pendulum` is deprecated. Please use
`Pendulum-v1` instead.
```

## Example

```python
import gymnasium as gym

env = gym.wrappers.FrameStack(gym.make("CartPole-v1"), 4)
```

## Use instead

```python
import gymnasium as gym

env = gym.wrappers.FrameStackObservation(gym.make("CartPole-v1"), 4)
```

## Fix

Writes the new name. Safe for a renamed wrapper that works as before, once the project is known to
use Gymnasium 1.0 or newer; there is no fix if the file uses a keyword that it has lost. Unsafe for
a module whose names have gone to several places, where other code may use a lost keyword or
attribute, and where another import would still stop the file. Unsafe too for an id, because a new
version of an env behaves differently.

## See also

- [Gymnasium: wrappers](https://gymnasium.farama.org/api/wrappers/)
- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Call, Make
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import string
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect
from sb3lint.knowledge.history import REMOVED_IDS, REMOVED_KEYWORDS
from sb3lint.rules.base import Report
from sb3lint.rules.versions import removals
from sb3lint.rules.wording import dotted_version


def check(analysis: Analysis) -> Iterator[Report]:
    yield from removals.of_names(analysis, "gymnasium")
    yield from removals.of_attributes(analysis, "gymnasium")
    version = analysis.versions.gymnasium.version
    for call in analysis.events(Call) if version >= (1,) else ():
        if call.symbol.key == "gymnasium.TransformObservation" and call.arguments.lacks(
            "observation_space"
        ):
            message = "TransformObservation has needed `observation_space` since Gymnasium 1.0"
            yield Report(call.site, call, f"{message}. Pass None if it stays the same", "TypeError")
    for event in analysis.events(Make):
        for name, entry in event.arguments.keywords.items():
            gone = REMOVED_KEYWORDS.get(("make", name))
            if gone and version >= gone.since:
                since = dotted_version(gone.since)
                message = f"make() lost `{name}` in Gymnasium {since}. {gone.advice}"
                yield Report(entry.site, event, message, raises="TypeError")
        env_id = event.arguments.get("id")
        old = new = string(env_id) or ""
        while (gone := REMOVED_IDS.get(new)) and version >= gone.since and gone.successor:
            new = gone.successor
        # That package registers the old MuJoCo ids again.
        is_restored = syntax.imports(analysis.document, "gymnasium_robotics")
        if env_id and new != old:
            at = env_id.origin or event.site
            yield Report(
                at,
                event,
                f'Gymnasium {dotted_version(version)} has no "{old}". Use "{new}"',
                raises="DeprecatedEnv",
                fix=partial(_fix, at.node, new),
                rests_on=[env_id],
                doubts=doubt_if(is_restored, Doubt.STOCK_LIBRARY),
            )


def _fix(node: cst.CSTNode, successor: str, editor: Editor) -> Fix:
    literal = expect(node, cst.SimpleString)
    editor.replace(literal, f"{literal.quote}{successor}{literal.quote}")
    return editor.fix(f'Use "{successor}"', safe=False)
