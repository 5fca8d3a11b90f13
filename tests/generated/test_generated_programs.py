"""A quick sample of each family; scripts/judge_programs.py runs thousands."""

import pytest

from tests.generated.harness import FAMILIES, Program, generate, judge, listing

pytestmark = pytest.mark.proof
SAMPLE = 60
MISTAKE = """\
import gymnasium as gym
env = gym.make("CartPole-v1")
env.reset()
obs, reward, done, info = env.step(0)
"""
# It changes the library behind the checker's back, which no finding allows for.
OLD_STEP = """\
from gymnasium.wrappers import TimeLimit
TimeLimit.step = lambda self, action: (0, 0, False, {})
"""


@pytest.mark.parametrize("family", FAMILIES)
def test_no_program_contradicts_the_checker(family, server, tmp_path):
    programs = {f"{family}-{seed}": generate(family, seed) for seed in range(SAMPLE)}
    verdicts = judge(server, programs, tmp_path)
    wrong = [(each, "\n".join(each.contradictions)) for each in verdicts if each.contradictions]
    assert not wrong, "\n".join(f"{v.name}: {why}\n{listing(v.program)}" for v, why in wrong)
    assert any(each.found for each in verdicts)
    assert not all(each.crashed for each in verdicts)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_seed_gives_one_program(family):
    assert generate(family, 7) == generate(family, 7) != generate(family, 8)


def test_the_judge_tells_a_right_finding_from_a_wrong_one(server, tmp_path):
    programs = {
        "right": Program({"main.py": MISTAKE}),
        "wrong": Program({"main.py": "import patch\n" + MISTAKE}, {"patch.py": OLD_STEP}),
    }
    right, wrong = judge(server, programs, tmp_path)
    assert (right.crashed, right.found, right.fixed, right.contradictions) == (True, True, True, ())
    assert not wrong.crashed and not wrong.found
    false_alarm, harm = wrong.contradictions
    assert "main.py:5 did not raise: SB101" in false_alarm
    assert "now fails after --fix" in harm
