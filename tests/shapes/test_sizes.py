"""Lengths as formulas: what is said of them holds for every value of their unknowns."""

import operator

from hypothesis import given
from hypothesis import strategies as st

from sb3lint.analysis.domain.sizes import differ, floor_quotient, is_at_least, some_length, symbol

UNKNOWNS = {"n": symbol("n"), "m": symbol("m"), "length": some_length()}
FORMULAS = st.recursive(
    st.integers(-4, 9) | st.sampled_from(sorted(UNKNOWNS)),
    lambda inner: (
        st.tuples(st.sampled_from((operator.add, operator.sub, operator.mul)), inner, inner)
        | st.tuples(st.just(floor_quotient), inner, st.integers(1, 4))
    ),
    max_leaves=6,
)
VALUES = st.fixed_dictionaries(
    {"n": st.integers(-5, 9), "m": st.integers(-5, 9), "length": st.integers(0, 9)}
)


def value(formula, names):
    if isinstance(formula, tuple):
        return formula[0](value(formula[1], names), value(formula[2], names))
    return names.get(formula, formula)


@given(FORMULAS, FORMULAS, VALUES)
def test_verdicts_hold_for_any_values(one, other, values):
    sizes = value(one, UNKNOWNS), value(other, UNKNOWNS)
    numbers = value(one, values), value(other, values)
    assert sizes[0] != sizes[1] or numbers[0] == numbers[1]
    assert not differ(*sizes) or numbers[0] != numbers[1]
    assert not is_at_least(*sizes) or numbers[0] >= numbers[1]


def test_what_is_told_apart():
    n, m, length = UNKNOWNS.values()
    assert n + 2 == 2 + n
    assert differ(n + 2, n + 3) and differ(3 * n, 7) and differ(length + 5, 4)
    assert not (differ(n, m) or differ(2 * n, n + 1) or differ(n + 5, 4))
