"""An argument has a value that SB3 rejects or misreads.

## What it finds

Values known to be wrong, among them:

- `batch_size=1` for PPO, unless `normalize_advantage=False`;
- a float, such as `1e6`, for `buffer_size` or `n_steps`;
- an `activation_fn` that is an instance, a string or a function such as `F.relu`, not a class;
- a string for `policy_kwargs` or `learning_rate`, or a list for `train_freq`;
- `use_sde` without Box actions, or `squash_output` without `use_sde`, for PPO and A2C;
- `train_freq` in episodes with several envs;
- `optimize_memory_usage` without `handle_timeout_termination=False`;
- numbers in place of arrays for `NormalActionNoise`;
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
`nn.ReLU()`. Safe where the value is written in the argument itself; unsafe if it comes through a
variable, which may have other uses. There is no fix where a choice has to be made.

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
    External,
    Instance,
    Items,
    Model,
    Space,
    Unknown,
    Value,
    env_count,
    integer,
    number,
    string,
)
from sb3lint.findings import Fix
from sb3lint.fixes import keywords as written
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge.algorithms import NUMERIC
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.wording import algorithm

_TORCH_FUNCTION = re.compile(r"torch(\.nn\.functional)?\.[a-z_]+")
_TORCH_CLASS = re.compile(r"torch\.nn\.[A-Z]\w*")

_Replacement = Callable[[Editor, cst.CSTNode], str]


class _Problem(NamedTuple):
    entry: Entry
    message: str
    replacement: _Replacement | None = None


def check(analysis: Analysis) -> Iterator[Report]:
    events: list[Setup | Call] = [*analysis.events(Setup), *analysis.events(Call)]
    for event in events:
        for entry, message, replacement in _problems(event):
            origin = entry.value.origin if isinstance(entry.value, Const | Items) else None
            at = origin or entry.site
            fix = partial(_fix, at.node, entry, event, replacement) if replacement else None
            yield Report(at, event, message, "TypeError", fix=fix, rests_on=[entry.value])


def _problems(event: Setup | Call) -> Iterator[_Problem]:
    if isinstance(event, Call):
        mode = event.arguments.keywords.get("training")
        if mode and event.symbol.name == "VecNormalize" and isinstance(mode.value, Entries):
            yield _Problem(
                mode, "This dict sets `training`, not the options in it. Pass it with `**`"
            )
    elif event.model.symbol and event.model.symbol.key in NUMERIC:
        for name, entry in event.arguments.keywords.items():
            yield from _of_type(event.model, name, entry)
        yield from _of_activation(event)
        yield from _of_combinations(event)


def _of_type(model: Model, name: str, entry: Entry) -> Iterator[_Problem]:
    assert model.symbol is not None and model.facts is not None
    value = entry.value
    amount, text = number(value), string(value)
    if name in NUMERIC[model.symbol.key] and isinstance(amount, float):
        whole = partial(_constant, f"{int(amount):_}") if amount.is_integer() else None
        yield _Problem(entry, f"`{name}` must be an int, not a float", whole)
    elif name == "policy_kwargs" and text is not None:
        yield _Problem(entry, "`policy_kwargs` must be a dict, not a string", _unquoted)
    elif name == "policy_kwargs" and isinstance(value, Items):
        yield _Problem(entry, f"`policy_kwargs` must be a dict, not a {value.form}")
    elif name in ("learning_rate", "clip_range") and text is not None:
        plain = _unquoted if re.fullmatch(r"\d*\.?\d+(e-?\d+)?", text) else None
        yield _Problem(entry, f"`{name}` must be a number or a function, not a string", plain)
    elif name == "train_freq" and isinstance(value, Items) and value.form == "list":
        yield _Problem(entry, "`train_freq` must be an int or a tuple, not a list", _tuple)
    elif name == "train_freq" and _unit(value) not in (None, "step", "episode"):
        yield _Problem(entry, 'The unit of `train_freq` must be "step" or "episode"')
    elif name in ("train_freq", "clip_range_vf") and amount is not None and amount <= 0:
        yield _Problem(entry, f"`{name}` must be positive")
    elif name == "ent_coef" and text is not None and model.facts.on_policy:
        yield _Problem(entry, f"{algorithm(model)} needs a number as `ent_coef`")
    elif name == "action_noise" and _is_scalar_noise(value):
        yield _Problem(entry, "The noise needs arrays with a value for each action, not numbers")


def _unit(period: Value | None) -> str | None:
    return string(period.items[1]) if isinstance(period, Items) and period.items[1:] else None


def _is_scalar_noise(value: Value) -> bool:
    given = (
        value.arguments if isinstance(value, Instance) and value.is_a("NormalActionNoise") else None
    )
    return given is not None and None not in (number(given.get("mean")), number(given.get("sigma")))


def _of_activation(setup: Setup) -> Iterator[_Problem]:
    entry = settings.policy_keywords(setup).keywords.get("activation_fn")
    if entry is None:
        return
    value, message = entry.value, "`activation_fn` must be a class such as `nn.ReLU`, not "
    if string(value) is not None:
        yield _Problem(entry, message + "a string")
    elif isinstance(value, External) and _TORCH_FUNCTION.fullmatch(value.name):
        yield _Problem(entry, message + "a function")
    elif isinstance(value, Unknown) and _TORCH_CLASS.fullmatch(value.maker or ""):
        yield _Problem(entry, message + "an instance", _uncalled)


def _of_combinations(setup: Setup) -> Iterator[_Problem]:
    given, model, space = setup.arguments, setup.model, setup.action_space
    count = env_count(setup.env)
    keywords = given.keywords
    if model.is_a("PPO", "MaskablePPO", "RecurrentPPO") and given.truth(
        "normalize_advantage", True
    ):
        for name in ("batch_size", "n_steps") if count == 1 else ("batch_size",):
            if integer(given.get(name)) == 1:
                problem = f"{algorithm(model)} cannot normalize advantages over one sample"
                yield _Problem(keywords[name], f"{problem}. Raise `{name}`")
    if model.is_a("PPO", "A2C"):
        explores, policy = given.truth("use_sde", False), settings.policy_keywords(setup)
        if explores and isinstance(space, Space) and space.facts.kind != "Box":
            yield _Problem(keywords["use_sde"], "`use_sde` needs a Box action space")
        if explores is False and policy.truth("squash_output", False):
            yield _Problem(policy.keywords["squash_output"], "`squash_output` needs `use_sde=True`")
    if _unit(given.get("train_freq")) == "episode" and (count or 1) > 1:
        yield _Problem(keywords["train_freq"], "`train_freq` can count episodes only with one env")
    buffer = settings.keywords_in(given, "replay_buffer_kwargs")
    timeouts = buffer.truth("handle_timeout_termination", True) and given.lacks(
        "replay_buffer_class"
    )
    if timeouts and given.truth("optimize_memory_usage", False):
        needed = "`handle_timeout_termination=False` in `replay_buffer_kwargs`"
        yield _Problem(keywords["optimize_memory_usage"], f"`optimize_memory_usage` needs {needed}")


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
    node: cst.CSTNode, entry: Entry, event: Event, replacement: _Replacement, editor: Editor
) -> Fix:
    node = node.value if isinstance(node, cst.Arg | cst.DictElement) else node
    editor.replace(node, replacement(editor, node))
    # A literal that passes through a variable may have other uses.
    safe = editor.parent(node) is entry.site.node and written.serves_only(
        editor, node, event.site.node
    )
    # Code of the project may convert the value before SB3 sets the model up.
    safe &= isinstance(event, Setup) and event.model.cls is None
    safe &= isinstance(event, Setup) and event.arguments.truth("_init_setup_model", True) is True
    return editor.fix("Write the value that is meant", safe=safe)
