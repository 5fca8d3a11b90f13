"""Which names might code bind, when it cannot be parsed or will not be analysed?"""

from __future__ import annotations

import keyword
import re

from sb3lint.sources.text import LINE_END

ANYTHING = "*"

_TOKEN = re.compile(r"""#.*|"[^"]*"|'[^']*'|\w+|[:=!<>]=|\S""")
_BINDS_NEXT = frozenset({"as", "class", "def"})
_BINDS_REST = frozenset({"case", "del", "for", "global", "import"})


def bound_names(code: str) -> frozenset[str]:
    """A generous guess, line by line, so that one broken line cannot hide the others.

    Names that are only read are left out: what is known about them still holds.
    """
    names: set[str] = set()
    in_import_list = False
    for line in LINE_END.split(code):
        tokens = [token for token in _TOKEN.findall(line) if token[0] != "#"]
        if in_import_list:
            tokens.insert(0, "import")
        names |= _line_bindings(tokens)
        if "import" in tokens:
            in_import_list = tokens[-1] == "\\" or (
                ")" not in tokens and (in_import_list or "(" in tokens)
            )
    return frozenset(names)


def _line_bindings(tokens: list[str]) -> set[str]:
    names: set[str] = set()
    targets: list[str] = []
    binds_rest = False
    in_call = 0
    for previous, token in zip(["", *tokens], tokens, strict=False):
        if token in _BINDS_REST:
            binds_rest = True
        elif token in ("in", ":", ";"):
            binds_rest = False
            if token == ";" or (token == ":" and keyword.iskeyword(tokens[0])):
                targets.clear()
        elif token == "*" and previous == "import":
            names.add(ANYTHING)
        elif token == ":=" and _is_name(previous):
            names.add(previous)
        elif token in ("(", "[", "{"):
            in_call += bool(in_call) or _is_name(previous) or previous in (")", "]")
        elif token in (")", "]", "}"):
            in_call = max(in_call - 1, 0)
        elif token == "=" and not in_call:
            names.update(targets)
            targets.clear()
        elif _is_name(token) and previous != ".":
            if binds_rest or previous in _BINDS_NEXT:
                names.add(token)
            elif not in_call:
                targets.append(token)
    return names


def _is_name(token: str) -> bool:
    return token.isidentifier() and not keyword.iskeyword(token)
