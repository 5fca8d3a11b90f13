"""Turns a notebook cell into Python of the same length, so that every position holds."""

from __future__ import annotations

import re

from sb3lint.sources.bindings import ANYTHING, bound_names
from sb3lint.sources.lexer import Lexer
from sb3lint.sources.masked import UNKNOWN, Masked
from sb3lint.sources.text import Splice, blanked, skip, spliced

_INDENT = re.compile(r"[ \t\f]*")
_ASSIGNMENT = re.compile(r"(?:[\w.,*(): \t]|\[[^][\n]*\])+=[ \t]*(?=[!%])")
_ESCAPE = re.compile(r"""(%%?)[ \t]*([\w.]*)|[!?,;/]|[^\n#'"]*[\w*\]]\?\??[ \t]*\r?$""", re.M)
# Magics typed without their `%`, in shapes that cannot be Python.
_AUTOMAGIC = re.compile(
    r"(cat|cd|conda|cp|env|load|load_ext|ls|mamba|matplotlib|mkdir|mv|pip3?|reload_ext|rm|run"
    r"|store|tensorboard|time|timeit|uv)[ \t]+(?!(?:and|if|in|is|not|or)\b)"
    r"""(?=[\w~'"$]|\.\.|\.?/[\w.]|\.[ \t]*\r?$|--?[a-zA-Z][\w-]*[ \t]+[\w~./'"]|--\w+=)""",
    re.M,
)
_REST_OF_COMMAND = re.compile(r"[^\\\n]*(?:\\(?:\r?\n)?[^\\\n]*)*")
_COMPOUND = re.compile(r"(?:async|class|def|for|if|try|while|with)\b")
_WORD = re.compile(r"(?<![\w-])[^\W\d]\w*")

# Magics that run the Python after their options.
_RUNS_CODE = {
    "time": re.compile(r"(?:[ \t]+--no-raise-error)?[ \t]*"),
    "timeit": re.compile(r"(?:[ \t]+-(?:[tcqo]*[nrpv][ \t]*\S+|[tcqo]+(?!\S)))*[ \t]*"),
    "prun": re.compile(r"(?:[ \t]+-(?:[rq]*[lsTD][ \t]*\S+|[rq]+(?!\S)))*[ \t]*"),
    "memit": re.compile(r"(?:[ \t]+-(?:[coq]*[rti][ \t]*\S+|[coq]+(?!\S)))*[ \t]*"),
}
_PYTHON_CELLS = frozenset({*_RUNS_CODE, "capture", "debug", "ipytest", "pyinstrument", "wandb"})
_SHELL_CELLS = frozenset({"bash", "cmd", "script", "sh", "shell", "sx", "system"})
_INERT_CELLS = frozenset(
    {"file", "html", "javascript", "js", "latex", "markdown", "perl", "ruby", "svg", "writefile"}
    | {"pypy", "python", "python2", "python3"}
)
_INSTALLERS = frozenset({"conda", "mamba", "micromamba", "pip", "pip3", "uv"})
_BINDS_ANYTHING = frozenset({"edit", "load", "loadpy", "paste", "pylab", "rerun", "run"})
_BINDS_ARGUMENTS = frozenset({"aimport", "lprun", "mprun", "sc", "xdel"})


def mask(source: str) -> Masked:
    """Mask IPython's syntax. Only a logical line can start a magic, never a string's inside."""
    return _Masker(source).run()


class _Masker:
    def __init__(self, source: str) -> None:
        self.source = source
        self.lexer = Lexer(source)
        self.masks: list[Splice] = []
        self.may_bind: set[str] = set()
        self.local_names: set[str] = set()
        self.commands: list[str] = []

    def run(self) -> Masked:
        position = 0
        while position < len(self.source):
            position = self._line(position)
        return Masked(
            spliced(self.source, self.masks),
            frozenset(self.may_bind),
            frozenset(self.local_names),
            tuple(self.commands),
        )

    def _line(self, position: int) -> int:
        """Mask the logical line at `position`; return where the next one begins."""
        source = self.source
        while True:
            start = skip(_INDENT, source, position)
            assignment = _ASSIGNMENT.match(source, start)
            start = assignment.end() if assignment else start
            if escape := _ESCAPE.match(source, start):
                sigil, name, after = escape[1] or source[start], escape[2] or "", escape.end()
            elif escape := _AUTOMAGIC.match(source, start):
                sigil, name, after = "%", escape[1], escape.end(1)
            else:
                return self.lexer.read_line(start)
            if sigil == "%%":
                return self._cell_magic(name, start, after)
            code = skip(_RUNS_CODE[name], source, after) if name in _RUNS_CODE else after
            if (
                code == after
                or source[code : code + 1] in "#?\r\n"
                or _COMPOUND.match(source, code)
            ):
                return self._opaque(sigil, name, start, after)
            # `%time f()` has the value of `f()`. A statement cannot start with blanks.
            self._mask(start, code, "" if assignment and name == "time" else f"{UNKNOWN};")
            if name == "timeit":
                self.local_names |= bound_names(source[code : skip(_REST_OF_COMMAND, source, code)])
            position = code

    def _opaque(self, sigil: str, name: str, start: int, after: int) -> int:
        end = skip(_REST_OF_COMMAND, self.source, after)
        arguments = self.source[after:end]
        self._mask(start, end, UNKNOWN)
        if sigil == "!" or name in ("sx", "system"):
            self.commands.append(arguments.lstrip("!"))
        elif name in _INSTALLERS:
            self.commands.append(name + arguments)
        elif arguments.startswith("?"):
            pass
        elif name in _BINDS_ANYTHING:
            self.may_bind.add(ANYTHING)
        elif name == "store" and "-r" in arguments.split():
            self.may_bind.update(_WORD.findall(arguments) or ANYTHING)
        elif name in _BINDS_ARGUMENTS:
            self.may_bind.update(_WORD.findall(arguments))
        elif name in _RUNS_CODE:
            self.may_bind |= bound_names(arguments)
        return end + 1

    def _cell_magic(self, name: str, start: int, after: int) -> int:
        end = skip(_REST_OF_COMMAND, self.source, after)
        arguments, body = self.source[after:end], self.source[end:]
        if name in _PYTHON_CELLS:
            self._mask(start, end, "")
            if name == "capture":
                self.may_bind.update(_WORD.findall(arguments))
            elif name in _RUNS_CODE:
                self.may_bind |= bound_names(arguments)
            if name == "timeit":
                self.local_names |= bound_names(self.source[after:])
            return end + 1
        self._mask(start, len(self.source), "")
        if name in _SHELL_CELLS:
            self.may_bind.update(re.findall(r"--(?:out|err|proc)[ =]+(\w+)", arguments))
            # `%%script false` and `%%script echo` are how people switch a cell off.
            if name != "script" or re.search(r"sh\b", arguments):
                self.commands.append(body)
        elif name.lower() not in _INERT_CELLS:
            self.may_bind |= {*_WORD.findall(arguments), *bound_names(body)}
        return len(self.source)

    def _mask(self, start: int, end: int, stand_in: str) -> None:
        rest = blanked(self.source[start + len(stand_in) : end])
        self.masks.append(Splice(start, end, stand_in + rest))
