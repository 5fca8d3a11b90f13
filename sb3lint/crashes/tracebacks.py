"""Reads tracebacks as Python, IPython, pytest and Rich print them, and as people paste them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

_LONGEST_LINE = 1_000
# Also as a notebook's JSON spells it, and without its escape character, which the clipboard loses.
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|(?:\\u001b|\\x1b|\\033|\ufffd)?\[\d[\d;]*m")
_LINK = re.compile(r"<a href=[^>]*>|</a>|\[(?=[^\]\[]*\]\(https?:)|\]\(https?:[^)]*\)")
# What quoting, logging, Docker, Ray, torchrun, pytest and Rich put before a line.
_MARGIN = re.compile(
    r"(?: ?>(?= |$)(?! +\d+ )|\[?\d{4}-\d\d-\d\d[T ][\d:.,]+Z?\]? ?|[\w.-]+ +\| "
    r"|\([\w ]*pid=\d+[^)]*\)|\[rank\d+\]:|E  (?= )|│)*"
)
_FUNCTION = r"(?P<function><[^>]*>|[\w.<>]+)"
_FRAMES = [
    re.compile(pattern)
    for pattern in (
        rf'.*?File ["“](?P<path>[^"”]+)["”], line (?P<line>\d{{1,9}})(?:, in {_FUNCTION})?',
        rf"File (?P<path>.+?):(?P<line>\d{{1,9}})(?:, in {_FUNCTION}|$)",
        rf"(?:Cell|Input) (?P<path>In ?\[[\d ]*\])(?:, line \d+)?(?:, in {_FUNCTION})?",
        rf"(?P<path>.+\.ipynb) \w+ \d+'? (?:line|in {_FUNCTION})",
        rf"(?P<path>.+\.py):(?P<line>\d{{1,9}}):? in {_FUNCTION}$",
        rf"(?P<path><ipython-input-[^>]*>|<timed \w+>|[^\d\s].*\.pyx?) in {_FUNCTION}(?:\(.*)?$",
    )
]
_ARROW = re.compile(r"(?:-*>|❱) *(\d{1,9}) ?[│ ]*(.*)")
_CONTEXT = re.compile(r"\d+(?: |$)|\(\.\.\.\)|[\^~ ]+$|\.\.\.(?:<\d+ lines>\.\.\.)?$")
_ERROR = re.compile(r"(?:[\w<>]+\.)*(?P<type>[A-Z]\w*|error)(?::(?P<message>.*))?$")
_ERROR_IN_PROSE = re.compile(r"\b(?P<type>[A-Z]\w{1,60}Error): (?P<message>[^`]+(?:`[^`]*`[^`]*)*)")
_ERROR_NAME = re.compile(r"Error$|Exception$|Interrupt$|NotFound$|^(?:DeprecatedEnv|ResetNeeded)$")
_START = re.compile(r"Traceback \(most recent call last\)")
_CHAINED = re.compile(r"During handling of the above|The above exception was the direct")

_INSTALLED = re.compile(r".*/(?:site|dist)-packages/(?P<module>.+)")
_CLONED = re.compile(
    r".*?/(?P<module>(?:stable_baselines3?|sb3_contrib)/(?:\w+/)+\w+\.py"
    r"|gym(?:nasium)?/(?:core\.py|(?:envs|spaces|utils|vector|wrappers)/.+))"
)
_STANDARD = re.compile(
    r"(?:.*/lib(?:64)?/python[\d.]+/|.*(?:python|conda|forge|envs)[^/]*/(?:[^/]+/)?lib/"
    r"|<frozen )(?P<module>.+)",
    re.IGNORECASE,
)
_PIPE_ERRORS = ("EOFError", "BrokenPipeError", "ConnectionResetError")


@dataclass(frozen=True)
class Frame:
    path: str
    """With forward slashes. It may be a notebook's name for a cell."""
    line: int | None = None
    function: str = ""
    code: str = ""

    @property
    def module(self) -> str | None:
        """The dotted name, if this is a library's file or Python's own."""
        path = f"/{self.path}"
        found = _INSTALLED.match(path) or _CLONED.match(path) or _STANDARD.match(self.path)
        if found is None:
            return self.path if self.path.endswith(".pyx") else None
        return re.sub(r"(?:/__init__)?\.pyx?$|>$", "", found["module"]).replace("/", ".")

    @property
    def is_cell(self) -> bool:
        return bool(
            re.match(r"In ?\[|<ipython-|<timed |.*/ipykernel_\d+/|.*/ipython-input-", self.path)
        )


@dataclass(frozen=True)
class Crash:
    error: str
    """The exception's class, without its module."""
    message: str
    """Its first line."""
    frames: tuple[Frame, ...] = ()
    """The outermost first."""

    @property
    def text(self) -> str:
        return f"{self.error}: {self.message}" if self.message else self.error

    @property
    def is_lost_worker(self) -> bool:
        """All that a process sees when another one dies."""
        modules = [frame.module or "" for frame in self.frames]
        return self.error in _PIPE_ERRORS and any("multiprocessing" in each for each in modules)


def read(text: str) -> list[Crash]:
    """The errors in the text, the one that ended the program first. A worker's own comes before
    what its death did to the others, and has their frames around its own.
    """
    crashes = list(dict.fromkeys(reversed(_crashes(text))))
    # Workers that fail together also print together, which leaves errors without their frames.
    with_frames = {crash.text for crash in crashes if crash.frames}
    crashes = [each for each in crashes if each.frames or each.text not in with_frames]
    lost = [crash for crash in crashes if crash.is_lost_worker]
    outer = max((crash.frames for crash in lost), key=_own_frames, default=())
    own = [replace(each, frames=outer + each.frames) for each in crashes if each not in lost]
    return own or lost


def _own_frames(frames: tuple[Frame, ...]) -> int:
    return sum(frame.module is None for frame in frames)


def _crashes(text: str) -> list[Crash]:
    crashes: list[Crash] = []
    frames: list[Frame] = []
    handled = None
    is_fresh = False  # the last line was a frame's heading
    for line, following in pairwise([*map(_plain, text.split("\n")), ""]):
        if not line or _START.search(line):
            continue
        if _CHAINED.match(line):
            handled = crashes.pop() if crashes else None
        elif frames and (arrow := _ARROW.match(line)):
            frames[-1] = replace(frames[-1], line=int(arrow[1]), code=arrow[2].strip())
        elif error := _error(line, is_code=is_fresh, follows_frames=bool(frames)):
            message = (error["message"] or "").strip()
            # Some messages start with a line break.
            if error["message"] is not None and not message and following.count(" ") > 5:
                message = "" if _START.search(following) or _frame(following) else following
            crash = Crash(error["type"], message, tuple(frames))
            crashes += [*_translated(handled, crash), crash]
            frames, handled = [], None
        elif frame := _frame(line):
            frames.append(frame)
            is_fresh = True
            continue
        elif is_fresh and not _CONTEXT.match(line):
            frames[-1] = replace(frames[-1], code=line)
        is_fresh = False
    return crashes + ([handled] if handled else [])


def _translated(handled: Crash | None, later: Crash) -> Iterator[Crash]:
    """A caught error still counts if its handler only raised another. Its frames start there."""
    if handled and (not later.frames or later.frames[-1].code.startswith("raise")):
        yield replace(handled, frames=later.frames[:-1] + handled.frames)


def _plain(line: str) -> str:
    line = _LINK.sub("", _COLOUR.sub("", line[: 5 * _LONGEST_LINE]))[:_LONGEST_LINE]
    margin = _MARGIN.match(line)
    line = line[margin.end() if margin else 0 :].rstrip("│ ").strip()
    return line[1:-1] if line.count("`") == 2 and line[0] == line[-1] == "`" else line


def _error(line: str, *, is_code: bool, follows_frames: bool) -> re.Match[str] | None:
    """A class with an unusual name is told from prose by its place, after frames."""
    found = _ERROR.match(line)
    if found and _ERROR_NAME.search(found["type"]) and not line.startswith("Error"):
        return found
    if is_code or _CONTEXT.match(line):
        return None
    is_unusual = found and follows_frames and found["message"] and len(found["type"]) > 1
    return _ERROR_IN_PROSE.search(line) or (found if is_unusual else None)


def _frame(line: str) -> Frame | None:
    if "File " not in line and " in " not in line and "Cell " not in line:
        return None
    found = next(filter(None, (pattern.match(line) for pattern in _FRAMES)), None)
    if found is None:
        return None
    number, function = found.groupdict().get("line"), found["function"] or ""
    return Frame(
        found["path"].replace("\\\\", "/").replace("\\", "/"),
        int(number) if number else None,
        function if function.startswith("<") else function.rpartition(".")[2],
    )
