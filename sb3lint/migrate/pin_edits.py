"""Edits that may change a requirement, whatever the format of its file.

They go by the text alone, so some would change a comment or a keyword. The caller tries each, and
keeps it only if the file's own reader then sees the change that was meant.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from sb3lint.migrate.pins import SUCCESSORS, least
from sb3lint.sources.text import LINE_END, Splice

_EXTRAS = {
    "gymnasium": ("all", "atari", "box2d", "classic-control", "mujoco", "other", "toy-text"),
    "stable-baselines3": ("docs", "extra", "tests"),
}
_RENAMED_EXTRAS = {"accept-rom-license": "atari", "extra-no-roms": "extra", "mujoco-py": "mujoco"}
_CONDA_EXTRA = r"(?P<suffix>-(?:all|atari|box2d|classic.control|mujoco|other|toy.text))?"
_CLAUSE = r"\\?[<>=!~]=*[ \t]*\d[\w.*+!]*"
_CONSTRAINT = (
    r"(?P<gap>[ \t]*)(?:"
    rf"(?P<clauses>{_CLAUSE}(?:[ \t]*[,|][ \t]*(?:{_CLAUSE}|\d[\w.*]*))*)(?:=\w[\w.*]*| py\w*\*?)?"
    rf"|\([^()\n]*\)|@[ \t]*[^\s\"';]+|(?<=[ \t])\d[\w.*|]*(?: py\w*\*?)?|\[version[^]\n]*\])"
)
_URL = re.compile(r"(?:(?:-e|--editable)[ \t=]*)?(?:git\+|https?://)[^\s\"';]+")
_TABLE_VALUE = r"""["']?[ \t]*=[ \t]*(?P<value>"[^"\n]*"|'[^'\n]*'|\{[^{}\n]*\})"""


def replacements(library: str, text: str, in_shell: bool) -> Iterator[Splice]:
    """Ways to ask for the newest release of `library`, or of its successor."""
    new = SUCCESSORS.get(library, library)
    for match in re.finditer(_name(library) + _TABLE_VALUE, text, re.IGNORECASE):
        between = text[match.end("name") : match.start("value")]
        entry = _spelled(match, library) + between + _table_value(match["value"], new)
        yield Splice(*match.span(), entry)
    for match in _requirements(text, library):
        constraint = least(new)
        if match["clauses"] and re.match(r"[<>=!~]+[ \t]", match["clauses"]):
            constraint = constraint.replace("=", "= ")
        extras = _extras((match["extras"] or "").split(","), new)
        requirement = _spelled(match, library) + (match["suffix"] or "")
        requirement += f"[{','.join(extras)}]" if extras else ""
        requirement += (match["gap"] if match["clauses"] else "") + constraint
        yield Splice(*match.span(), _quoted(text, match.start(), requirement, in_shell))
    for match in _URL.finditer(text):
        yield Splice(*match.span(), _quoted(text, match.start(), new + least(new), in_shell))


def deletions(library: str, text: str, in_shell: bool) -> Iterator[Splice]:
    """Of a line that holds nothing but this requirement."""
    for match in () if in_shell else _requirements(text, library):
        start, end, ending = _line(text, match.start())
        is_item = text[start : match.start()].strip() in ("", "-")
        is_plain = not (match["extras"] or match["suffix"])
        if (
            is_item
            and is_plain
            and re.fullmatch(rf"\s*|{_TABLE_VALUE}\s*", text[match.end() : end])
        ):
            yield Splice(start, end + len(ending), "")


def additions(anchor: str, library: str, text: str, in_shell: bool) -> Iterator[Splice]:
    """Ways to add `library` after the requirement for `anchor`, in the same style."""
    requirement = library + least(library)
    for match in _requirements(text, anchor):
        start, end, ending = _line(text, match.start())
        before, after = text[start : match.start()], text[match.end() : end]
        gap = (ending or _newline(text)) + before
        quote = before[-1:] if before.endswith(("'", '"')) else ""
        if in_shell:
            at = match.end() + len(quote)
            yield Splice(at, at, f' "{requirement}"' if least(library) else f" {requirement}")
        elif re.match(_TABLE_VALUE, after):
            yield Splice(end, end, f'{gap}{library}{quote} = "{least(library) or "*"}"')
        elif quote and quote in after and before.strip(" \t\"'") != "-":
            at = match.end() + after.index(quote) + 1
            if before.strip(" \t#") != quote:
                yield Splice(at, at, f", {quote}{requirement}{quote}")
            elif text[at] == ",":
                yield Splice(end, end, f"{gap}{requirement}{quote},")
            else:
                yield Splice(at, at, f",{gap}{requirement}{quote}")
        elif before.strip(" \t\"'") in ("", "-"):
            yield Splice(end, end, f"{gap}{requirement}{quote}")


def endings(library: str, text: str, _: bool) -> Iterator[Splice]:
    """The way to add it at the end of a requirements file."""
    line = library + least(library)
    is_ended = not text or text.endswith(("\n", "\r"))
    yield Splice(len(text), len(text), line + _newline(text) if is_ended else _newline(text) + line)


def _name(library: str) -> str:
    return rf"(?<![\w./=@-])(?P<name>{library.replace('-', '[-_.]')})"


def _requirements(text: str, library: str) -> Iterator[re.Match[str]]:
    extras = r"(?:[ \t]*\[(?P<extras>[\w,. \t-]*)\])?"
    pattern = rf"{_name(library)}{_CONDA_EXTRA}(?![\w./-]){extras}(?:{_CONSTRAINT})?"
    return re.finditer(pattern, text, re.IGNORECASE)


def _spelled(match: re.Match[str], library: str) -> str:
    """The new name, with the separator that the old one had."""
    if library not in SUCCESSORS:
        return match["name"]
    return SUCCESSORS[library].replace("-", "_" if "_" in match["name"] else "-")


def _extras(old: list[str], library: str) -> list[str]:
    """Those that the new release has."""
    kept = []
    for name in map(str.strip, old):
        plain = name.replace("_", "-").lower()
        if _RENAMED_EXTRAS.get(plain, plain) in _EXTRAS.get(library, ()):
            kept.append(_RENAMED_EXTRAS.get(plain, name))
    return list(dict.fromkeys(kept))


def _table_value(old: str, library: str) -> str:
    """As Poetry, Pipenv and Pixi write it: a string, or an inline table."""
    if not old.startswith("{"):
        return old[0] + least(library) + old[0]

    def extras(match: re.Match[str]) -> str:
        kept = _extras(re.findall(r"[\w-]+", match[2]), library)
        return match[1] + ", ".join(f'"{name}"' for name in kept)

    new, count = re.subn(r"(?<=version)(\s*=\s*)([\"']).*?\2", rf"\1\2{least(library)}\2", old)
    return re.sub(r"(extras\s*=\s*\[)([^]]*)", extras, new) if count else f'"{least(library)}"'


def _quoted(text: str, offset: int, requirement: str, in_shell: bool) -> str:
    """To a shell, a bare `>` would redirect the output."""
    is_bare = in_shell and not text.endswith(("'", '"'), 0, offset)
    return f'"{requirement}"' if is_bare else requirement


def _line(text: str, offset: int) -> tuple[int, int, str]:
    """Where the line around `offset` starts and ends, and its ending."""
    start = max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1
    ending = LINE_END.search(text, offset)
    return (start, ending.start(), ending[0]) if ending else (start, len(text), "")


def _newline(text: str) -> str:
    return _line(text, 0)[2] or "\n"
