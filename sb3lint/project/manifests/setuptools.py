"""`setup.cfg`, and the literals of `setup.py`, which is never run."""

from __future__ import annotations

import ast
import re
import warnings
from contextlib import suppress

from sb3lint.project.manifests.declarations import (
    MENTION,
    Declaration,
    Manifest,
    declare_python,
    parse_requirement,
)
from sb3lint.project.manifests.pip import read_included

_REQUIREMENTS = ("install_requires", "extras_require", "tests_require")
_PYTHON = "python_requires"
_KEYWORDS = (*_REQUIREMENTS, _PYTHON)
_FILE = re.compile(r"[\w./-]+\.(?:txt|in)")


def read_cfg(manifest: Manifest) -> list[Declaration]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(manifest.text, source=manifest.place(None))
    except configparser.Error as error:
        raise ValueError(error.message) from None
    values = [parser.get("options", "install_requires", fallback="")]
    if parser.has_section("options.extras_require"):
        values += parser["options.extras_require"].values()
    python = parser.get("options", "python_requires", fallback="")
    found = declare_python(python, manifest.place_of("^python_requires"))
    for value in values:
        if value.lstrip().startswith("file:"):
            for name in value.partition(":")[2].split(","):
                found += read_included(manifest, name.strip())
            continue
        # On a single line, setuptools takes `;` as the separator.
        for line in value.split("\n" if "\n" in value else ";"):
            text = line.partition(" #")[0].strip()
            found += parse_requirement(text, manifest.place_of(re.escape(text)))
    return found


def read_script(manifest: Manifest) -> list[Declaration]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(manifest.text)
    except SyntaxError as error:
        raise ValueError(f"{error.msg} at line {error.lineno}") from None
    except (RecursionError, MemoryError):
        raise ValueError("nested too deeply") from None
    assigned = _assignments(tree)
    found = []
    for line, text in _strings(assigned, _PYTHON):
        found += declare_python(text, manifest.place(line))
    for keyword in _REQUIREMENTS:
        for line, text in _strings(assigned, keyword):
            if _FILE.fullmatch(text):
                # It may be a piece of a path.
                with suppress(ValueError):
                    found += read_included(manifest, text)
                continue
            for requirement in filter(MENTION.search, text.splitlines()):
                found += parse_requirement(requirement.partition(" #")[0], manifest.place(line))
    return found


def _assignments(tree: ast.Module) -> dict[str, list[ast.expr]]:
    """Everything that is ever put under a name: as a variable, a keyword or a dict's key."""
    assigned: dict[str, list[ast.expr]] = {}
    for node in ast.walk(tree):
        pairs: list[tuple[object, ast.expr | None]] = []
        match node:
            case ast.keyword(arg=name, value=value) if name in _KEYWORDS:
                pairs = [(name, value)]
            case ast.Dict():
                keys = [key.value if isinstance(key, ast.Constant) else None for key in node.keys]
                pairs = [
                    pair for pair in zip(keys, node.values, strict=True) if pair[0] in _KEYWORDS
                ]
            case ast.Assign():
                pairs = [(_variable(target), node.value) for target in node.targets]
            case ast.withitem(optional_vars=ast.Name(id=name)):
                pairs = [(name, node.context_expr)]
            case ast.AnnAssign() | ast.AugAssign():
                pairs = [(_variable(node.target), node.value)]
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append" | "extend")):
                pairs = [(name, argument) for argument in node.args]
        for target, expression in pairs:
            if isinstance(target, str) and expression is not None:
                assigned.setdefault(target, []).append(expression)
    return assigned


def _variable(target: ast.expr) -> str | None:
    if isinstance(target, ast.Subscript):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


def _strings(assigned: dict[str, list[ast.expr]], name: str) -> list[tuple[int, str]]:
    """The string literals that can end up under `name`, each with its line."""
    strings, seen = [], {name}
    pending: list[ast.AST] = [*assigned.get(name, ())]
    while pending:
        match pending.pop():
            case ast.Constant(value=str(text), lineno=line):
                strings.append((line, text))
            case ast.Name(id=variable) if variable not in seen:
                seen.add(variable)
                pending += assigned.get(variable, ())
            case ast.Dict(values=values):
                pending += values
            case ast.JoinedStr() | ast.BinOp(op=ast.Mod()) | ast.Attribute(attr="format"):
                pass  # a piece of a requirement is not one
            case ast.BinOp(left=ast.Constant()):
                pass
            case node:
                pending += ast.iter_child_nodes(node)
    return sorted(strings)
