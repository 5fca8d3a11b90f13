"""`SubprocVecEnv` workers are started when the module is imported.

## What it finds

A `SubprocVecEnv` made by top-level code, directly or through a function, outside
`if __name__ == "__main__":`. Notebooks and `start_method="fork"` are left alone.

## What happens

SB3 starts workers with `forkserver` or `spawn`, also on Linux. Each worker imports the script again
and tries to start workers of its own:

```text
RuntimeError: An attempt has been made to start a new process before the
current process has finished its bootstrapping phase.
```

The main process then fails with `ConnectionResetError` or `EOFError`.

## Example

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

vec_env = make_vec_env("CartPole-v1", n_envs=2, vec_env_cls=SubprocVecEnv)
```

## Use instead

```python
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

if __name__ == "__main__":
    vec_env = make_vec_env("CartPole-v1", n_envs=2, vec_env_cls=SubprocVecEnv)
```

## See also

- [SB3: vectorized envs](https://stable-baselines3.readthedocs.io/en/master/guide/vec_envs.html)
- [Python: multiprocessing](https://docs.python.org/3/library/multiprocessing.html)
"""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Vectorize
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Const
from sb3lint.rules.base import Report

_REIMPORTING = (None, "spawn", "forkserver")


def check(analysis: Analysis) -> Iterator[Report]:
    for event in analysis.events(Vectorize):
        method = event.start_method
        reimports = isinstance(method, Const) and method.value in _REIMPORTING
        *_, top_level = event.site.stack()
        if not (event.vec.is_a("SubprocVecEnv") and event.at_import and reimports):
            continue
        if top_level.document is analysis.document and not analysis.document.is_notebook:
            yield Report(
                top_level,
                event,
                "This starts SubprocVecEnv workers whenever the file is imported, and each worker"
                ' imports it. Put it under `if __name__ == "__main__":`',
            )
