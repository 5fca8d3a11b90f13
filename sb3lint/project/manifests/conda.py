"""Conda's environment files."""

from __future__ import annotations

import re

from sb3lint.project.manifests.declarations import Declaration, Manifest
from sb3lint.project.manifests.pip import read_lines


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
    lines += [
        (node.start_mark.line + 1, _as_requirement(node.value))
        for node in packages
        if isinstance(node, yaml.ScalarNode)
    ]
    return read_lines(manifest, lines, {manifest.path})


def _as_requirement(match_spec: str) -> str:
    """Drop the channel, and the build after an exact version."""
    return re.sub(r"(==[\w.]+)[= ]\S+$", r"\1", match_spec.rpartition("::")[2].strip())
