"""The project's version of SB3 no longer has this name.

## What it finds

An import or a use of a module, name or attribute that SB3 has moved or removed, such as
`common.cmd_util`, `HER`, `logger.record` or `VecNormalize.ret`. The version comes from the
project's requirements, or from `--sb3-version`.

Names that only Stable Baselines 2 had, such as `PPO2`, count too when imported from SB3.

## What happens

```text
ModuleNotFoundError: No module named 'stable_baselines3.common.cmd_util'
```

Other names raise `ImportError` or `AttributeError`.

## Example

```python
from stable_baselines3.common.cmd_util import make_vec_env

env = make_vec_env("CartPole-v1")
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
```

## Fix

Writes the new module or name. Safe where the same thing has moved; unsafe where its successor works
differently, and for a Stable Baselines 2 name. A name with no successor has no fix.

## See also

- [SB3: changelog](https://stable-baselines3.readthedocs.io/en/master/misc/changelog.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from sb3lint.analysis.events import Named
from sb3lint.analysis.run import Analysis
from sb3lint.knowledge.sb2 import SB2_NAMES
from sb3lint.rules.base import Report
from sb3lint.rules.versions import removals


def check(analysis: Analysis) -> Iterator[Report]:
    yield from removals.of_names(analysis, "stable_baselines3")
    yield from removals.of_attributes(analysis, "stable_baselines3")
    events = [event for event in analysis.events(Named) if removals.was_only_in_sb2(event.name)]
    for statement, named in removals.by_import(events).items():
        successors = {each.name: SB2_NAMES[removals.in_sb2(each.name)] for each in named}
        first, successor = next(iter(successors.items()))
        yield Report(
            named[0].site.at(statement),
            named[0],
            f"SB3 has no `{first}`: that name is from Stable Baselines 2"
            + (f". Use `{successor}`" if successor else ""),
            raises="ImportError",
            fix=partial(removals.fix_import, statement, successors, False),
        )
