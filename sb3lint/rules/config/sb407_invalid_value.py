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
- a buffer class that does not fit the observations, or `set_env` with another number of envs;
- a mask, not a function, for `ActionMasker`;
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
from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis.domain.configuration import SettingSite
from sb3lint.analysis.events import Access, Call, Event, Learn, Load, MethodCall, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import (
    Arguments,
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
from sb3lint.knowledge.history import CHECKED_SINCE
from sb3lint.rules.base import Report
from sb3lint.rules.config import settings
from sb3lint.rules.config.argument_kinds import (
    NUMBER,
    SCHEDULES,
    Problem,
    Replacement,
    of_kinds,
    of_layers,
    of_masker,
    unquoted,
)
from sb3lint.rules.model import budgets
from sb3lint.rules.wording import algorithm

_TORCH_FUNCTION = re.compile(r"torch(\.nn\.functional)?\.[a-z_]+")
_TORCH_CLASS = re.compile(r"torch\.nn\.[A-Z]\w*")

_BUFFERS = ("DictReplayBuffer", "DictRolloutBuffer", "ReplayBuffer", "RolloutBuffer")

_Taker = Setup | Call | Load | Learn


def check(analysis: Analysis) -> Iterator[Report]:
    counts_envs = analysis.versions.sb3.version >= CHECKED_SINCE["set_env"]
    for call in analysis.events(MethodCall) if counts_envs else ():
        model = call.receiver
        if call.name == "set_env" and isinstance(model, Model) and budgets.settings(model):
            yield from _of_set_env(analysis, call)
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


def _problems(event: _Taker) -> Iterator[Problem]:
    if isinstance(event, Learn | Load):
        if event.model.symbol and event.model.symbol.key in NUMERIC:
            given = event.arguments if isinstance(event, Learn) else event.model.arguments
            yield from of_kinds("learn" if isinstance(event, Learn) else "", given or Arguments())
    elif isinstance(event, Call):
        if event.symbol.role != "algorithm":
            yield from of_kinds(event.symbol.key, event.arguments)
        if event.symbol.name == "ActionMasker":
            yield from of_masker(event.arguments)
        mode = event.arguments.keywords.get("training")
        if mode and event.symbol.name == "VecNormalize" and isinstance(mode.value, Entries):
            yield Problem(
                mode, "This dict sets `training`, not the options in it. Pass it with `**`"
            )
    elif event.model.symbol and event.model.symbol.key in NUMERIC:
        yield from of_kinds(event.model.symbol.key, event.arguments)
        for name, entry in event.arguments.keywords.items():
            yield from _of_type(name, entry)
        yield from _of_activation(event)
        yield from of_layers(event)
        yield from _of_buffer(event)
        yield from _of_combinations(event)


def _of_type(name: str, entry: Entry) -> Iterator[Problem]:
    value = entry.value
    amount, text = number(value), string(value)
    if name == "policy_kwargs" and text is not None:
        yield Problem(entry, "`policy_kwargs` must be a dict, not a string", unquoted)
    elif name == "policy_kwargs" and isinstance(value, Items):
        yield Problem(entry, f"`policy_kwargs` must be a dict, not a {value.form}")
    elif name in SCHEDULES and text is not None:
        plain = unquoted if re.fullmatch(NUMBER, text) else None
        yield Problem(entry, f"`{name}` must be a number or a function, not a string", plain)
    elif name == "train_freq" and isinstance(value, Items) and value.form == "list":
        yield Problem(entry, "`train_freq` must be an int or a tuple, not a list", _tuple)
    elif name == "train_freq" and _unit(value) not in (None, "step", "episode"):
        yield Problem(entry, 'The unit of `train_freq` must be "step" or "episode"')
    elif name in ("train_freq", "clip_range_vf") and amount is not None and amount <= 0:
        yield Problem(entry, f"`{name}` must be positive")
    elif (
        name == "train_freq" and isinstance(value, Items) and string(next(iter(value.items), None))
    ):
        yield Problem(entry, "The count in `train_freq` must be an int, not a string")
    elif name == "action_noise" and _is_scalar_noise(value):
        message = "The noise needs arrays with a value for each action, not numbers"
        yield Problem(entry, message, since=CHECKED_SINCE[name])


def _unit(period: Value | None) -> str | None:
    return string(period.items[1]) if isinstance(period, Items) and period.items[1:] else None


def _is_scalar_noise(value: Value) -> bool:
    given = (
        value.arguments if isinstance(value, Instance) and value.is_a("NormalActionNoise") else None
    )
    return given is not None and None not in (number(given.get("mean")), number(given.get("sigma")))


def _of_activation(setup: Setup) -> Iterator[Problem]:
    entry = settings.policy_keywords(setup).keywords.get("activation_fn")
    if entry is None:
        return
    value, message = entry.value, "`activation_fn` must be a class such as `nn.ReLU`, not "
    if string(value) is not None:
        yield Problem(entry, message + "a string")
    elif isinstance(value, External) and _TORCH_FUNCTION.fullmatch(value.name):
        yield Problem(entry, message + "a function")
    elif isinstance(value, Unknown) and _TORCH_CLASS.fullmatch(value.maker or ""):
        yield Problem(entry, message + "an instance", _uncalled)


def _of_buffer(setup: Setup) -> Iterator[Problem]:
    space = setup.observation_space
    kind = space.facts.kind if isinstance(space, Space) else ""
    for name in ("rollout_buffer_class", "replay_buffer_class"):
        cls = setup.arguments.get(name)
        buffer = cls.symbol.name if isinstance(cls, External) and cls.symbol else ""
        if buffer in _BUFFERS and kind and buffer.startswith("Dict") != (kind == "Dict"):
            problem = f"{buffer} cannot hold {kind} observations. Leave it out"
            yield Problem(setup.arguments.keywords[name], problem)


def _of_set_env(analysis: Analysis, call: MethodCall) -> Iterator[Report]:
    model, given = call.receiver, env_count(call.arguments.first())
    counts = {env_count(each.env) for each in analysis.events(Setup) if each.model is model}
    is_changed = any(a.written and a.name == "n_envs" for a in analysis.events(Access))
    if len(counts) == 1 and given and (own := counts.pop()) and own != given and not is_changed:
        yield Report(
            call.site,
            call,
            f"set_env() needs as many envs as the model has, {own}, and gets {given}. Save the"
            " model, and give the env to `load`",
            raises="AssertionError",
            rests_on=[call.arguments.first()],
        )


def _of_memory(policy: Arguments) -> Iterator[Problem]:
    if not policy.truth("shared_lstm", False):
        return
    entry = policy.keywords["shared_lstm"]
    if policy.truth("enable_critic_lstm", True):
        yield Problem(entry, "`shared_lstm` needs `enable_critic_lstm=False`")
    elif policy.truth("share_features_extractor", True) is False:
        yield Problem(entry, "`shared_lstm` needs `share_features_extractor=True`")


def _of_combinations(setup: Setup) -> Iterator[Problem]:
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
                yield Problem(keywords[name], f"{problem}. Raise `{name}`")
    if model.is_a("RecurrentPPO") and string(given.get("policy")):
        yield from _of_memory(settings.policy_keywords(setup))
    if model.is_a("PPO", "A2C"):
        explores, policy = given.truth("use_sde", False), settings.policy_keywords(setup)
        if explores and isinstance(space, Space) and space.facts.kind != "Box":
            yield Problem(keywords["use_sde"], "`use_sde` needs a Box action space")
        if explores is False and policy.truth("squash_output", False):
            yield Problem(
                policy.keywords["squash_output"],
                "`squash_output` needs `use_sde=True`",
                since=CHECKED_SINCE["squash_output"],
            )
    if _unit(given.get("train_freq")) == "episode" and (count or 1) > 1:
        yield Problem(keywords["train_freq"], "`train_freq` can count episodes only with one env")
    buffer = settings.keywords_in(given, "replay_buffer_kwargs")
    timeouts = buffer.truth("handle_timeout_termination", True) and given.lacks(
        "replay_buffer_class"
    )
    if timeouts and given.truth("optimize_memory_usage", False):
        needed = "`handle_timeout_termination=False` in `replay_buffer_kwargs`"
        yield Problem(
            keywords["optimize_memory_usage"],
            f"`optimize_memory_usage` needs {needed}",
            since=CHECKED_SINCE["optimize_memory_usage"],
        )


def _tuple(editor: Editor, node: cst.CSTNode) -> str:
    require(len(expect(node, cst.List).elements) == 2)
    return f"({editor.text(node)[1:-1]})"


def _uncalled(editor: Editor, node: cst.CSTNode) -> str:
    call = expect(node, cst.Call)
    require(not call.args)
    return editor.text(call.func)


def _fix(
    node: cst.CSTNode, entry: Entry, event: Event, replacement: Replacement, editor: Editor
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
    # A model keeps its arguments, and some work as they are until it learns.
    keyword = getattr(entry.site.node, "keyword", None)
    safe &= keyword is None or keyword.value not in editor.names(node).attributes
    return editor.fix("Write the value that is meant", safe=safe)
