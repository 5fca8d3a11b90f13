"""What `magics.py` makes of a cell. It stands apart, since a script needs no more than this."""

from __future__ import annotations

from typing import NamedTuple

# Stands for a magic's result: a one-letter name that nothing binds, so its value is unknown.
UNKNOWN = "\N{LATIN LETTER RETROFLEX CLICK}"


class Masked(NamedTuple):
    """A cell as Python."""

    code: str
    # Names that its magics may bind.
    may_bind: frozenset[str] = frozenset()
    # Names that `code` binds, though the kernel runs that code in a scope of its own.
    local_names: frozenset[str] = frozenset()
    shell_commands: tuple[str, ...] = ()
