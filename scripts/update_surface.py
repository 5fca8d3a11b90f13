"""Regenerate the tables of which release has which name, attribute and keyword.

    python scripts/update_surface.py [--wheels DIR]

Run it after update_knowledge.py, once history.py lists the new release. Every release of SB3,
sb3-contrib and Gymnasium is unpacked, without its dependencies, and only read.
"""

from __future__ import annotations

import argparse
import ast
import itertools
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from library_source import Definition, Libraries
from update_knowledge import attributes, download, foreign_bases, write

from sb3lint.knowledge import symbols
from sb3lint.knowledge.generated import tables
from sb3lint.knowledge.history import RELEASES
from sb3lint.knowledge.schema import Symbol, Version
from sb3lint.knowledge.surface import ANY_ATTRIBUTE, ANY_KEYWORD, SB3_PACKAGES

NO_CONTRIB = {
    *((0, 6, 0), (0, 7, 0), (0, 8, 0), (0, 9, 0)),
    *((2, 3, 1), (2, 3, 2), (2, 4, 1)),
}
"""SB3's releases that have no sb3-contrib of the same number."""

KNOWN_BASES = (".Module", ".Mapping", ".Sequence")
"""Of the bases outside these libraries, those whose attributes are listed."""
OPEN_PACKAGE = "gymnasium.envs"
"""People copy their own envs into it."""

Presence = defaultdict[str, set[Version]]
"""A word to the releases that have it."""
Table = defaultdict[str, Presence]


def text(version: Version) -> str:
    return ".".join(map(str, version))


def unpacked(package: str, version: Version, wheels: Path) -> Path:
    folder = wheels / f"{package}-{text(version)}"
    if not folder.exists():
        download(f"{package}=={text(version)}", folder)
    return folder / package


def bound_names(node: ast.AST) -> Iterator[str]:
    """What a module binds, on any path."""
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            yield node.name
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
        case ast.Name(ctx=ast.Store()):
            yield node.id
        case ast.Assign(targets=[ast.Name("__all__")], value=ast.List(listed)):
            # Gymnasium imports some of these on first use.
            yield from (each.value for each in listed if isinstance(each, ast.Constant))
        case ast.ListComp() | ast.DictComp() | ast.SetComp() | ast.GeneratorExp():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from bound_names(child)


def module_names(folder: Path, read: Mapping[str, Iterable[str]]) -> dict[str, set[str]]:
    """`read` adds the names that star imports bring."""
    found: dict[str, set[str]] = defaultdict(set)
    for path in folder.rglob("*.py"):
        parts = path.relative_to(folder.parent).with_suffix("").parts
        parts = parts[:-1] if parts[-1] == "__init__" else parts
        module = ".".join(parts)
        names = {*bound_names(ast.parse(path.read_bytes())), *read.get(module, ())}
        found[module] |= {name for name in names if name != "*" and not name.startswith("__")}
        for depth in range(1, len(parts)):
            found[".".join(parts[:depth])].add(parts[depth])
    return found


def definition_of(symbol: Symbol, libraries: Libraries) -> Definition | None:
    """Where it is today, or else the only thing of its name."""
    found = libraries.resolve(f"{symbol.module}.{symbol.name}")
    if isinstance(found, Definition):
        return found
    namesakes = [
        target
        for names in libraries.modules.values()
        if isinstance(target := names.get(symbol.name), Definition)
        and target.package == symbol.package
    ]
    return namesakes[0] if len(namesakes) == 1 else None


def keywords(function: ast.FunctionDef) -> list[str]:
    given = function.args
    names = [each.arg for each in given.args + given.kwonlyargs if each.arg not in ("self", "cls")]
    return names + [ANY_KEYWORD] * (given.kwarg is not None)


def members(definition: Definition) -> Iterator[str]:
    """Its attributes, and "method:keyword" for each keyword; ":keyword" for a call of itself."""
    node = definition.node
    if isinstance(node, ast.FunctionDef):
        yield from (f":{keyword}" for keyword in ("", *keywords(node)))
        return
    own = attributes(definition)
    yield from own
    if not all(base.endswith(KNOWN_BASES) for base in foreign_bases(definition)):
        yield ANY_ATTRIBUTE
    if constructor := next(definition.methods("__init__"), None):
        yield from (f":{keyword}" for keyword in ("", *keywords(constructor)))
    elif not (foreign_bases(definition) or node.decorator_list):
        yield ":"
    for name in own:
        method = next(definition.methods(name), None)
        decorators = " ".join(map(ast.unparse, method.decorator_list)) if method else ""
        if method and not name.startswith("_") and not {"property", "setter"} & words(decorators):
            yield from (f"{name}:{keyword}" for keyword in ("", *keywords(method)))


def words(decorators: str) -> set[str]:
    return set(decorators.replace(".", " ").split())


def spans(present: set[Version], releases: Sequence[Version]) -> str:
    """Such as "1.1.0-1.7.0 2.0.0-": from the first release with it to the first without."""
    edges = [next(run) for _, run in itertools.groupby(releases, present.__contains__)]
    edges = edges if releases[0] in present else edges[1:]
    marks = ["" if edge == releases[0] else text(edge) for edge in edges]
    return " ".join(map("-".join, itertools.zip_longest(marks[::2], marks[1::2], fillvalue="")))


def row(presence: Mapping[str, set[Version]], releases: Sequence[Version]) -> dict[str, str]:
    grouped = defaultdict(list)
    for word in sorted(presence):
        grouped[spans(presence[word], releases)].append(word)
    return {when: " ".join(grouped[when]) for when in sorted(grouped)}


def symbol_rows(found: Mapping[str, Presence], releases: Sequence[Version]) -> dict[str, Any]:
    """Each holds only what differs from its first base."""
    rows = {}
    for key, own in found.items():
        base = next((each for each in symbols.by_key(key).bases if each in found), None)
        inherited = found[base] if base else {}
        exists = own[""]
        differing = {
            word: own.get(word, set())
            for word in {*own, *inherited} - {""}
            if own.get(word, set()) != inherited.get(word, set()) & exists
        }
        rows[key] = {"in": spans(exists, releases), "base": base, "has": row(differing, releases)}
    return rows


@dataclass
class Surface:
    """Of one library, over all of its releases."""

    packages: Sequence[str]
    modules: Table = field(default_factory=lambda: defaultdict(lambda: defaultdict(set)))
    members: Table = field(default_factory=lambda: defaultdict(lambda: defaultdict(set)))

    def read(self, version: Version, folders: Iterable[Path]) -> None:
        libraries = Libraries()
        for folder in folders:
            libraries.modules |= libraries.read(folder)
            for module, names in module_names(folder, libraries.modules).items():
                if not module.startswith(OPEN_PACKAGE):
                    presence = self.modules[module]
                    for name in names:
                        presence[name].add(version)
        for key in (key for each in self.packages for key in tables(each)["symbols"]):
            if definition := definition_of(symbols.by_key(key), libraries):
                for word in ("", *members(definition)):
                    self.members[key][word].add(version)


def read_sb3(wheels: Path) -> Surface:
    surface = Surface(SB3_PACKAGES)
    contrib: list[Path] = []
    for version in RELEASES["sb3"]:
        if version not in NO_CONTRIB:
            contrib = [unpacked("sb3_contrib", version, wheels)]
        surface.read(version, [unpacked("stable_baselines3", version, wheels), *contrib])
    return surface


def read_gymnasium(wheels: Path) -> Surface:
    surface = Surface(["gymnasium"])
    for version in RELEASES["gymnasium"]:
        surface.read(version, [unpacked("gymnasium", version, wheels)])
    return surface


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--wheels", type=Path, help="keep the unpacked releases in this folder")
    given = parser.parse_args().wheels
    for library, read in (("sb3", read_sb3), ("gymnasium", read_gymnasium)):
        with tempfile.TemporaryDirectory() as scratch:
            surface, releases = read(given or Path(scratch)), RELEASES[library]
        modules = {module: row(names, releases) for module, names in surface.modules.items()}
        write(f"{library}_names", {"modules": modules})
        write(f"{library}_members", {"symbols": symbol_rows(surface.members, releases)})


if __name__ == "__main__":
    main()
