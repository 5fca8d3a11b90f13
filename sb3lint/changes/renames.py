"""Which deleted file a new one used to be. Unlike git, this also sees moves not yet staged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

_LEAST_SIMILARITY = 0.5  # git's own default


def detect(added: Mapping[Path, bytes], deleted: Mapping[Path, bytes]) -> dict[Path, Path]:
    """Added path to deleted path, one to one, the most alike first."""
    old_lines = {path: _lines(data) for path, data in deleted.items()}
    candidates = []
    for new, data in added.items():
        lines = _lines(data)
        for old, earlier in old_lines.items():
            similarity = (lines & earlier).total() / max(lines.total(), earlier.total(), 1)
            if similarity >= _LEAST_SIMILARITY:
                candidates.append((-similarity, new.name != old.name, new, old))
    renames: dict[Path, Path] = {}
    for *_, new, old in sorted(candidates):
        if new not in renames and old not in renames.values():
            renames[new] = old
    return renames


def _lines(data: bytes) -> Counter[bytes]:
    return Counter(filter(None, map(bytes.strip, data.splitlines())))
