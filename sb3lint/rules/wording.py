"""The phrases that messages share."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Instance, Model, Value, VecEnv, VectorEnv

_LONGEST_QUOTE = 40


def quote(site: Site, node: cst.CSTNode | None, otherwise: str) -> str:
    """A node's source in backticks, if it is short."""
    text = site.document.text(site.document.span(node)) if node else ""
    fits = 0 < len(text) <= _LONGEST_QUOTE and text.isprintable()
    return f"`{text}`" if fits else otherwise


def receiver(site: Site, otherwise: str = "The env") -> str:
    """What the attribute or method at `site` is looked up on."""
    return quote(site, syntax.receiver(site.node), otherwise)


def place(analysis: Analysis, site: Site) -> str:
    span = site.document.span(site.node)
    line = f"line {span.line}" if span.cell is None else f"cell {span.cell}, line {span.line}"
    return line if site.document is analysis.document else f"{site.document.path.name}, {line}"


def kind_of(value: Value) -> str:
    if isinstance(value, VecEnv):
        return "a VecEnv"
    if isinstance(value, Env):
        own = next((layer.cls.name for layer in value.layers if layer.cls), None)
        named = {"gymnasium": "a Gymnasium env", "gym": "a gym env"}
        return named.get(
            value.core.package or value.package or "",
            f"an env of class `{own}`" if own else "a single env",
        )
    if isinstance(value, VectorEnv):
        return "a Gymnasium vector env"
    return "a model" if isinstance(value, Model) else "an object"


def introduce(analysis: Analysis, site: Site, value: Instance) -> str:
    """Such as "`env` is a Gymnasium env (line 8)"."""
    return f"{receiver(site)} is {kind_of(value)} ({place(analysis, value.origin)})"


def algorithm(model: Model) -> str:
    return model.class_name or "the algorithm"


def dotted_version(version: Sequence[int]) -> str:
    return ".".join(map(str, version)).removesuffix(".0")


def listed(words: Sequence[str], last: str = "or") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
