"""Old `gym` and Gymnasium are mixed.

## What it finds

Spaces or base classes from `gym` where Gymnasium's are needed: a `gym` space in a Gymnasium env, or
a `gym` env given to `Monitor`, `check_env` or a Gymnasium wrapper. On SB3 1.x, which knows only
`gym`, it reports the reverse. An env written wholly for `gym` and given straight to an SB3 2.x
algorithm is converted by Shimmy, and is left alone.

## What happens

The two libraries' classes have the same names but are unrelated, so the error seems to contradict
itself:

```text
AssertionError: The algorithm only supports (<class 'gymnasium.spaces.discrete.Discrete'>,) as
action spaces but Discrete(2) was provided
```

## Example

```python
import gymnasium
from gym import spaces
from stable_baselines3 import DQN


class Switch(gymnasium.Env):
    observation_space = spaces.Discrete(2)
    action_space = spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return int(action), float(action), True, False, {}


model = DQN("MlpPolicy", Switch())
```

## Use instead

```python
import gymnasium
from gymnasium import spaces
from stable_baselines3 import DQN


class Switch(gymnasium.Env):
    observation_space = spaces.Discrete(2)
    action_space = spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return 0, {}

    def step(self, action):
        return int(action), float(action), True, False, {}


model = DQN("MlpPolicy", Switch())
```

## Fix

Takes the names from the other library. Always unsafe: everything else that uses that import changes
with it. For a whole project, use `sb3lint --migrate`.

## See also

- [Gymnasium: migration guide](https://gymnasium.farama.org/introduction/migration_guide/)
- [SB3: custom envs](https://stable-baselines3.readthedocs.io/en/master/guide/custom_env.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Event, Given, Setup
from sb3lint.analysis.libraries import protocols
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Space, VecEnv, options
from sb3lint.findings import Fix
from sb3lint.fixes import importing
from sb3lint.fixes.editor import Editor, expect
from sb3lint.rules.base import Report
from sb3lint.rules.wording import algorithm, dotted_version, place


def check(analysis: Analysis) -> Iterator[Report]:
    version = analysis.versions.sb3.version
    needed, wrong = ("gymnasium", "gym") if version >= (2,) else ("gym", "gymnasium")
    found: list[tuple[Event, Space | Env, str]] = []
    for setup in analysis.events(Setup):
        singles = setup.env.envs if isinstance(setup.env, VecEnv) else [setup.env]
        # SB3 2 converts an env that is written wholly for gym.
        converted = any(
            isinstance(e, Env) and "gym" in (e.package, e.core.package) for e in singles
        ) and version >= (2,)
        spaces = (*options(setup.observation_space), *options(setup.action_space))
        if setup.model.facts and not converted:
            found += [
                (setup, s, algorithm(setup.model))
                for s in spaces
                if isinstance(s, Space) and s.package == wrong
            ]
    for given in analysis.events(Given) if version >= (2,) else ():
        env, symbol = given.value, given.symbol
        checks_class = symbol.role == "wrapper" and analysis.versions.gymnasium.version >= (1,)
        is_strict = checks_class or symbol.name == "check_env"
        is_strict &= protocols.is_gymnasium(analysis.versions, symbol.package)
        is_old = isinstance(env, Env) and env.package == wrong and not env.presumed
        if is_strict and is_old and isinstance(env, Env) and "Compatib" not in symbol.name:
            found.append((given, env, symbol.name))
    for event, value, taker in found:
        given_env = event.env if isinstance(event, Setup) else value
        sources = [value, *(given_env.layers if isinstance(given_env, Env) else ())]
        at = next((s.named_at for s in sources if s.named_at and s.package == wrong), event.site)
        what = "spaces" if isinstance(value, Space) else "envs"
        yield Report(
            at,
            event,
            f"With SB3 {dotted_version(version)}, {taker} ({place(analysis, event.site)}) needs"
            f" {what} from `{needed}`, and gets one from `{wrong}`. Import `{needed}` instead"
            + ", or move to SB3 2"
            * (version < (2,)),
            raises="AssertionError",
            rests_on=[given_env],
            fix=partial(_fix, at.node, needed),
        )


def _fix(node: cst.CSTNode, package: str, editor: Editor) -> Fix:
    alias = expect(node, cst.ImportAlias)
    statement = editor.parent(alias)
    old = syntax.dotted(statement.module if isinstance(statement, cst.ImportFrom) else alias.name)
    new = ".".join([package, *(old or "").split(".")[1:]])
    if isinstance(statement, cst.ImportFrom) and statement.module is not None:
        editor.replace(statement.module, new)
    else:
        importing.retarget_module(editor, alias, new)
    return editor.fix(f"Import from `{package}`", safe=False)
