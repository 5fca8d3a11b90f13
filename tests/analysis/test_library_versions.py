"""The versions that a project declares decide which protocol is the right one."""

import pytest
from projects import Project

from sb3lint import Settings, check_paths
from sb3lint.project import workspace

OLD_STYLE = """\
--- main.py
import gym
from stable_baselines3 import PPO
env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs = env.reset()
done = False
while not done:
    action, _ = model.predict(obs)
    obs, reward, done, info = env.step(action)
"""


@pytest.mark.parametrize(
    ("pins", "codes"),
    [
        ("stable-baselines3==1.8.0\ngym==0.21.0", []),
        ("stable-baselines3==1.8.0", []),
        ("stable-baselines3<2\ngym", []),
        ("gym>=0.21,<0.26", []),
        ("stable-baselines3==2.3.2\ngym==0.26.2", ["SB102", "SB101"]),
        ("stable-baselines3>=2\ngym>=0.26", ["SB102", "SB101"]),
        ("stable-baselines3>=2\ngym>=0.21", []),
    ],
)
def test_only_the_pins_decide(pins, codes, tmp_path):
    project = Project(tmp_path, f"{OLD_STYLE}--- requirements.txt\n{pins}\n")
    assert [finding.code for finding in check_paths(project.files)] == codes


def test_a_setting_outranks_the_pins(tmp_path):
    project = Project(tmp_path, f"{OLD_STYLE}--- requirements.txt\ngym==0.26.2\n")
    assert check_paths(project.files)
    assert not check_paths(project.files, Settings(gym_version="0.21"))


def test_each_folder_has_its_own_pins(tmp_path):
    text = "".join(
        OLD_STYLE.replace("main.py", f"{folder}/main.py")
        + f"--- {folder}/requirements.txt\n{pin}\n"
        for folder, pin in [("new", "gym==0.26.2"), ("old", "gym==0.21.0")]
    )
    project = Project(tmp_path, text + "--- requirements.txt\n")
    assert {project.place(each)[0] for each in check_paths(project.files)} == {"new/main.py"}


def test_an_assumed_gym_is_admitted_and_its_fixes_are_unsafe(tmp_path, monkeypatch):
    project = Project(tmp_path, OLD_STYLE)
    pinned = check_paths(project.files, Settings(gym_version="0.26.2"))
    assert [finding.fix.safe for finding in pinned] == [True, True]
    assert not any("assum" in finding.message.lower() for finding in pinned)

    monkeypatch.setattr(workspace, "installed_versions", dict)
    assumed = check_paths(project.files)
    assert [(each.code, each.fix.safe) for each in assumed] == [("SB102", False), ("SB101", False)]
    for finding in assumed:
        assert "0.26" in finding.message
        assert "gym-version" in finding.message


RENAMED_WRAPPER = "import gymnasium\nfrom gymnasium.wrappers import GrayScaleObservation\n"
MONITORED_GYM_ENV = """\
import gym
from stable_baselines3.common.monitor import Monitor
obs, reward, done, info = Monitor(make_simulator()).step(0)
"""
SILENT_CALLBACK = """\
import gymnasium
from stable_baselines3.common.callbacks import BaseCallback
class Log(BaseCallback):
    def _on_step(self):
        print(self.num_timesteps)
"""
READ_OF_AN_INNER_WRAPPER = """\
import gymnasium as gym
class Count(gym.Wrapper):
    total = 0
print(gym.wrappers.TimeLimit(Count(gym.make("CartPole-v1")), 9).total)
"""
PREDICTION_AS_ACTION = """\
import gym
from stable_baselines3 import PPO
gym.make("CartPole-v1").step(PPO.load("model").predict([0, 0, 0, 0]))
"""


@pytest.mark.parametrize(
    ("source", "pins", "code", "flag", "safe"),
    [
        (RENAMED_WRAPPER, "", "SB702", "--gymnasium-version", False),
        (RENAMED_WRAPPER, "gymnasium>=0.29", "SB702", "--gymnasium-version", False),
        (RENAMED_WRAPPER, "stable-baselines3==2.7.0", "SB702", "--gymnasium-version", False),
        (RENAMED_WRAPPER, "gymnasium>=1.0", "SB702", None, True),
        (MONITORED_GYM_ENV, "stable-baselines3", "SB101", "--sb3-version", False),
        (MONITORED_GYM_ENV, "stable-baselines3>=2", "SB101", None, False),
        (SILENT_CALLBACK, "", "SB505", "--sb3-version", True),
        (SILENT_CALLBACK, "gymnasium==1.1.1", "SB505", None, True),
        (READ_OF_AN_INNER_WRAPPER, "", "SB107", "--gymnasium-version", False),
        (READ_OF_AN_INNER_WRAPPER, "gymnasium>=1.0", "SB107", None, True),
        (PREDICTION_AS_ACTION, "", "SB301", None, True),
    ],
)
def test_a_finding_that_needs_a_newer_library_than_is_declared_says_so(
    source, pins, code, flag, safe, tmp_path, monkeypatch
):
    monkeypatch.setattr(workspace, "installed_versions", dict)
    project = Project(tmp_path, f"--- main.py\n{source}--- requirements.txt\n{pins}\n")
    (finding,) = check_paths(project.files, Settings(unsure=True))
    is_limited = flag is not None and "=" in pins
    assert finding.doubts == (("version",) if is_limited else ())
    assert (finding.code, finding.fix.safe) == (code, safe)
    assert f"set `{flag}`" in finding.message if flag else "assuming" not in finding.message
