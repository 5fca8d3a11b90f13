"""Each shape of `done` is run before and after: the episode must end on the same step."""

import itertools
from textwrap import dedent, indent

import pytest

ENV = """\
import gym

LIMIT = 4


class Walk(gym.Env):
    def __init__(self):
        self.action_space = self.observation_space = gym.spaces.Discrete(9)
        self.path = [0, 0, 0, 0]

    def reset(self):
        self.t, self.x, self.left, self.done = 0, 0, LIMIT, False
        return 0

    def late(self):
        return self.t >= LIMIT

    def outcome(self):
        return self.x, 0.0, self.x >= 3, {}

    def step(self, action):
        self.t += 1
        self.left -= 1
        self.x += action
"""
RETURN = "\nreturn self.x, 1.0, done, {}"
SPLIT = {
    "or": "done = self.x >= 3 or self.t >= LIMIT" + RETURN,
    "annotated": "done: bool = self.x >= 3 or self.t >= LIMIT" + RETURN,
    "reversed": "done = bool(LIMIT <= self.t or self.x >= 3)" + RETURN,
    "countdown": "done = True if self.x >= 3 or self.left == 0 else False" + RETURN,
    "named": "late = self.t > LIMIT - 1\ndone = self.x >= 3 or late" + RETURN,
    "method": "done = self.x >= 3 or self.late()" + RETURN,
    "inline": "return self.x, 1.0, self.x >= 3 or self.t >= LIMIT, {}",
    "list": "return [self.x, 1.0, self.x >= 3 or self.t >= LIMIT, {}]",
    "shielded": "done = self.t >= len(self.path) or self.x + self.path[self.t] >= 3" + RETURN,
    "ifs": "done = False\nif self.x >= 3:\n    done = True\nif self.t >= LIMIT: done = True"
    + RETURN,
    "elif": """
        if self.x >= 3:
            done = True
        elif self.t == LIMIT:
            done = True
        else:
            done = False
        return self.x, (5.0 if done else 1.0), done, {"over": not done}""",
    "if-or": "done = False\nif self.x >= 3 or self.t >= LIMIT:\n    done = True" + RETURN,
    "carried": "done = self.x >= 3\ndone = done or self.t >= LIMIT" + RETURN,
    "unpacked": "x, done = self.x, self.x >= 3\nif self.t >= LIMIT:\n    done = True" + RETURN,
    "early-returns": """
        if self.x >= 3:
            return self.x, 1.0, True, {}
        if self.t >= LIMIT:
            return self.x, 0.0, True, {}
        return self.x, 0.0, False, {}""",
    "lines": """
        done = (
            self.x >= 3  # arrived
            or self.t >= LIMIT
        )
        return (
            self.x,
            1.0,
            done,
            {},
        )""",
    "attribute": """
        if self.x >= 3:
            self.done = True
        if self.t >= LIMIT:
            self.done = True
        return self.x, 1.0, self.done, {}""",
    "marked": """
        info = {}
        done = self.x >= 3
        if self.t * 2 >= 8:
            info["TimeLimit.truncated"] = not done
            done = True
        return self.x, 1.0, done, info""",
}
UNSPLIT = {
    "position": "done = self.x >= 3" + RETURN,
    "conjunction": "done = self.t >= LIMIT and self.x > 0" + RETURN,
    "moving-bound": "done = self.t >= self.x + 2" + RETURN,
    "twice-moved": "self.t += action\ndone = self.t >= LIMIT" + RETURN,
    "delegated": "return self.outcome()",
}


def source(body):
    return ENV + indent(dedent(body).strip("\n"), " " * 8) + "\n"


def episode(code, actions):
    scope = {}
    exec(code, scope)
    env = scope["Walk"]()
    env.reset()
    results = []
    for action in actions:
        results.append(tuple(env.step(action)))
        if any(results[-1][2:-1]):
            break
    return results


@pytest.mark.parametrize("shape", [*SPLIT, *UNSPLIT])
def test_episodes_end_where_they_did(shape, migrate):
    old = source({**SPLIT, **UNSPLIT}[shape])
    new = migrate(old)[0]["main"]
    assert old.count("#") == new.count("#")
    for actions in itertools.product((0, 1, 3), repeat=4):
        joined = [(o, r, a or b, info) for o, r, a, b, info in episode(new, actions)]
        assert joined == episode(old, actions), new


@pytest.mark.parametrize("shape", SPLIT)
def test_a_step_limit_truncates_and_a_goal_terminates(shape, migrate):
    after, report = migrate(source(SPLIT[shape]))
    assert episode(after["main"], [0] * 4)[-1][2:4] == (False, True), after["main"]
    assert episode(after["main"], [3])[-1][2:4] == (True, False), after["main"]
    assert "step limit became `truncated`" in report


@pytest.mark.parametrize("shape", UNSPLIT)
def test_anything_else_terminates_and_the_report_says_so(shape, migrate):
    after, report = migrate(source(UNSPLIT[shape]))
    assert episode(after["main"], [1, 1, 1, 1] if shape != "moving-bound" else [0] * 4)[-1][
        2:4
    ] == (
        True,
        False,
    )
    line = after["main"].splitlines().index("    def step(self, action):") + 1
    assert f"main.py:{line}: `done` became `terminated`" in report
