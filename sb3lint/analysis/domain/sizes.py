"""Whole numbers that are known only in terms of others, such as `self.n + 2`."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping

Factors = tuple[Hashable, ...]

_MAX_TERMS = 24
_MAX_FACTORS = 8
_LARGEST = 10**18


class Nameless:
    """A factor of which nothing is known but that it is not negative."""

    __slots__ = ()


class Size:
    """A polynomial with whole coefficients. Its factors are unknown whole numbers, by identity."""

    __slots__ = ("terms",)

    def __init__(self, terms: Mapping[Factors, int]) -> None:
        self.terms = terms

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Size) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __add__(self, other: Dim) -> Dim:
        return _gathered([*self.terms.items(), *terms_of(other).items()])

    def __mul__(self, other: Dim) -> Dim:
        return _gathered(
            (tuple(sorted(mine + theirs, key=hash)), one * two)
            for mine, one in self.terms.items()
            for theirs, two in terms_of(other).items()
        )

    def __sub__(self, other: Dim) -> Dim:
        return self + other * -1

    def __rsub__(self, other: int) -> Dim:
        return self * -1 + other

    __radd__, __rmul__ = __add__, __mul__


Dim = int | Size


def symbol(factor: Hashable) -> Size:
    return Size({(factor,): 1})


def some_length() -> Size:
    return symbol(Nameless())


def terms_of(size: Dim) -> Mapping[Factors, int]:
    return size.terms if isinstance(size, Size) else {(): size}


def _gathered(terms: Iterable[tuple[Factors, int]]) -> Dim:
    sums: dict[Factors, int] = {}
    for factors, coefficient in terms:
        sums[factors] = sums.get(factors, 0) + coefficient
    kept = {factors: coefficient for factors, coefficient in sums.items() if coefficient}
    if len(kept) > _MAX_TERMS or any(
        len(factors) > _MAX_FACTORS or abs(coefficient) > _LARGEST
        for factors, coefficient in kept.items()
    ):
        return symbol(object())
    return Size(kept) if any(kept) else kept.get((), 0)


def total(sizes: Iterable[Dim]) -> Dim:
    return _gathered(term for size in sizes for term in terms_of(size).items())


def product(sizes: Iterable[Dim]) -> Dim:
    result: Dim = 1
    for size in sizes:
        result = result * size
    return result


def quotient(size: Dim, divisor: Dim) -> Dim | None:
    """None unless the division is plainly exact."""
    if size == divisor != 0:
        return 1
    (by_factors, by), *more = terms_of(divisor).items()
    divided = []
    for factors, coefficient in terms_of(size).items():
        left = list(factors)
        for factor in by_factors:
            if factor not in left:
                return None
            left.remove(factor)
        if more or by == 0 or coefficient % by:
            return None
        divided.append((tuple(left), coefficient // by))
    return _gathered(divided)


def floor_quotient(size: Dim, divisor: Dim) -> Dim:
    if isinstance(size, int) and isinstance(divisor, int) and divisor:
        return size // divisor
    constant = terms_of(size).get((), 0)
    if isinstance(divisor, int) and (whole := quotient(size - constant, divisor)) is not None:
        return whole + constant // divisor
    exact = quotient(size, divisor)
    return symbol((size, divisor)) if exact is None else exact


def is_named(size: Dim) -> bool:
    """Each of its factors stands for a value of the program, so another length can share it."""
    return not any(isinstance(each, Nameless) for factors in terms_of(size) for each in factors)


def is_at_least(size: Dim, bound: Dim) -> bool:
    """Whatever the factors are."""
    return all(
        coefficient >= 0 and all(isinstance(factor, Nameless) for factor in factors)
        for factors, coefficient in terms_of(size - bound).items()
    )


def differ(one: Dim, other: Dim) -> bool:
    """Whatever the factors are: `3 * n` is never 7, and a length plus 5 is never 4."""
    gap = terms_of(one - other)
    constant = gap.get((), 0)
    step = math.gcd(*(coefficient for factors, coefficient in gap.items() if factors))
    if constant % step if step else constant:
        return True
    return is_at_least(one, other + 1) or is_at_least(other, one + 1)
