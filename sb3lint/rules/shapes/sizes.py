"""Lengths, shapes and spaces in words."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.sizes import Dim, Factors, Nameless, terms_of
from sb3lint.analysis.values import Space, Unknown, Value
from sb3lint.rules.wording import listed

_UNNAMED = "?"


def length(size: Dim) -> str:
    """Such as `7`, `2 * n + 1`, `at most window` or `3 * ?`."""
    terms = terms_of(size)
    (factors, step), *more = terms.items()
    if not more and step > 1 and factors and all(isinstance(each, Nameless) for each in factors):
        return f"a multiple of {step}"
    spare = {f: n for f, n in terms.items() if len(f) == 1 and isinstance(f[0], Nameless)}
    rest = {factors: n for factors, n in terms.items() if factors not in spare}
    if rest and spare and set(spare.values()) in ({1}, {-1}):
        return f"at {'least' if 1 in spare.values() else 'most'} {_sum(rest)}"
    return _sum(dict(terms))


def _sum(terms: dict[Factors, int]) -> str:
    words = sorted((not f, n < 0, _term(f, abs(n))) for f, n in terms.items())
    joined = "".join(f" {'-' if is_negative else '+'} {word}" for _, is_negative, word in words)
    return joined.removeprefix(" + ").strip().replace("- ", "-", joined.startswith(" -"))


def _term(factors: Factors, coefficient: int) -> str:
    names = sorted(map(_name, factors), key=lambda name: (name == _UNNAMED, name))
    shown = [str(coefficient)] * (coefficient != 1 or not names) + names
    return " * ".join(shown[: shown.index(_UNNAMED) + 1] if _UNNAMED in shown else shown)


def _name(factor: object) -> str:
    if not isinstance(factor, Unknown):
        return _UNNAMED
    if factor.whole is not None and factor.member == "len":
        return _UNNAMED if (whole := _name(factor.whole)) == _UNNAMED else f"len({whole})"
    key = factor.member[-1] if isinstance(factor.member, tuple) else factor.member
    if isinstance(key, str) and key.isidentifier():
        return key
    node = factor.origin.node if factor.origin and factor.whole is None else None
    return node.value if isinstance(node, cst.Name) else _UNNAMED


def shape(layout: Layout) -> str:
    lengths = [*map(length, layout.dims), *(["..."] if layout.rank is None else [])]
    return f"({', '.join(lengths)}{',' * (layout.rank == 1)})"


def amount(layout: Layout) -> str:
    """Such as "7 values (3 + 4)" or "shape (3, 1)"."""
    if layout.rank == 0:
        return "a single number"
    if len(layout.dims) > 1:
        return f"shape {shape(layout)}"
    if not layout.dims:
        return f"{length(layout.size)} values"
    pieces = f" ({' + '.join(map(length, layout.pieces))})" if layout.pieces else ""
    count = layout.dims[0]
    return f"{length(count)} value{'s' * (count != 1)}{pieces * isinstance(count, int)}"


def space(value: Value) -> str:
    """Such as `Box(4,)` or `Discrete(2)`, as far as it is known."""
    if not isinstance(value, Space) or not value.facts.kind:
        return "a space"
    kind = value.facts.kind
    if value.children is not None:
        parts = [f"{key}: {space(child)}" for key, child in value.children.items()]
        return f"{kind}({', '.join(parts)})"
    if kind == "Discrete" and value.choices is not None:
        return f"Discrete({length(value.choices)})"
    is_shaped = value.layout is not None and bool(value.layout.dims)
    return kind + (shape(value.layout) if is_shaped and value.layout else "")


def keys(names: list[str]) -> str:
    return f"key{'s' * (len(names) > 1)} " + listed([repr(each) for each in names], "and")
