"""SB407 for an argument that is of the wrong kind, whatever the others are."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import libcst as cst

from sb3lint.analysis.domain.configuration import SettingSite
from sb3lint.analysis.events import Setup
from sb3lint.analysis.values import (
    Arguments,
    Array,
    Const,
    Entries,
    Entry,
    Env,
    Items,
    Mutable,
    Value,
    is_none,
    number,
    string,
)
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
from sb3lint.knowledge.schema import Version
from sb3lint.rules.config import settings
from sb3lint.rules.wording import listed

SCHEDULES = ("learning_rate", "clip_range")
_INTEGER = r"[1-9]\d*|0"
NUMBER = r"([1-9]\d*|0|\d*\.\d+)(e-?\d+)?"

Replacement = Callable[[Editor, cst.CSTNode], str]


class Problem(NamedTuple):
    entry: Entry
    message: str
    replacement: Replacement | None = None
    since: Version = ()


def of_kinds(key: str, given: Arguments) -> Iterator[Problem]:
    """What the tables of parameters say of a symbol's arguments."""
    for name, entry in given.keywords.items():
        amount, text = number(entry.value), string(entry.value)
        is_whole = name in INTEGERS.get(key, ())
        if is_whole and isinstance(amount, float):
            yield Problem(entry, f"`{name}` must be an int, not a float", _as_integer(amount))
        elif text is not None and (is_whole or name in NUMBERS.get(key, ())):
            plain = unquoted if re.fullmatch(_INTEGER if is_whole else NUMBER, text) else None
            wanted = "an int" if is_whole else "a number"
            yield Problem(entry, f"`{name}` must be {wanted}, not a string", plain)
        elif kind := _wrong_kind(key, name, entry.value):
            wanted = "an int" if is_whole else "a number"
            yield Problem(entry, f"`{name}` must be {wanted}, not {kind}")
        elif name == COUNTS.get(key) and _is_no_count(entry.value):
            yield Problem(entry, f"`{name}` must be a positive int")
        elif name == "device" and key in ("", *NUMERIC) and _is_no_device(entry.value):
            yield Problem(entry, 'torch knows no such `device`. Use "cuda", "cpu" or "auto"')
        elif name == "base_noise" and isinstance(entry.value, Const):
            yield Problem(entry, "`base_noise` must be an ActionNoise")
        elif words := WORDS.get((key, name)):
            items = entry.value.items if isinstance(entry.value, Items) else (entry.value,)
            if any(string(each) not in (None, "", *words) for each in items):
                choices = listed([f'"{word}"' for word in words])
                yield Problem(entry, f"`{name}` takes only {choices}")


def _wrong_kind(key: str, name: str, value: Value) -> str | None:
    """Of an option's value, only the type may be known."""
    is_whole = name in INTEGERS.get(key, ())
    is_number = name in NUMBERS.get(key, ()) or (key in NUMERIC and name in SCHEDULES)
    if not isinstance(value.origin, SettingSite):
        return None
    if value.python_type == "builtins.str" and (is_whole or is_number):
        return "a string"
    return "a float" if value.python_type == "builtins.float" and is_whole else None


def _as_integer(amount: float) -> Replacement | None:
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


def of_layers(setup: Setup) -> Iterator[Problem]:
    entry = settings.policy_keywords(setup).keywords.get("net_arch")
    if entry is None or string(setup.arguments.get("policy")) is None:
        return
    heads = entry.value.entries.values() if isinstance(entry.value, Entries) else [entry]
    for head in heads:
        sizes = head.value.items if isinstance(head.value, Items) else ()
        wrong = (s for s in sizes if isinstance(s, Const) and isinstance(s.value, float | str))
        for size in wrong:
            fix = _as_integer(size.value) if isinstance(size.value, float) else None
            yield Problem(Entry(size, head.site), "A size in `net_arch` must be an int", fix)


def of_masker(given: Arguments) -> Iterator[Problem]:
    entry, env = given.keywords.get("action_mask_fn"), given.get("env")
    if entry is None:
        return
    name = string(entry.value) or ""
    held = env.slots.get(name) or env.cls.find(name) if isinstance(env, Env) and env.cls else None
    if isinstance(entry.value, Array | Items):
        yield Problem(entry, "ActionMasker needs a function that gives the mask, not the mask")
    elif isinstance(held, Const | Mutable | Array):
        yield Problem(entry, f"ActionMasker needs the name of a method, and `{name}` is none")


def _constant(text: str, editor: Editor, node: cst.CSTNode) -> str:
    expect(node, cst.Float)
    return text


def unquoted(editor: Editor, node: cst.CSTNode) -> str:
    text = expect(node, cst.SimpleString).raw_value
    require(re.fullmatch(r"(dict\(|\w+=|True|False|[\d.e\-\[\], )])+", text))
    return text
