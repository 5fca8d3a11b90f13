"""An argument has a value that SB3 rejects or misreads.

## What it finds

Values known to be wrong, among them:

- `batch_size=1` for PPO, unless `normalize_advantage=False`;
- a float, such as `1e6`, for `buffer_size` or `n_steps`;
- an `activation_fn` that is an instance, a string or a function such as `F.relu`, not a class;
- a string for `policy_kwargs` or `learning_rate`, or a list for `train_freq`;
- a dict of options given to `VecNormalize` by position, where it sets `training`.

## What happens

Most fail at construction:

```text
TypeError: 'float' object cannot be interpreted as an integer
AssertionError: `batch_size` must be greater than 1.
```

The dict given to `VecNormalize` raises nothing, and its options are ignored.

## Example

```python
from stable_baselines3 import DQN

model = DQN("MlpPolicy", "CartPole-v1", buffer_size=1e5)
```

## Use instead

```python
from stable_baselines3 import DQN

model = DQN("MlpPolicy", "CartPole-v1", buffer_size=100_000)
```

## Fix

Writes the value that was plainly meant, such as the integer for a whole float or `nn.ReLU` for
`nn.ReLU()`. Safe in those cases; there is no fix where a choice has to be made.

## See also

- [SB3: PPO](https://stable-baselines3.readthedocs.io/en/master/modules/ppo.html)
- [SB3: policies](https://stable-baselines3.readthedocs.io/en/master/guide/custom_policy.html)
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import libcst as cst

from sb3lint.analysis.events import Call, Event, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Const,
    Entries,
    Entry,
    Env,
    External,
    Items,
    Space,
    Unknown,
    VecEnv,
    boolean,
    integer,
    is_absent,
    number,
    string,
)
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge.algorithms import NUMERIC
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.wording import algorithm


class _Problem(NamedTuple):
    entry: Entry
    message: str
    replacement: Callable[[Editor, cst.CSTNode], str] | None = None


def check(analysis: Analysis) -> Iterator[Report]:
    found: list[tuple[Event, _Problem]] = []
    for setup in analysis.events(Setup):
        if setup.model.symbol and setup.model.symbol.key in NUMERIC:
            problems = (*_of_types(setup), *_of_policy(setup), *_of_combinations(setup))
            found += [(setup, problem) for problem in problems]
    for call in analysis.events(Call):
        mode = (
            call.arguments.keywords.get("training") if call.symbol.name == "VecNormalize" else None
        )
        if mode and isinstance(mode.value, Entries):
            found.append(
                (
                    call,
                    _Problem(
                        mode, "This dict sets `training`, not the options in it. Pass it with `**`"
                    ),
                )
            )
    for event, (entry, message, replacement) in found:
        origin = entry.value.origin if isinstance(entry.value, Const | Items) else None
        at = origin or entry.site
        fix = partial(_fix, at.node, replacement) if replacement else None
        yield Report(at, event, message, raises="TypeError", fix=fix)


def _of_types(setup: Setup) -> Iterator[_Problem]:
    assert setup.model.symbol is not None
    for name, entry in setup.arguments.keywords.items():
        value = entry.value
        amount, text = number(value), string(value)
        if name in NUMERIC[setup.model.symbol.key] and isinstance(amount, float):
            whole = partial(_constant, f"{int(amount):_}") if amount.is_integer() else None
            yield _Problem(entry, f"`{name}` must be an int, and {amount:g} is a float", whole)
        elif name == "policy_kwargs" and text is not None:
            yield _Problem(entry, "`policy_kwargs` must be a dict, not a string", _unquoted)
        elif name in ("learning_rate", "clip_range") and text is not None:
            plain = _unquoted if re.fullmatch(r"\d*\.?\d+(e-?\d+)?", text) else None
            yield _Problem(entry, f"`{name}` must be a number or a function, not a string", plain)
        elif name == "train_freq" and isinstance(value, Items) and value.form == "list":
            yield _Problem(entry, "`train_freq` must be an int or a tuple, not a list", _tuple)
        elif name in ("train_freq", "clip_range_vf") and amount is not None and amount <= 0:
            yield _Problem(entry, f"`{name}` must be positive")
        elif (
            name == "ent_coef"
            and text is not None
            and setup.model.facts
            and setup.model.facts.on_policy
        ):
            yield _Problem(entry, f"{algorithm(setup.model)} needs a number as `ent_coef`")


def _of_policy(setup: Setup) -> Iterator[_Problem]:
    entry = settings.policy_keywords(setup).keywords.get("activation_fn")
    value = entry.value if entry else None
    message = "`activation_fn` must be a class such as `nn.ReLU`, not "
    if entry and string(value) is not None:
        yield _Problem(entry, message + "a string")
    elif (
        entry
        and isinstance(value, External)
        and re.fullmatch(r"torch(\.nn\.functional)?\.[a-z_]+", value.name)
    ):
        yield _Problem(entry, message + "a function")
    elif (
        entry
        and isinstance(value, Unknown)
        and value.maker
        and re.fullmatch(r"torch\.nn\.[A-Z]\w*", value.maker)
    ):
        yield _Problem(entry, message + "an instance", _uncalled)


def _of_combinations(setup: Setup) -> Iterator[_Problem]:
    given, model = setup.arguments, setup.model
    count = (
        setup.env.size
        if isinstance(setup.env, VecEnv)
        else 1
        if isinstance(setup.env, Env)
        else None
    )
    normalizes = given.lacks("normalize_advantage") or boolean(given.get("normalize_advantage"))
    if model.is_a("PPO", "MaskablePPO", "RecurrentPPO") and normalizes:
        for name in ("batch_size", "n_steps") if count == 1 else ("batch_size",):
            if integer(given.get(name)) == 1:
                yield _Problem(
                    given.keywords[name],
                    f"{algorithm(model)} cannot normalize advantages over one sample. Raise"
                    f" `{name}`",
                )
    space = setup.action_space
    if (
        boolean(given.get("use_sde"))
        and isinstance(space, Space)
        and space.facts.kind != "Box"
        and model.is_a("PPO", "A2C")
    ):
        yield _Problem(given.keywords["use_sde"], "`use_sde` needs a Box action space")
    period = given.get("train_freq")
    if (
        isinstance(period, Items)
        and period.form == "tuple"
        and period.items[1:]
        and string(period.items[1]) == "episode"
        and (count or 1) > 1
    ):
        yield _Problem(
            given.keywords["train_freq"], "`train_freq` can count episodes only with one env"
        )
    timeouts = settings.keywords_in(given, "replay_buffer_kwargs").lacks(
        "handle_timeout_termination"
    )
    if (
        boolean(given.get("optimize_memory_usage"))
        and timeouts
        and is_absent(given.get("replay_buffer_class"))
    ):
        yield _Problem(
            given.keywords["optimize_memory_usage"],
            "`optimize_memory_usage` needs `handle_timeout_termination=False` in"
            " `replay_buffer_kwargs`",
        )


def _constant(text: str, editor: Editor, node: cst.CSTNode) -> str:
    expect(node, cst.Float)
    return text


def _unquoted(editor: Editor, node: cst.CSTNode) -> str:
    text = expect(node, cst.SimpleString).raw_value
    require(re.fullmatch(r"(dict\(|\w+=|True|False|[\d.e\-\[\], )])+", text))
    return text


def _tuple(editor: Editor, node: cst.CSTNode) -> str:
    require(len(expect(node, cst.List).elements) == 2)
    return f"({editor.text(node)[1:-1]})"


def _uncalled(editor: Editor, node: cst.CSTNode) -> str:
    call = expect(node, cst.Call)
    require(not call.args)
    return editor.text(call.func)


def _fix(
    node: cst.CSTNode, replacement: Callable[[Editor, cst.CSTNode], str], editor: Editor
) -> Fix:
    node = node.value if isinstance(node, cst.Arg | cst.DictElement) else node
    editor.replace(node, replacement(editor, node))
    # A literal that is stored in a variable may have other uses.
    is_direct = isinstance(editor.parent(node), cst.Arg | cst.DictElement) or isinstance(
        node, cst.Float
    )
    return editor.fix("Write the value that is meant", safe=is_direct)
