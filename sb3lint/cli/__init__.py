"""The `sb3lint` command."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from sb3lint.cli import console
from sb3lint.cli.arguments import parse_arguments
from sb3lint.errors import UsageError
from sb3lint.project.shelf import collect_rarely

__all__ = ["main"]

# The flag that asks for an action, and the module and function that perform it. Each function
# takes an `Invocation` and returns the exit code. The flags exclude each other.
_ACTIONS = {
    "explain": ("rule_help", "explain"),
    "explain_error": ("crashes", "explain_error"),
    "list_rules": ("rule_help", "list_rules"),
    "show_settings": ("inspection", "show_settings"),
    "reveal": ("inspection", "reveal"),
    "unchecked": ("unchecked", "list_unchecked"),
    "server": ("serving", "serve"),
    "migrate": ("migration", "migrate"),
    "add_noqa": ("check", "add_noqa"),
    "write_baseline": ("check", "write_baseline"),
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit code."""
    collect_rarely()
    try:
        return _run(argv)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Or Python would fail again, aloud, when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except UsageError as error:
        console.error(str(error))
    except Exception as error:
        from sb3lint.engine.tasks import describe

        console.error(describe(error))
    finally:
        gc.freeze()
    return 2


def _run(argv: Sequence[str] | None) -> int:
    flags = parse_arguments(argv)

    from sb3lint.cli.invocation import Invocation

    chosen = (action for flag, action in _ACTIONS.items() if getattr(flags, flag) is not None)
    module, function = next(chosen, ("check", "check"))
    exit_code: int = getattr(import_module(f"{__name__}.{module}"), function)(Invocation(flags))
    return exit_code
