"""A file's findings do not depend on the rest of the run: its order, workers, cache or memory."""

from random import Random

import pytest

from sb3lint import Settings
from sb3lint.analysis.run import Analysis
from sb3lint.engine import tasks
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.runner import Runner
from sb3lint.project import shelf
from sb3lint.project.workspace import Workspace
from sb3lint.rules.catalogue import RULES
from tests.project.trees import write

SETTINGS = Settings(unsure=True, extend_select=["SB9"])
ENV = """\
import gymnasium as gym
import numpy as np

class Walk(gym.Env):
    def __init__(self, size=3):
        self.observation_space = gym.spaces.Box(-1, 1, (size,))
        self.action_space = gym.spaces.Discrete(2)

    def reset(self{parameters}):
        self.steps = 0
        return {first}

    def step(self, action):
        self.steps += 1
        return np.zeros(3), 0.0, False, {truncated}{{}}
"""
HELPERS = """\
import gymnasium as gym
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv
from walk import Walk

def make(kind):
    if kind == "own":
        return Walk()
    if kind == "wide":
        return Walk(5)
    if kind == "plain":
        return gym.make("CartPole-v1")
    return (DummyVecEnv if kind == "dummy" else SubprocVecEnv)([Walk])

def play(env):
    obs = env.reset()
    {targets} = env.step(0)
"""
IMPORTS = "from stable_baselines3 import PPO, SAC\nfrom helpers import make, play\n"
USES = (
    "play(env)",
    "obs, reward, done, info = env.step(0)",
    "obs, info = env.reset()",
    "print(env.envs)",
    "PPO('MlpPolicy', env).learn(10_000)",
    "SAC('MlpPolicy', env)",
    "done = False\nwhile not done:\n    _, _, done, _, _ = env.step(0)",
)


def drawn_project(random):
    files = {
        "pyproject.toml": "",
        "walk.py": ENV.format(
            parameters=random.choice(["", ", seed=None, options=None"]),
            first=random.choice(["np.zeros(3)", "np.zeros(3), {}", "np.zeros(4), {}"]),
            truncated=random.choice(["", "self.steps > 9, "]),
        ),
        "helpers.py": HELPERS.format(targets=random.choice(["a, b, c, d", "a, b, c, d, e"])),
    }
    for number in range(4):
        kind = random.choice(["own", "wide", "plain", "dummy", "subproc"])
        lines = [f"env = make({kind!r})", *random.sample(USES, 3)]
        files[f"script_{number}.py"] = IMPORTS + "\n".join(lines) + "\n"
    return files


@pytest.fixture(params=range(12))
def scripts(request, tmp_path):
    random = Random(request.param)
    paths = sorted(write(tmp_path, drawn_project(random)).glob("*.py"))
    return random.sample(paths, len(paths))


def own_findings(path, workspace):
    outcome = tasks.perform(tasks.Task(str(path), SETTINGS, frozenset(RULES)), workspace)
    assert outcome.error is None
    return outcome.findings


def test_a_file_gets_the_same_alone_and_after_others(scripts, monkeypatch):
    alone = [own_findings(path, Workspace()) for path in scripts]
    assert any(alone)
    shared = Workspace()
    assert [own_findings(path, shared) for path in scripts] == alone
    monkeypatch.setattr(shelf, "_ROOM", 2_000)
    monkeypatch.setattr(shelf, "_BATCH", 500)
    cramped = Workspace()
    assert [own_findings(path, cramped) for path in scripts] == alone


def test_an_importer_that_never_reaches_a_line_is_analysed_once(tmp_path, monkeypatch):
    files = {
        "helper.py": "import gymnasium\ndef play(env):\n    env.reset()\n",
        "idle.py": "import helper\n",
        "main.py": 'import gymnasium, helper\nhelper.play(gymnasium.make("CartPole-v1"))\n',
    }
    for name, text in (files | {"pyproject.toml": ""}).items():
        (tmp_path / name).write_text(text)
    workspace, made, build = Workspace(), [], Analysis.__init__
    document = workspace.document(str(tmp_path / "helper.py"))
    helper = Analysis(document, workspace.project(document, SETTINGS))

    def counted(self, document, project):
        made.append(document.path.name)
        build(self, document, project)

    monkeypatch.setattr(Analysis, "__init__", counted)
    for _ in range(3):
        users = helper.users_with(document, Analysis.nodes_reached, set(helper.nodes_reached()))
        assert [each.document.path.name for each in users] == ["main.py"]
        helper.project.shelf._analyses.clear()
    assert (made.count("idle.py"), made.count("main.py")) == (1, 3)


def test_order_workers_and_cache_change_nothing(scripts, tmp_path):
    def run(paths, **options):
        return Runner(Configuration(SETTINGS, tmp_path), **options).check(paths).findings

    expected, cache = run(sorted(scripts)), str(tmp_path / ".cache")
    assert expected
    assert run(scripts) == expected
    assert run(scripts, jobs=2) == expected
    run(scripts[:2], cache_folder=cache)
    assert run(scripts, cache_folder=cache) == expected
    assert run(scripts[::-1], cache_folder=cache) == expected
