"""What a crash has in common with others of its kind, once the program's own names are gone."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sb3lint.crashes.tracebacks import Crash, Frame
from sb3lint.knowledge import symbols

_LONGEST_MESSAGE = 240
# What differs between machines, runs and releases of Python.
_INCIDENTAL = re.compile(
    r" \((?:[A-Za-z]:)?[/\\].*| \(unknown location\)|\. Did you (?:mean|forget).*| at 0x[\da-fA-F]+"
    r"|(?<=too many values to unpack \(expected \d), got \d+| was raised from the environment.*"
)
_HOLE = re.compile(
    r"<class '[\w.]+'>|(?<!\w)'[^']*'|`[^`]*`|<[^<>]*>|\w*\((?!expected)|\w*[\[{]"
    r"|\b(?:[a-z_]*[A-Z][a-z]+[A-Z_\d]\w*|[A-Z]{2}\w*|v?\d[\d.]*)"
)
_CALLEE = re.compile(r"(?:[\w<>]+\.)*?(?:(\w+)\.)?(\w+)\(\) ")
_PASS_THROUGH = ("__getattr__", "getattr_recursive", "__getattribute__")
_FAMILIES = {"wrapper": "env", "vec_wrapper": "vec_env"}
_PLAIN_TYPES = frozenset({"NoneType", "function", "method", "module", "ndarray", "Tensor"})
_METHODS = frozenset(
    """compute_reward envs get_env learn load locals predict render reset seed step train
    training_env""".split()  # noqa: SIM905
)
# By convention, a variable with such a word in its name holds that.
_CONVENTIONS = {
    "action": r"actions?|act",
    "done": r"dones?|terminated|truncated",
    "env": r"v?envs?|environment",
    "info": r"infos?",
    "observation": r"obs|observations?|states?",
}


@dataclass(frozen=True)
class Symptom:
    error: str
    message: str
    raised_in: str = ""
    """The innermost function of an RL library, as `module.function`, unless the user's code was
    running inside it."""
    is_deliberate: bool = False
    """The library raised it itself, so the message is its own."""
    entered_by: str = ""
    """The function by which the user's code went into the library, or that the library called."""
    clues: tuple[str, ...] = ()
    """The library's methods, kinds of class and conventional names on the failing line."""

    @property
    def wording(self) -> str:
        """The message with `_` for each name, number and repr."""
        return self._parts[0]

    @property
    def holes(self) -> tuple[str, ...]:
        """What stood there."""
        return self._parts[1]

    @cached_property
    def _parts(self) -> tuple[str, tuple[str, ...]]:
        text, holes = self.message, []
        if callee := _CALLEE.match(text):  # before 3.10, Python left out the class
            wording, text = f"_.{callee[2]}() ", text[callee.end() :]
            holes.append(callee[1] or "")
        else:
            wording = ""
        while hole := _HOLE.search(text):
            end = _closing(text, hole.end()) if hole[0][-1] in "([{" else hole.end()
            wording += text[: hole.start()] + "_"
            holes.append(
                re.sub(r"^\(?<class '([\w.]+)'>\)?$", r"\1", text[hole.start() : end]).strip("'`")
            )
            text = text[end:]
        return wording + text, tuple(holes)


def of(crash: Crash) -> Symptom:
    frames = list(crash.frames)
    last = frames[-1] if frames else Frame("")
    is_deliberate = _is_rl(last) and (
        crash.error == "AssertionError" or last.code.startswith("raise")
    )
    while len(frames) > 1 and frames[-1].module and frames[-1].function in _PASS_THROUGH:
        frames.pop()
    own = max((n for n, frame in enumerate(frames) if frame.module is None), default=-1)
    inside = list(filter(_is_rl, frames[own + 1 :]))
    if inside:
        failing, entered_by = inside[-1], inside[0].function
        # Python 3.12 has no frames for comprehensions.
        function = next((f.function for f in reversed(inside) if f.function[:1] != "<"), "")
        raised_in = f"{(failing.module or '').rpartition('.')[2]}.{function}"
    else:
        failing, raised_in = frames[own] if own >= 0 else last, ""
        entered_by = failing.function if own > 0 and _is_rl(frames[own - 1]) else ""
    message = _INCIDENTAL.sub("", " ".join(crash.message.split()))[:_LONGEST_MESSAGE]
    clues = tuple(sorted(set(_clues(failing.code))))
    # `gymnasium.make` raises Python's complaint about a call anew.
    is_deliberate = is_deliberate and bool(message) and not _CALLEE.match(message)
    return Symptom(crash.error, message, raised_in, is_deliberate, entered_by, clues)


def kind_of(name: str) -> str | None:
    """Of a class or module that a message names: a library's family of classes, or a plain type."""
    package, bare = name.partition(".")[0], name.rpartition(".")[2]
    if not bare.isidentifier():
        return None
    if bare in _PLAIN_TYPES or isinstance(getattr(builtins, bare, None), type):
        return bare
    if package in symbols.LIBRARIES and bare.islower():
        return "library"
    found = (symbols.by_key(f"{each}.{bare}") for each in sorted(symbols.LIBRARIES, reverse=True))
    role = next(
        (each.role for each in found if each and each.role not in ("class", "function")), None
    )
    if role is None:
        return None
    family = _FAMILIES.get(role, role)
    return f"gym {family}" if package == "gym" else f"rl {family}"


def is_of_a_library(name: str) -> bool:
    return (kind_of(name) or "").startswith(("rl ", "gym ", "library"))


def _is_rl(frame: Frame) -> bool:
    return (frame.module or "").partition(".")[0] in (*symbols.LIBRARIES, "shimmy")


def _clues(code: str) -> Iterator[str]:
    code = re.sub(r"""(["']).*?\1|#.*""", "", code)
    for dot, name in re.findall(r"(\.?)([A-Za-z_]\w*)", code):
        if dot and name in _METHODS:
            yield f".{name}"
        elif symbol := symbols.bare_name(name):
            yield _FAMILIES.get(symbol.role, symbol.role).upper()
        else:
            words = re.findall(r"[A-Za-z][a-z]*", name)
            for clue, spelling in _CONVENTIONS.items():
                if any(re.fullmatch(spelling, word.lower()) for word in words):
                    yield clue


def _closing(text: str, start: int) -> int:
    """The offset after the bracket that closes the one before `start`."""
    depth = 1
    for index in range(start, len(text)):
        depth += (text[index] in "([{") - (text[index] in ")]}")
        if not depth:
            return index + 1
    return len(text)
