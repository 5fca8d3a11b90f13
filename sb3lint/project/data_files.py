"""JSON, TOML and YAML files as plain trees that know their lines. Nothing in them is ever run."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NamedTuple

from sb3lint.findings import Span
from sb3lint.project.inputs import STATUS, Inputs
from sb3lint.project.text import decode, parse_toml

MAX_BYTES = 128 * 1024
MAX_VALUES = 10_000
"""With every alias counted as often as it is used."""
MAX_DEPTH = 32

Format = Literal["json", "toml", "pyyaml", "omegaconf"]
"""PyYAML takes `3e-4` for a string. OmegaConf takes it for a float."""

UNREAD: Any = object()
"""A value of a kind that is not modelled, such as a date or a Python object."""

_TAG = "tag:yaml.org,2002:"
_SCALARS = frozenset(_TAG + name for name in ("null", "bool", "int", "float", "str"))
_EXPONENT = re.compile(r"[-+]?[0-9][0-9_]*(?:\.[0-9_]*)?[eE][-+]?[0-9]+$")


class Datum(NamedTuple):
    value: Any
    """A constant, `UNREAD`, or a list or a dict of data."""
    path: str
    span: Span
    """Its key or, in a list, itself."""


def looks_like_a_float(text: str) -> bool:
    return _EXPONENT.match(text) is not None


def exists(path: str, recorded: Inputs) -> bool:
    return bool(recorded.note((STATUS, path), recorded.disk.status(path)))


def read(path: str, form: Format, recorded: Inputs) -> Datum | None:
    """None if the file is absent, malformed or past a cap."""
    if not exists(path, recorded):
        return None
    try:
        with recorded.disk.open(path) as file:
            data = file.read(MAX_BYTES + 1)
        return None if len(data) > MAX_BYTES else _PARSERS[form](decode(data), path)
    except (OSError, ValueError, RecursionError):
        return None


class _Budget:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self, count: int, depth: int) -> None:
        self.spent += count
        if self.spent > MAX_VALUES or depth > MAX_DEPTH:
            raise ValueError("too large")


@cache
def _loader(reads_exponents: bool) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        pass

    if reads_exponents:
        Loader.add_implicit_resolver(_TAG + "float", _EXPONENT, list("-+0123456789"))
    return Loader


def _yaml(text: str, path: str, *, reads_exponents: bool) -> Datum | None:
    import yaml

    budget = _Budget()
    known: dict[yaml.Node, tuple[Any, int]] = {}

    def datum(node: yaml.Node, at: yaml.Node, depth: int) -> Datum:
        if node in known:
            budget.spend(known[node][1], depth)
        else:
            before = budget.spent
            budget.spend(1, depth)
            known[node] = (content(node, depth + 1), budget.spent - before)
        start, end = at.start_mark, at.end_mark
        span = Span(None, start.line + 1, start.column + 1, end.line + 1, end.column + 1)
        return Datum(known[node][0], path, span)

    def content(node: yaml.Node, depth: int) -> Any:
        if node.tag in _SCALARS:
            return loader.construct_object(node)
        if node.tag == _TAG + "seq" and isinstance(node, yaml.SequenceNode):
            return [datum(item, item, depth) for item in node.value]
        if node.tag != _TAG + "map" or not isinstance(node, yaml.MappingNode):
            return UNREAD
        merged: dict[Any, Datum] = {}
        own: dict[Any, Datum] = {}
        for key, value in node.value:
            if key.tag == _TAG + "merge":
                sources = value.value if isinstance(value, yaml.SequenceNode) else [value]
                for source in reversed(sources):
                    merged.update(datum(source, key, depth).value)
            elif key.tag in _SCALARS:
                own[loader.construct_object(key)] = datum(value, key, depth)
            else:
                return UNREAD
        return merged | own

    try:
        loader = _loader(reads_exponents)(text)
        root = loader.get_single_node()
        return None if root is None else datum(root, root, 0)
    except (yaml.YAMLError, LookupError, TypeError, OverflowError):
        return None


def _placed(data: Any, outline: Datum, budget: _Budget, depth: int = 0) -> Datum:
    """Parsed data, at the lines of an outline of the same file."""
    budget.spend(1, depth)
    inner = outline.value
    if isinstance(data, dict):
        lines = inner if isinstance(inner, dict) else {}
        data = {
            key: _placed(item, lines.get(key) or outline._replace(value=None), budget, depth + 1)
            for key, item in data.items()
        }
    elif isinstance(data, list):
        rows = inner if isinstance(inner, list) else [outline._replace(value=None)] * len(data)
        data = [_placed(*pair, budget, depth + 1) for pair in zip(data, rows, strict=True)]
    elif not (data is None or isinstance(data, str | int | float)):
        data = UNREAD
    return outline._replace(value=data)


def _json(text: str, path: str) -> Datum:
    data = json.loads(text)
    # The json module keeps no positions, and YAML can read JSON once its tabs are spaces.
    outline = _yaml(text.replace("\t", " "), path, reads_exponents=True)
    return _placed(data, outline or Datum(None, path, Span(None, 1, 1, 1, 1)), _Budget())


_TOML_KEY = re.compile(r"""[ \t]*(\[*)[ \t]*([-\w."']+)[ \t]*[]=]""")


def _toml(text: str, path: str) -> Datum:
    data = parse_toml(text)
    # tomllib keeps no positions either: a key stands where a line starts with it.
    outline = Datum({}, path, Span(None, 1, 1, 1, 1))
    table: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := _TOML_KEY.match(line):
            keys = [key.strip("\"'") for key in found[2].split(".")]
            table, keys = (keys, []) if found[1] else (table, keys)
            span = Span(None, number, found.start(2) + 1, number, found.end(2) + 1)
            holder = outline
            for key in (*table, *keys)[:MAX_DEPTH]:
                holder = holder.value.setdefault(key, Datum({}, path, span))
    return _placed(data, outline, _Budget())


_PARSERS: dict[Format, Callable[[str, str], Datum | None]] = {
    "json": _json,
    "toml": _toml,
    "pyyaml": lambda text, path: _yaml(text, path, reads_exponents=False),
    "omegaconf": lambda text, path: _yaml(text, path, reads_exponents=True),
}
