"""Lengths that are not known, as messages put them."""

import pytest

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.sizes import some_length, symbol
from sb3lint.api import check_source
from sb3lint.rules.shapes import sizes

A, B = some_length(), some_length()
X, Y = symbol(object()), symbol(object())
N, WINDOW = symbol("n"), symbol("window")
ENV = """\
import gymnasium as gym
import numpy as np
import simulator


class Arm(gym.Env):
    def __init__(self, arms, legs, eyes):
        self.arms, self.legs, self.eyes = arms, legs, eyes
        self.a, self.b = simulator.count("a"), simulator.count("b")
        self.observation_space = gym.spaces.Box(-1, 1, {shape})
        self.action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        obs = {observation}
        obs += 0.5
        return obs, {{}}
"""


@pytest.mark.parametrize(
    ("size", "words"),
    [
        (2 * N + 1, "2 * n + 1"),
        (WINDOW - A, "at most window"),
        (4 * A + B + 9, "at least 9"),
        (4 * A + 8 * B + 8, "4 * ? + 8"),
        (WINDOW * X, "window * ?"),
        (A + B, "?"),
        (X + Y - A + 2, "?"),
        (2 * X + 4 * Y + 3, "2 * ? + 3"),
        (32 * (X - 5) * (Y - 5), "a multiple of 32"),
    ],
)
def test_a_length_has_one_question_mark_at_most(size, words):
    assert sizes.length(size) == words


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        (WINDOW + 2, WINDOW + 3, ("window + 2", "window + 3")),
        (A + B + 2, A + B + 3, ("n + 2", "n + 3")),
        (32 * X * Y, 32 * X * Y + 64, ("n", "n + 64")),
        (N + X, N + X + 1, ("m", "m + 1")),
    ],
)
def test_what_both_sides_share_gets_a_letter(one, other, words):
    assert sizes.lengths(one, other) == words


def test_axes_are_counted_where_no_length_is_known():
    assert sizes.amount(Layout((X, Y, A))) == "3 axes"
    assert sizes.amount(Layout((X, 3))) == "shape (?, 3)"
    assert sizes.amount(Layout((A + 1,))) == "at least 1 value"


@pytest.mark.parametrize(
    ("shape", "observation", "message"),
    [
        (
            "(2 * arms * legs + 4 * legs + eyes + 1,)",
            "np.zeros(self.eyes + 2 * self.legs * (self.arms + 2))",
            "`reset` returns n values, and `observation_space` (line 10) holds n + 1",
        ),
        (
            "(self.a + self.b, self.a)",
            "np.zeros((self.a + self.b + 1, self.a))",
            "`reset` returns shape (n + 1, m), and `observation_space` (line 10) has shape (n, m)",
        ),
        (
            "(4, 5)",
            "np.array([simulator.row() for _ in range(3)])",
            "`reset` returns shape (3, ...), and `observation_space` (line 10) has shape (4, 5)",
        ),
    ],
)
def test_a_finding_shows_where_the_sides_differ(shape, observation, message):
    found = check_source(ENV.format(shape=shape, observation=observation))
    assert [each.message for each in found] == [message]
