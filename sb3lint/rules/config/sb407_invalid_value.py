"""An argument has a value that SB3 rejects or misreads.

## What it finds

Values known to be wrong, among them:

- `batch_size=1` for PPO, unless `normalize_advantage=False`;
- a float, such as `1e6`, for `buffer_size`, `n_steps`, `n_envs` or a layer's size;
- a string where a number is needed, in a constructor, `learn`, a callback or a wrapper;
- the same from an option or a settings file: argparse without `type=`, `type=int` with
  `default=1e3`, Optuna's `suggest_float`, or `3e-4`, which PyYAML reads as a string;
- a `device`, `start_method`, `channels_order` or log format that does not exist;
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
`nn.ReLU()`. Safe where the value is written in the argument itself, or in a dict that nothing else
reads. Unsafe if it comes through a variable, which may have other uses, or if a subclass or a later
set-up may convert it. There is no fix where a choice has to be made.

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

from sb3lint.analysis.domain.configuration import SettingSite
from sb3lint.analysis.events import Call, Event, Learn, Load, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Arguments,
    Const,
    Entries,
    Entry,
    External,
    Instance,
    Items,
    Space,
    Unknown,
    Value,
    env_count,
    integer,
    is_none,
    number,
    string,
)
from sb3lint.findings import Fix
from sb3lint.fixes import keywords as written
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge.algorithms import NUMERIC
from sb3lint.knowledge.arguments import (
    COUNTS,
    DEVICE_TYPES,
    INTEGERS,
    NUMBERS,
    PLUGGED_IN_DEVICE_TYPES,
    WORDS,
)
from sb3lint.knowledge.history import CHECKED_SINCE
from sb3lint.knowledge.schema import Version
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.wording import algorithm, listed

_TORCH_FUNCTION = re.compile(r"torch(\.nn\.functional)?\.[a-z_]+")
_TORCH_CLASS = re.compile(r"torch\.nn\.[A-Z]\w*")

_SCHEDULES = ("learning_rate", "clip_range")
_INTEGER = r"[1-9]\d*|0"
_NUMBER = r"([1-9]\d*|0|\d*\.\d+)(e-?\d+)?"

_Taker = Setup | Call | Load | Learn
_Replacement = Callable[[Editor, cst.CSTNode], str]


class _Problem(NamedTuple):
    entry: Entry
    message: str
    replacement: _Replacement | None = None
    since: Version = ()


def check(analysis: Analysis) -> Iterator[Report]:
    events: list[_Taker] = [*analysis.events(Setup), *analysis.events(Call)]
    events += [*analysis.events(Load), *analysis.events(Learn)]
    for event in events:
        variants = [event] if isinstance(event, Load) else settings.with_each_value(event)
        for entry, message, replacement, since in (p for v in variants for p in _problems(v)):
            if analysis.versions.sb3.version < since:
                continue
            origin = entry.value.origin
            is_source = isinstance(entry.value, Const | Items) or isinstance(origin, SettingSite)
            at = origin if origin and is_source else entry.site
            fix = partial(_fix, at.node, entry, event, replacement) if replacement else None
            yield Report(at, event, message, "TypeError", fix=fix, rests_on=[entry.value])


def _problems(event: _Taker) -> Iterator[_Problem]:
    if isinstance(event, Learn | Load):
        if event.model.symbol and event.model.symbol.key in NUMERIC:
            given = event.arguments if isinstance(event, Learn) else event.model.arguments
            yield from _of_kinds("learn" if isinstance(event, Learn) else "", given or Arguments())
    elif isinstance(event, Call):
        if event.symbol.role != "algorithm":
            yield from _of_kinds(event.symbol.key, event.arguments)
        mode = event.arguments.keywords.get("training")
        if mode and event.symbol.name == "VecNormalize" and isinstance(mode.value, Entries):
            yield _Problem(
                mode, "This dict sets `training`, not the options in it. Pass it with `**`"
            )
    elif event.model.symbol and event.model.symbol.key in NUMERIC:
        yield from _of_kinds(event.model.symbol.key, event.arguments)
        for name, entry in event.arguments.keywords.items():
            yield from _of_type(name, entry)
        yield from _of_activation(event)
        yield from _of_layers(event)
        yield from _of_combinations(event)


def _of_kinds(key: str, given: Arguments) -> Iterator[_Problem]:
    """What the tables of parameters say of a symbol's arguments."""
    for name, entry in given.keywords.items():
        amount, text = number(entry.value), string(entry.value)
        is_whole = name in INTEGERS.get(key, ())
        if is_whole and isinstance(amount, float):
            yield _Problem(entry, f"`{name}` must be an int, not a float", _as_integer(amount))
        elif text is not None and (is_whole or name in NUMBERS.get(key, ())):
            plain = _unquoted if re.fullmatch(_INTEGER if is_whole else _NUMBER, text) else None
            wanted = "an int" if is_whole else "a number"
            yield _Problem(entry, f"`{name}` must be {wanted}, not a string", plain)
        elif kind := _wrong_kind(key, name, entry.value):
            wanted = "an int" if is_whole else "a number"
            yield _Problem(entry, f"`{name}` must be {wanted}, not {kind}")
        elif name == COUNTS.get(key) and _is_no_count(entry.value):
            yield _Problem(entry, f"`{name}` must be a positive int")
        elif name == "device" and key in ("", *NUMERIC) and _is_no_device(entry.value):
            yield _Problem(entry, 'torch knows no such `device`. Use "cuda", "cpu" or "auto"')
        elif name == "base_noise" and isinstance(entry.value, Const):
            yield _Problem(entry, "`base_noise` must be an ActionNoise")
        elif words := WORDS.get((key, name)):
            items = entry.value.items if isinstance(entry.value, Items) else (entry.value,)
            if any(string(each) not in (None, "", *words) for each in items):
                choices = listed([f'"{word}"' for word in words])
                yield _Problem(entry, f"`{name}` takes only {choices}")


def _wrong_kind(key: str, name: str, value: Value) -> str | None:
    """Of an option's value, only the type may be known."""
    is_whole = name in INTEGERS.get(key, ())
    is_number = name in NUMBERS.get(key, ()) or (key in NUMERIC and name in _SCHEDULES)
    if not isinstance(value.origin, SettingSite):
        return None
    if value.python_type == "builtins.str" and (is_whole or is_number):
        return "a string"
    return "a float" if value.python_type == "builtins.float" and is_whole else None


def _as_integer(amount: float) -> _Replacement | None:
    return partial(_constant, f"{int(amount):_}") if amount.is_integer() else None


def _is_no_count(value: Value) -> bool:
    if (text := string(value)) is not None:
        return not text.isdigit()
    amount = number(value)
    return is_none(value) or (amount is not None and amount <= 0)


def _is_no_device(value: Value) -> bool:
    text = string(value)
    if text is None:
        return is_none(value)
    kind = re.sub(r":\d+$", "", text)
    return text != "auto" and kind not in (*DEVICE_TYPES, *PLUGGED_IN_DEVICE_TYPES)


def _of_type(name: str, entry: Entry) -> Iterator[_Problem]:
    value = entry.value
    amount, text = number(value), string(value)
    if name == "policy_kwargs" and text is not None:
        yield _Problem(entry, "`policy_kwargs` must be a dict, not a string", _unquoted)
    elif name == "policy_kwargs" and isinstance(value, Items):
        yield _Problem(entry, f"`policy_kwargs` must be a dict, not a {value.form}")
    elif name in _SCHEDULES and text is not None:
        plain = _unquoted if re.fullmatch(_NUMBER, text) else None
        yield _Problem(entry, f"`{name}` must be a number or a function, not a string", plain)
    elif name == "train_freq" and isinstance(value, Items) and value.form == "list":
        yield _Problem(entry, "`train_freq` must be an int or a tuple, not a list", _tuple)
    elif name == "train_freq" and _unit(value) not in (None, "step", "episode"):
        yield _Problem(entry, 'The unit of `train_freq` must be "step" or "episode"')
    elif name in ("train_freq", "clip_range_vf") and amount is not None and amount <= 0:
        yield _Problem(entry, f"`{name}` must be positive")
    elif (
        name == "train_freq" and isinstance(value, Items) and string(next(iter(value.items), None))
    ):
        yield _Problem(entry, "The count in `train_freq` must be an int, not a string")
    elif name == "action_noise" and _is_scalar_noise(value):
        message = "The noise needs arrays with a value for each action, not numbers"
        yield _Problem(entry, message, since=CHECKED_SINCE[name])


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


def _of_layers(setup: Setup) -> Iterator[_Problem]:
    entry = settings.policy_keywords(setup).keywords.get("net_arch")
    if entry is None or string(setup.arguments.get("policy")) is None:
        return
    heads = entry.value.entries.values() if isinstance(entry.value, Entries) else [entry]
    for head in heads:
        sizes = head.value.items if isinstance(head.value, Items) else ()
        wrong = (s for s in sizes if isinstance(s, Const) and isinstance(s.value, float | str))
        for size in wrong:
            fix = _as_integer(size.value) if isinstance(size.value, float) else None
            yield _Problem(Entry(size, head.site), "A size in `net_arch` must be an int", fix)


def _of_memory(policy: Arguments) -> Iterator[_Problem]:
    if not policy.truth("shared_lstm", False):
        return
    entry = policy.keywords["shared_lstm"]
    if policy.truth("enable_critic_lstm", True):
        yield _Problem(entry, "`shared_lstm` needs `enable_critic_lstm=False`")
    elif policy.truth("share_features_extractor", True) is False:
        yield _Problem(entry, "`shared_lstm` needs `share_features_extractor=True`")


def _of_combinations(setup: Setup) -> Iterator[_Problem]:
    given, model, space = setup.arguments, setup.model, setup.action_space
    count = env_count(setup.env)
    keywords = given.keywords
    if model.is_a("PPO", "MaskablePPO", "RecurrentPPO", "TRPO") and given.truth(
        "normalize_advantage", True
    ):
        sizes = {"batch_size": not model.is_a("TRPO"), "n_steps": count == 1}
        for name, is_the_sample in sizes.items():
            if is_the_sample and integer(given.get(name)) == 1:
                problem = f"{algorithm(model)} cannot normalize advantages over one sample"
                yield _Problem(keywords[name], f"{problem}. Raise `{name}`")
    if model.is_a("RecurrentPPO") and string(given.get("policy")):
        yield from _of_memory(settings.policy_keywords(setup))
    if model.is_a("PPO", "A2C"):
        explores, policy = given.truth("use_sde", False), settings.policy_keywords(setup)
        if explores and isinstance(space, Space) and space.facts.kind != "Box":
            yield _Problem(keywords["use_sde"], "`use_sde` needs a Box action space")
        if explores is False and policy.truth("squash_output", False):
            yield _Problem(
                policy.keywords["squash_output"],
                "`squash_output` needs `use_sde=True`",
                since=CHECKED_SINCE["squash_output"],
            )
    if _unit(given.get("train_freq")) == "episode" and (count or 1) > 1:
        yield _Problem(keywords["train_freq"], "`train_freq` can count episodes only with one env")
    buffer = settings.keywords_in(given, "replay_buffer_kwargs")
    timeouts = buffer.truth("handle_timeout_termination", True) and given.lacks(
        "replay_buffer_class"
    )
    if timeouts and given.truth("optimize_memory_usage", False):
        needed = "`handle_timeout_termination=False` in `replay_buffer_kwargs`"
        yield _Problem(
            keywords["optimize_memory_usage"],
            f"`optimize_memory_usage` needs {needed}",
            since=CHECKED_SINCE["optimize_memory_usage"],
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
