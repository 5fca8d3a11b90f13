"""A glance at a file's text: does it name an RL library, and if not, what does it import?"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from sb3lint.knowledge.generated import tables
from sb3lint.project.imports import imported_names
from sb3lint.sources.document import Document

MENTIONS_RL, EDITS_PATH, PLAIN = "rl", "path", ""

_LIBRARIES = frozenset(
    ("gym", "gymnasium", "stable_baselines", "stable_baselines3", "sb3_contrib", "sbx")
)
# These count only when imported: `imitation` is an ordinary word.
_OTHER_PACKAGES = frozenset(
    ("imitation", "mo_gymnasium", "rl_zoo3", "shimmy", "stable_retro", "sumo_rl", "supersuit")
)

_CALLS_OF_A_PASTED_LOOP = (".predict(", ".reset(", ".step(")

_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))
_SHORT_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_LONG_STRING = r'''"""(?:[^"\\]+(?![^"\\])|\\.|"(?!""))*"""'''
_LONG_STRING += "|" + _LONG_STRING.replace('"', "'")
_SCRIPT_PROSE = re.compile(rf"#[^\n]*|{_LONG_STRING}|{_SHORT_STRING}", re.DOTALL)
# A cell may be broken, or hold shell commands, so a long string cannot be trusted to end.
_NOTEBOOK_PROSE = re.compile(rf"#[^\n]*|{_SHORT_STRING}")
# What comes before an annotation in quotes.
_BEFORE_CODE = re.compile(r"(?:\w: ?|-> ?|[A-Z]\w*\[)$")
_TEMPLATE_PREFIX = re.compile(r"[fFtT][rR]?$")
_PLAIN_IMPORT = re.compile(r"\n(?:import|from) (?:gym|gymnasium|stable_baselines3)[ .\r\n]")
_TOP_IMPORT = re.compile(r"^(?:from [\w. ]+ )?import (\([^()]*\)|[^\n;]*)", re.MULTILINE)


def scan(document: Document, factories: Sequence[str]) -> list[str]:
    """A verdict, and the dotted names that the file may import, joined by spaces."""
    code = document.code
    if not code and document.is_notebook:
        # Damaged, perhaps by a merge: worth a report if it is about RL.
        return [MENTIONS_RL if _LIBRARIES & _words(document.data) else PLAIN, ""]
    if _PLAIN_IMPORT.search(f"\n{code[:4000]}"):
        return [MENTIONS_RL, ""]
    if "\r" in code:
        code = code.replace("\r\n", "\n").replace("\r", "\n")
    words = _words(code.encode("utf-8", "replace"))
    if _names_rl(code, words, factories, document.is_notebook):
        return [MENTIONS_RL, ""]
    imports = imported_names(code)
    if {name.partition(".")[0] for name in imports} & (_LIBRARIES | _OTHER_PACKAGES):
        return [MENTIONS_RL, ""]
    if not imports and all(call in code for call in _CALLS_OF_A_PASTED_LOOP):
        return [MENTIONS_RL, ""]
    edits_path = "addsitedir" in words or (
        "sys" in words and ("sys.path" in imports or re.search(r"sys\s*\.path|sys as", code))
    )
    return [EDITS_PATH if edits_path else PLAIN, " ".join(sorted(imports))]


def _words(data: bytes) -> set[str]:
    return set(data.translate(_ONLY_WORDS).decode().split())


def _names_rl(code: str, words: set[str], factories: Sequence[str], is_notebook: bool) -> bool:
    if any(name in words or (not name.isascii() and name in code) for name in factories):
        return True
    libraries = words & _LIBRARIES
    bare = words & _sb3_names()
    if bare:
        from sb3lint.knowledge.symbols import bare_name

        bare = set(filter(bare_name, bare))
    if not libraries and not bare:
        return False
    code = (_NOTEBOOK_PROSE if is_notebook else _SCRIPT_PROSE).sub(_without_prose, code)
    return any(_is_used(name, code) for name in libraries) or _is_fragment(bare, code)


def _without_prose(match: re.Match[str]) -> str:
    """Keep the strings that can be code: an annotation, and an f-string's fields."""
    text, start = match[0], match.start()
    if text[0] == "#":
        return ""
    before = match.string[max(start - 20, 0) : start]
    if "{" in text and _TEMPLATE_PREFIX.search(before[-2:]):
        return " " + " ".join(re.findall(r"\{[^}]*", text))
    return text if "\n" not in text and _BEFORE_CODE.search(before) else '""'


def _is_fragment(names: set[str], code: str) -> bool:
    """Whether one of SB3's names is used here without being defined or imported."""
    imported = {
        clause.split()[-1]
        for match in _TOP_IMPORT.finditer(code)
        for clause in match[1].strip("()").split(",")
        if clause.strip()
    }
    code = _TOP_IMPORT.sub("", code)
    return any(
        _is_used(name, code)
        and not re.search(rf"^(?:(?:class|def) {name}\b|{name} *=(?!=))", code, re.MULTILINE)
        for name in names - imported
    )


def _is_used(name: str, code: str) -> bool:
    """As a name of its own: not part of another, and not an attribute."""
    pattern = rf"""{name}\b(?<![\w.]{name})"""
    return re.search(pattern, code) is not None


@cache
def _sb3_names() -> frozenset[str]:
    packages = ("stable_baselines3", "sb3_contrib")
    return frozenset(key.partition(".")[2] for name in packages for key in tables(name)["symbols"])
