"""Conda's environment and lock files."""

from __future__ import annotations

import re

from sb3lint.project.manifests.declarations import (
    Declaration,
    Manifest,
    declare,
    declare_python,
    from_conda,
)
from sb3lint.project.manifests.pip import read_lines

_MATCH_SPEC = re.compile(r"([\w.-]+)([^\[]*)(?:\[(.*)\].*)?")
_VERSION_KEYWORD = re.compile(r"""\bversion\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s,]+))""")
_EXTRA = r"(?:(?<=^gym)|(?<=^gymnasium))-(?:all|atari|box2d|classic.control|mujoco|other|toy.text)$"
_LOCKED = re.compile(
    r"^[ -]*(?:conda|pypi|url): \S*/([a-z][\w-]*?)-(\d+(?:\.\d+)+(?:[ab]\d+)?)[-.+%]"
)


def read(manifest: Manifest) -> list[Declaration]:
    # Many YAML files with "env" in their name configure an RL env instead.
    if not re.search(r"""\bdependencies["']?\s*:""", manifest.text):
        return []
    import yaml

    try:
        tree = yaml.compose(manifest.text, Loader=yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"invalid YAML{f' at line {mark.line + 1}' if mark else ''}") from None

    def items(node: yaml.Node | None, key: str) -> list[yaml.Node]:
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        lists = [v for k, v in pairs if k.value == key and isinstance(v, yaml.SequenceNode)]
        return [item for sequence in lists for item in sequence.value]

    packages = items(tree, "dependencies")
    # pip runs after conda, so what it installs is what stays.
    lines = [
        (node.start_mark.line + 1, node.value.strip())
        for package in packages
        for node in items(package, "pip")
        if isinstance(node, yaml.ScalarNode)
    ]
    found = read_lines(manifest, lines, {manifest.path})
    for node in packages:
        if isinstance(node, yaml.ScalarNode):
            line = node.start_mark.line + 1
            try:
                found += parse_match_spec(node.value, manifest.place(line))
            except ValueError as error:
                manifest.warn(f"not used for versions: {error}", line)
    return found


def read_lock(manifest: Manifest) -> list[Declaration]:
    """`pixi.lock` and `conda-lock.yml`, whose URLs name each package and its version."""
    found: dict[tuple[str, str], Declaration] = {}
    for number, line in enumerate(manifest.text.split("\n"), 1):
        if locked := _LOCKED.search(line):
            for each in declare_package(locked[1], f"=={locked[2]}", manifest.place(number)):
                found.setdefault((each.library, each.specifier), each)
    return list(found.values())


def parse_match_spec(text: str, source: str) -> list[Declaration]:
    """Such as `conda-forge::gym >=0.19,<0.22 py39*`. Raises `ValueError`."""
    spec = _MATCH_SPEC.fullmatch(text.rpartition("::")[2].strip())
    if spec is None:
        return []
    name, rest, bracket = spec.groups()
    if keyword := _VERSION_KEYWORD.search(bracket or ""):
        constraint = keyword[1] or keyword[2] or keyword[3]
    else:
        rest = re.sub(r"\s*([,|])\s*|([<>=])\s+", r"\1\2", rest.strip())
        # A space or a lone `=` after the version begins the build.
        constraint = re.split(r"\s|(?<=[\w*])=", rest)[0]
    return declare_package(name, from_conda(constraint), source)


def declare_package(name: str, specifier: str, source: str) -> list[Declaration]:
    if name == "python":
        return declare_python(specifier, source)
    # Conda has a package for each of gym's extras, which holds gym to its own version.
    library = "torch" if name == "pytorch" else re.sub(_EXTRA, "", name)
    return declare(library, specifier, source)
