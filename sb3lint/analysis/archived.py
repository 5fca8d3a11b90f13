"""What a saved model's file says of the model: its spaces, and the algorithm that wrote it."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sb3lint.analysis.libraries.shapes import dtypes
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import HOLE, Space, Unknown, Value
from sb3lint.knowledge.loading import MARKS, POLICY_MODULES
from sb3lint.knowledge.schema import SpaceFacts
from sb3lint.project.archives import SavedModel

_LONGEST_TEXT = 100_000
_MAX_RANK = 32
_KINDS = "Box|Discrete|MultiBinary|MultiDiscrete"
_CLASS = re.compile(rf"<class 'gym(?:nasium)?\.spaces\.\w+\.({_KINDS}|Dict)'>")
_KEY = re.compile(r"[{(, ]'([^']{1,200})'[:,] (\w{1,40})\(")
_BOX_END = re.compile(r"\(([\d, ]{0,200})\), (\w{1,20})\)")
_WHOLE = re.compile(r"-?\d{1,18}")


def files(analysis: Analysis, path: str) -> list[SavedModel]:
    """Those that `load(path)` may open, from the checked file's folder or from the root."""
    if HOLE in path or not path:
        return []
    root, document = analysis.project.root, analysis.document
    folder = Path(os.path.abspath(document.path)).parent
    found: list[SavedModel] = []
    for base in dict.fromkeys([folder] if document.is_notebook else [folder, root]):
        whole = Path(os.path.normpath(base / path))
        if whole.is_relative_to(root):
            read = analysis.project.saved_model
            found += filter(None, [read(whole) or read(Path(f"{whole}.zip"))])
    return list(dict.fromkeys(found))


def algorithm(saved: SavedModel) -> str | None:
    """None for a policy class that is not the library's. DDPG counts as TD3."""
    policy = saved.data.get("policy_class")
    module = policy.get("__module__") if isinstance(policy, dict) else None
    name = POLICY_MODULES.get(module) if isinstance(module, str) else None
    marked = (each for key, each in MARKS.items() if key in saved.data)
    return next(marked, name) if name == "A2C" else name


def space(saved: SavedModel, name: str) -> Value:
    row = saved.data.get(name)
    match = _CLASS.fullmatch(_text(row, ":type:")) if isinstance(row, dict) else None
    facts = _facts(match[1], row) if match and isinstance(row, dict) else None
    return Space.described(facts) if facts else Unknown("is a space that the file does not show")


def _text(row: Mapping[str, Any], *keys: str) -> str:
    """SB3 writes each attribute of a space as JSON if it can, and else as it prints."""
    value = next((row[key] for key in keys if row.get(key) is not None), "")
    is_flat = isinstance(value, list) and all(isinstance(each, int) for each in value)
    text = str(value) if is_flat or isinstance(value, str | int | float) else ""
    return text if len(text) <= _LONGEST_TEXT else ""


def _wholes(text: str) -> tuple[int, ...] | None:
    return tuple(map(int, _WHOLE.findall(text))) if text and "." not in text else None


def _shape(text: str) -> tuple[int, ...] | None:
    found = _wholes(text)
    return found if found is not None and len(found) <= _MAX_RANK else None


def _numbers(text: str) -> list[float]:
    with suppress(ValueError):
        found = [float(each) for each in re.split(r"[\s,\[\]]+", text) if each]
        return [] if any(map(math.isnan, found)) else found
    return []


def _facts(kind: str, row: Mapping[str, Any]) -> SpaceFacts | None:
    shape, dtype = _shape(_text(row, "_shape", "shape")), dtypes.canonical(_text(row, "dtype"))
    if kind == "Dict":
        children = _children(_text(row, "spaces"))
        return SpaceFacts(kind, children=children) if children else None
    if kind == "Box":
        low, high = (
            _numbers(_text(row, f"{end}_repr")) or _numbers(_text(row, end))
            for end in ("low", "high")
        )
        return SpaceFacts(kind, shape, dtype, min(low, default=None), max(high, default=None))
    counts = _wholes(_text(row, "nvec", "n")) if kind != "MultiBinary" else None
    return SpaceFacts(kind, shape, choices=sum(counts) if counts else None)


def _children(text: str) -> tuple[tuple[str, SpaceFacts], ...]:
    """From a printed dict of spaces. There are none unless each is understood."""
    starts = list(_KEY.finditer(text))
    if text.count("'") != 2 * len(starts) or '"' in text or "\\" in text:
        return ()
    found = []
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=False):
        kind, inside = start[2], text[start.end() : end]
        first = inside.partition(")")[0]
        if kind == "Box" and (match := _BOX_END.search(inside)):
            ends = _numbers(inside[: match.start()]) if "[" not in inside[: match.start()] else []
            low, high = ends if len(ends) == 2 else (None, None)
            facts = SpaceFacts(kind, _shape(f"({match[1]})"), dtypes.canonical(match[2]), low, high)
        elif kind == "Discrete":
            facts = SpaceFacts(kind, (), choices=next(iter(_wholes(first) or ()), None))
        elif kind == "MultiBinary":
            facts = SpaceFacts(kind, _shape(first))
        elif kind == "MultiDiscrete":
            counts = _wholes(first.partition("]")[0]) if "[[" not in first else None
            shape = (len(counts),) if counts else None
            facts = SpaceFacts(kind, shape, choices=sum(counts) if counts else None)
        else:
            return ()
        found.append((start[1], facts))
    return tuple(found)
