"""The cache's files. Whatever goes wrong here costs time, never a result."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

from sb3lint.project.disk import digest_of, digest_of_text

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_NOTICES = {
    ".gitignore": "# Made by sb3lint.\n*\n",
    "CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55\n",
}


def read(folder: str, root: str) -> dict[str, Any] | None:
    """What this very installation wrote about the project at `root`, if it is intact."""
    path = _path(folder, root)
    try:
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            seal, body = file.readline().strip(), file.read()
        data: dict[str, Any] | None = json.loads(body) if seal == _seal(root, body) else None
    except (OSError, ValueError):
        return None
    return data


def write(folder: str, root: str, data: dict[str, Any]) -> None:
    """Of two runs at once, the later one's file stays; each is right on its own."""
    body = json.dumps(data, separators=(",", ":")).encode()
    temporary = f"{_path(folder, root)}.{os.urandom(6).hex()}.tmp"
    with suppress(OSError):
        _prepare(folder)
        try:
            with open(temporary, "xb") as file:
                file.write(_seal(root, body) + b"\n" + body)
            os.replace(temporary, _path(folder, root))
        finally:
            if os.path.lexists(temporary):
                os.unlink(temporary)


def _prepare(folder: str) -> None:
    os.makedirs(folder, exist_ok=True)
    # A folder that holds other things must not be hidden from git and from backups.
    if all(name in _NOTICES or name.endswith((".cache", ".tmp")) for name in os.listdir(folder)):
        for name, text in _NOTICES.items():
            with suppress(FileExistsError), open(os.path.join(folder, name), "x") as file:
                file.write(text)


def _path(folder: str, root: str) -> str:
    return os.path.join(folder, f"{digest_of_text(root)}.cache")


def _seal(root: str, body: bytes) -> bytes:
    return digest_of_text(f"{_installation()}\0{root}\0{digest_of(body)}").encode()


@cache
def _installation() -> str:
    """Changes with any edit to sb3lint, and with the Python and the libraries that it runs on."""
    paths = [
        os.path.join(folder, name)
        for folder, _, names in os.walk(_PACKAGE)
        if not folder.endswith("__pycache__")
        for name in names
    ]
    specs = map(find_spec, ("libcst", "packaging"))
    paths += [spec.origin for spec in specs if spec and spec.origin]
    parts = [sys.version, sys.platform]
    for path in sorted(paths):
        with suppress(OSError):
            status = os.stat(path)
            parts.append(f"{path} {status.st_ino} {status.st_size} {status.st_mtime_ns}")
    return digest_of_text("\0".join(parts))
