"""Lock files belong to their tools: they are never edited, and the report names the command."""

from __future__ import annotations

import re
from pathlib import Path

from sb3lint.project.text import decode

_COMMANDS = {
    "uv.lock": "uv lock",
    "poetry.lock": "poetry lock",
    "pdm.lock": "pdm lock",
    "pipfile.lock": "pipenv lock",
    "pixi.lock": "pixi lock",
    "conda-lock.yml": "conda-lock lock",
    "conda-lock.yaml": "conda-lock lock",
}
_PYLOCK_COMMANDS = {"uv": "uv export -o", "pdm": "pdm export -f pylock -o", "pip": "pip lock -o"}
_CREATOR = re.compile(r"""^created-by\s*=\s*["'](\w+)""", re.MULTILINE)
_HEADER = re.compile(r"\A(?:[ \t]*(?:#.*)?\n)*")
_COMPILED_BY = re.compile(r"^#\s+((?:pip-compile|uv pip compile|uv export)\b.*?)\s*$", re.MULTILINE)
_GENERATED = re.compile(r"^[^#\n]*--hash=|^@EXPLICIT", re.MULTILINE)
_UNKNOWN_TOOL = "write it again with the tool that made it"


def renewal(path: Path, data: bytes) -> str | None:
    """What to do about a lock file; None for a file that people edit."""
    name, text = path.name.lower(), decode(data)
    if command := _COMMANDS.get(name):
        return f"run `{command}`"
    if name.startswith("pylock."):
        creator = _CREATOR.search(text)
        command = _PYLOCK_COMMANDS.get(creator[1]) if creator else None
        return f"run `{command} {path.name}`" if command else _UNKNOWN_TOOL
    if name.endswith(".txt"):
        header = _HEADER.match(text)
        if compiled := _COMPILED_BY.search(header[0] if header else ""):
            return f"run `{compiled[1]}`"
        return _UNKNOWN_TOOL if _GENERATED.search(text) else None
    return None
