"""Says in one line why code does not parse, and where."""

from __future__ import annotations

import ast
import re
import unicodedata
import warnings

from sb3lint.sources.lexer import Lexer
from sb3lint.sources.text import Text, Unreadable

_CONFLICT = re.compile(r"^<<<<<<< .*\n(?=[\s\S]*?^=======)", re.MULTILINE)
_FOREIGN = re.compile(r"[^\t\n\f\r -~]")
_IPYTHON = re.compile(r"(?:[\w, ]+= *)?(?:![\w{./]|%%?[a-z])")
_PYTHON_2 = (
    (
        r"""(?<![\w.])print(?: +(?!(?:if|in|is|and|or|for|not)\b)\w| *")""",
        "`print` needs parentheses",
    ),
    (r"""(?<![\w.])exec(?: +\w| *")""", "`exec` needs parentheses"),
    (r"(?<![\w.])raise +[\w.]+ *,", "write `raise Error(message)`"),
    (r"<>", "write `!=` for `<>`"),
    (r"(?<!`)`[^`]+`(?!`)", "write `repr(x)` for backticks"),
    (r"(?<![\w.])\d+L\b", "integers have no `L` suffix"),
    (r"(?<![\w.])0[0-7]*[1-7]\d*(?![\w.])", "octal numbers start with `0o`"),
    (r'(?<![\w.])ur"', "strings have no `ur` prefix"),
)
# LibCST reports these without a place, or at the place where it gave up.
_BETTER_PLACED = re.compile(r"never closed|does not match|triple-quoted|tabs|Perhaps you forgot")
_LOOKALIKES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'}
_LOOKALIKES |= {"\u2013": "-", "\u2014": "-", "\u2212": "-", "\u3001": ",", "\u3002": "."}


def python_error(code: str, *, only_parse: bool = False) -> Exception | None:
    """What the running Python has against `code`, which is compiled and never run."""
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | (ast.PyCF_ONLY_AST if only_parse else 0)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(code, "<sb3lint>", "exec", flags, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error
    return None


def diagnose(lexer: Lexer, parsed: str, error: BaseException, *, is_cell: bool) -> Unreadable:
    """Explain LibCST's `error` about `parsed`, which has the same lines as the lexed text."""
    if conflict := _CONFLICT.search(lexer.text):
        return Unreadable("Unresolved merge conflict", conflict.start())
    message, line, column = _first_error(parsed, error)
    if message.startswith("shallower "):
        return Unreadable(f"Too deeply nested to check: the parser needs a {_one_line(message)}")
    text = Text(lexer.text)
    line = max(min(line, text.line_number(len(lexer.text.rstrip()))), 1)
    width = len(text.line(line))
    column += width - len(Text(parsed).line(line))
    offset = text.offset(line, min(column, width + 1))
    for statement in lexer.lines:
        if statement.begin <= offset <= statement.end:
            code = lexer.code_only(statement.start, statement.end)
            if cause := _known_cause(code, is_cell=is_cell):
                return Unreadable(cause[0], statement.start + cause[1])
    return Unreadable(f"Syntax error: {_one_line(message)}", offset)


def _first_error(code: str, error: BaseException) -> tuple[str, int, int]:
    """Python words errors better, but only LibCST knows the syntax of newer versions."""
    raw = getattr(error, "message", None) or str(error) or type(error).__name__
    message = re.sub(r"^(?:\w+ error|unsupported syntax[^:]*): | at byte range.*", "", raw)
    line, column = getattr(error, "raw_line", 1), getattr(error, "raw_column", 0) + 1
    native = python_error(code, only_parse=True)
    if isinstance(native, SyntaxError) and native.lineno:
        agrees = native.lineno == line and native.msg != "invalid syntax"
        if agrees or "byte range" not in raw or _BETTER_PLACED.search(native.msg):
            return native.msg, native.lineno, native.offset or 1
    if "byte range" in raw:
        message = message[:1].lower() + message[1:]
    return message, line, column


def _known_cause(code: str, *, is_cell: bool) -> tuple[str, int] | None:
    """Causes that a parser's own message leaves the reader to guess."""
    for match in _FOREIGN.finditer(code):
        if not f"a{match[0]}".isidentifier():
            return _describe(match[0]), match.start()
    if not is_cell and _IPYTHON.match(code):
        return "Syntax error: `!` and `%` commands work only in a notebook, not in a script", 0
    for pattern, advice in _PYTHON_2:
        if found := re.search(pattern, code):
            return f"Python 2 syntax: {advice}", found.start()
    return None


def _describe(character: str) -> str:
    name = unicodedata.name(character, "control character").lower()
    shown = f"`{character}` " if character.isprintable() else ""
    plain = _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    if plain == " ":
        advice = ". Write an ordinary space"
    elif plain.isascii() and plain.isprintable():
        advice = f". Write `{plain}`"
    else:
        advice = "" if shown else ". Delete it"
    return f"Syntax error: {shown}U+{ord(character):04X} ({name}) is not allowed in code{advice}"


def _one_line(message: str) -> str:
    printable = "".join(char if char.isprintable() else " " for char in message[:200])
    return " ".join(printable.split())
