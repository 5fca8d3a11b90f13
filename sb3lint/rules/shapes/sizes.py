"""Lengths, shapes and spaces in words."""

from __future__ import annotations

import copy
import math

import libcst as cst

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.sizes import Dim, Factors, Nameless, Size, symbol, terms_of
from sb3lint.analysis.values import Space, Unknown, Value
from sb3lint.rules.wording import listed

_UNNAMED = "?"
_LETTERS = "nmkjpqrs"
_MAX_SPELT_OUT = 2
"""Terms that both sides of a message may repeat."""


def length(size: Dim) -> str:
    """Such as `7`, `2 * n + 1`, `at most window` or `3 * ? + 1`. It has at most one `?`."""
    terms = terms_of(size)
    vague = {factors: n for factors, n in terms.items() if _is_vague(factors)}
    rest = {factors: n for factors, n in terms.items() if factors not in vague and n}
    if not vague:
        return _sum(dict(terms))
    step = math.gcd(*vague.values())
    signs = {n > 0 for n in vague.values()}
    is_bound = len(signs) == 1 and all(isinstance(e, Nameless) for each in vague for e in each)
    if is_bound and rest and step == 1:
        return f"at {'least' if True in signs else 'most'} {_sum(rest)}"
    if len(vague) > 1:
        vague = {(Nameless(),): -step if signs == {False} else step}
        if not is_bound and rest.get((), 0) % step == 0:
            rest.pop((), None)
    if step > 1 and not rest and all(_name(e) == _UNNAMED for each in vague for e in each):
        return f"a multiple of {step}"
    return _sum(rest | vague)


def lengths(one: Dim, other: Dim) -> tuple[str, str]:
    """For the two sides of a message."""
    one, other = _shortened(one, other, _free_letters(one, other)[0])
    return length(one), length(other)


def _shortened(one: Dim, other: Dim, letter: str) -> tuple[Dim, Dim]:
    """With a letter for what they have in common, if that is long or has no name."""
    theirs = terms_of(other)
    shared = {f: n for f, n in terms_of(one).items() if f and theirs.get(f) == n}
    if len(shared) <= _MAX_SPELT_OUT and not any(map(_is_vague, shared)):
        return one, other
    change = symbol(letter) - Size(shared)
    return one + change, other + change


def _free_letters(*dims: Dim) -> list[str]:
    taken = {_name(each) for dim in dims for factors in terms_of(dim) for each in factors}
    return [each for each in _LETTERS if each not in taken] or [_UNNAMED]


def side_by_side(one: Layout, other: Layout) -> tuple[Layout, Layout]:
    """The two as a message shows them, axis by axis. They are good for nothing but words."""
    ours, theirs = (list(each.dims or (each.size,)) for each in (one, other))
    letters = _free_letters(*ours, *theirs)
    for axis in range(min(len(ours), len(theirs), len(letters))):
        ours[axis], theirs[axis] = _shortened(ours[axis], theirs[axis], letters[axis])
    return _with_lengths(one, ours), _with_lengths(other, theirs)


def _with_lengths(layout: Layout, dims: list[Dim]) -> Layout:
    if layout.dims:
        return layout._replace(dims=tuple(dims))
    return layout if layout.rest is None else layout._replace(rest=dims[0])


def _is_vague(factors: Factors) -> bool:
    return _UNNAMED in map(_name, factors)


def _sum(terms: dict[Factors, int]) -> str:
    words = sorted((not f, n < 0, _term(f, abs(n))) for f, n in terms.items())
    joined = "".join(f" {'-' if is_negative else '+'} {word}" for _, is_negative, word in words)
    return joined.removeprefix(" + ").strip().replace("- ", "-", joined.startswith(" -"))


def _term(factors: Factors, coefficient: int) -> str:
    names = sorted(map(_name, factors), key=lambda name: (name == _UNNAMED, name))
    shown = [str(coefficient)] * (coefficient != 1 or not names) + names
    return " * ".join(shown[: shown.index(_UNNAMED) + 1] if _UNNAMED in shown else shown)


def _name(factor: object) -> str:
    if isinstance(factor, str):
        return factor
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


def extent(layout: Layout) -> str:
    """Such as "shape (3, ?)", or "2 axes" where no length is known."""
    if len(layout.dims) < 2 or any(length(each) != _UNNAMED for each in layout.dims):
        return f"shape {shape(layout)}"
    return f"{'at least ' * (layout.rank is None)}{len(layout.dims)} axes"


def count(layout: Layout) -> str:
    """Of the values in a layout that is taken to be flat."""
    return length(layout.dims[0] if layout.dims else layout.size)


def amount(layout: Layout) -> str:
    """Such as "7 values (3 + 4)" or "shape (3, 1)"."""
    if layout.rank == 0:
        return "a single number"
    if len(layout.dims) > 1:
        return extent(layout)
    words = count(layout)
    is_sum = layout.pieces and all(isinstance(each, int) for each in layout.pieces)
    pieces = f" ({' + '.join(map(length, layout.pieces))})" if is_sum else ""
    return f"{words} value{'s' * (words not in ('1', 'at least 1', 'at most 1'))}{pieces}"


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
    if value.layout is None or not value.layout.dims:
        return kind
    words = extent(value.layout)
    return f"a {kind} with {words}" if words.endswith("axes") else kind + shape(value.layout)


def spaces(one: Space, other: Space) -> tuple[str, str]:
    """For the two sides of a message."""
    one, other = copy.copy(one), copy.copy(other)
    if one.layout and other.layout:
        one.layout, other.layout = side_by_side(one.layout, other.layout)
    if one.choices is not None and other.choices is not None:
        letter = _free_letters(one.choices, other.choices)[0]
        one.choices, other.choices = _shortened(one.choices, other.choices, letter)
    return space(one), space(other)


def keys(names: list[str]) -> str:
    return f"key{'s' * (len(names) > 1)} " + listed([repr(each) for each in names], "and")
