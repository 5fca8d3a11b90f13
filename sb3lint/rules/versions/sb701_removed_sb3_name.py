"""The project's version of SB3 no longer has this name.

## What it finds

An import or a use of a module, name or attribute that SB3 has moved or removed, such as
`common.cmd_util`, `HER`, `logger.record` or `VecNormalize.ret`. The version comes from the
project's requirements, or from `--sb3-version`.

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

Writes the new module or name. Safe, and offered only where the same thing has moved.

## See also

- [SB3: changelog](https://stable-baselines3.readthedocs.io/en/master/misc/changelog.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.run import Analysis
from sb3lint.rules.base import Report
from sb3lint.rules.versions import removals


def check(analysis: Analysis) -> Iterator[Report]:
    yield from removals.of_names(analysis, "stable_baselines3")
    yield from removals.of_attributes(analysis, "stable_baselines3")
