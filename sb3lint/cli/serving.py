"""`--server`."""

from __future__ import annotations

import gc
from importlib.util import find_spec

from sb3lint.cli.invocation import Invocation
from sb3lint.errors import UsageError


def serve(invocation: Invocation) -> int:
    flags = invocation.flags
    invocation.refuse("--server", "--fix", "--diff", "--changed-since", "--stdin-filename")
    if flags.paths:
        raise UsageError("--server takes no paths: it checks what the editor opens")
    if find_spec("pygls") is None:
        raise UsageError(
            "--server needs the extra `sb3lint[server]`: install that, or `pip install 'pygls>=2'`"
        )
    from sb3lint.server import protocol

    # Each analysis leaves cycles behind, and this process lives for days.
    gc.freeze()
    gc.set_threshold(200_000, 1, 1)
    baseline = None if flags.baseline is None else invocation.base / flags.baseline
    return protocol.serve(invocation.configuration.overrides, invocation.base, baseline)
