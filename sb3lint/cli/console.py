"""Writing to the terminal, whatever its encoding."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from typing import TextIO

from sb3lint.errors import UsageError
from sb3lint.reports.text import visible


def write_text(stream: TextIO | None, text: str) -> None:
    """For people: what the stream's encoding lacks is spelled as an escape."""
    if stream is not None:
        encoding = stream.encoding or "utf-8"
        _write(stream, text.encode(encoding, "backslashreplace").decode(encoding))


def write_bytes(stream: TextIO | None, data: bytes) -> None:
    """For programs: no encoding and no line ends are translated."""
    if stream is not None:
        _write(stream, data if hasattr(stream, "buffer") else data.decode("utf-8", "replace"))


def note(message: str) -> None:
    """One line on standard error, with paths from the working directory."""
    with suppress(OSError):
        message = message.replace(f" {os.getcwd()}{os.sep}", " ")
    with suppress(OSError, ValueError, UsageError):
        write_text(sys.stderr, visible(message) + "\n")


def warning(message: str) -> None:
    note(f"sb3lint: warning: {message}")


def error(message: str) -> None:
    note(f"sb3lint: error: {message}")


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_color(choice: str | None, stream: TextIO | None) -> bool:
    """If so, a Windows console is told to understand the codes."""
    wanted = _is_color_asked_for(choice, stream)
    if sys.platform == "win32" and wanted:
        import colorama

        colorama.just_fix_windows_console()
    return wanted


def _is_color_asked_for(choice: str | None, stream: TextIO | None) -> bool:
    if choice in ("always", "never"):
        return choice == "always"
    if os.environ.get("NO_COLOR"):
        return False
    forced = os.environ.get("FORCE_COLOR", "") not in ("", "0")
    return is_terminal(stream) or (forced and stream is not None)


def _write(stream: TextIO, content: str | bytes) -> None:
    try:
        if isinstance(content, str):
            stream.write(content)
        else:
            stream.flush()
            stream.buffer.write(content)
        stream.flush()
    except BrokenPipeError:
        raise
    except OSError as problem:
        # Drop what is still buffered, or Python would report the failure again on exit.
        with suppress(OSError):
            stream.close()
        raise UsageError(f"cannot write the output: {problem.strerror}") from None
