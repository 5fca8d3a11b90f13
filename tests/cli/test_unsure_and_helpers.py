import json

import pytest

from tests.cli.test_flake8_plugin import flake8

ESCAPED = """\
import gymnasium as gym
import outside
env = gym.make("CartPole-v1")
outside.patch(env)
obs, reward, done, info = env.step(0)
"""
HELPER = "def play(env):\n    obs, reward, done, info = env.step([0])\n"
CALLER = 'import gymnasium as gym\nfrom helper import play\nplay(gym.make("CartPole-v1"))\n'
VEC_CALLER = """\
from stable_baselines3.common.env_util import make_vec_env
from helper import play
play(make_vec_env("CartPole-v1"))
"""
GRID = """\
import gymnasium as gym
import numpy as np
class Grid(gym.Env):
    def __init__(self, size):
        self.size, self.action_space = size, gym.spaces.Discrete(2)
        self.observation_space = gym.spaces.Box(0, 1, (6,))
    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.zeros(self.size).ravel(), {}
"""


def test_an_unsure_finding_is_counted_and_does_not_fail_the_run(project, command):
    project({"a.py": ESCAPED})
    done = command()
    assert done.status == 0
    assert "1 unsure finding not shown" in done.out


def test_unsure_findings_say_what_they_trust_and_have_no_safe_fix(project, command):
    project({"a.py": ESCAPED})
    done = command("--unsure", "--output-format=json")
    (finding,) = json.loads(done.out)
    assert (done.status, finding["doubts"], finding["fix"]["safe"]) == (1, ["escaped"], False)
    assert "was not followed" in finding["message"]


def test_unsure_is_a_setting_and_a_flake8_option(project, found):
    project({"a.py": ESCAPED})
    assert (flake8(), len(flake8("--unsure"))) == ([], 1)
    project({"pyproject.toml": "[tool.sb3lint]\nunsure = true\n"})
    assert (found(), len(flake8()), found("--no-unsure")) == (["a.py SB101"], 1, [])


def test_a_noqa_on_an_unsure_finding_counts_as_used(project, found):
    project({"a.py": ESCAPED.rstrip() + "  # noqa: SB101\n"})
    assert found("--extend-select=SB002") == []


@pytest.mark.parametrize(
    ("paths", "place"), [(["helper.py"], "helper.py"), (["main.py"], "main.py"), ([], "helper.py")]
)
def test_a_finding_stands_on_the_line_to_change(paths, place, project, found):
    project({"helper.py": HELPER, "main.py": CALLER})
    assert found(*paths) == found(*paths) == [f"{place} SB101"]


def test_flake8_finds_in_a_helper_what_its_callers_cause(project):
    project({"helper.py": HELPER, "main.py": CALLER})
    assert [line.split()[0] for line in flake8("helper.py")] == ["helper.py:2:5:"]
    assert flake8("helper.py", "--per-file-ignores=main.py:SB101") == []


def test_it_stays_on_the_wrong_call_where_another_is_right(project, found):
    project({"helper.py": HELPER, "main.py": CALLER, "vec.py": VEC_CALLER})
    assert (found(), found("helper.py")) == (["main.py SB101"], [])


@pytest.mark.parametrize(
    ("other", "place"),
    [("Grid((2, 2)).reset()", "grid.py"), ('PPO("MlpPolicy", Grid((2, 3)))', "main.py")],
)
def test_only_a_shape_that_is_seen_to_fit_clears_an_envs_line(other, place, project, found):
    head = "from stable_baselines3 import PPO\nfrom grid import Grid\n"
    wrong = 'PPO("MlpPolicy", Grid((2, 2)))\n'
    project({"grid.py": GRID, "main.py": head + wrong, "other.py": head + other + "\n"})
    assert found() == [f"{place} SB801"]


@pytest.mark.parametrize("marked", ["helper.py", "main.py"])
@pytest.mark.parametrize("checked", ["helper.py", "main.py", "."])
def test_a_noqa_at_either_place_hides_it(marked, checked, project, found):
    files = {"helper.py": HELPER, "main.py": CALLER}
    project(files | {marked: files[marked].rstrip() + "  # noqa: SB101\n"})
    assert found(checked) == []


@pytest.mark.parametrize("recorded", ["helper.py", "main.py"])
def test_a_baseline_entry_at_either_place_hides_it(recorded, project, command, found):
    project({"helper.py": HELPER, "main.py": CALLER})
    command("--write-baseline=old.json", recorded)
    assert [found("--baseline=old.json", each) for each in (".", "main.py", "helper.py")] == [
        []
    ] * 3


def test_a_helper_is_fixed_once_for_all_of_its_callers(project, command, tmp_path):
    project({"helper.py": HELPER, "main.py": CALLER, "other.py": CALLER})
    assert command("--fix").status == 0
    assert (tmp_path / "helper.py").read_text().count("terminated or truncated") == 1


def test_an_excluded_caller_causes_nothing_but_counts_against_a_fix(project, command, found):
    own = "import gymnasium as gym\n" + HELPER + 'play(gym.make("CartPole-v1"))\n'
    project({"helper.py": HELPER, "main.py": CALLER})
    assert found("--exclude=main.py") == []
    project({"helper.py": own, "main.py": VEC_CALLER})
    (finding,) = json.loads(command("--exclude=main.py", "--output-format=json").out)
    assert finding["fix"] is None


def test_a_bound_that_is_reached_is_counted(project, command):
    arms = "".join(
        f"if sys.argv[1] == '{n}':\n    env = gym.make('Other{n}-v0')\nel" for n in range(20)
    )
    project({"a.py": f"import sys, gymnasium as gym\n{arms}se:\n    sys.exit()\nenv.reset()\n"})
    assert "reached one of its bounds in 1 place" in command().out
