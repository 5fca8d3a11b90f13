"""Files that real SB3 wrote, as evidence of a model's spaces and algorithm."""

import io
import json
import subprocess
import zipfile
from pathlib import Path

import pytest

from sb3lint.knowledge.loading import WRITERS, fails_in
from tests.rules.command import COMMAND
from tests.rules.programs import write_project

pytestmark = [pytest.mark.proof, pytest.mark.filterwarnings("ignore")]

OLD_FILE = Path(__file__).parent / "a2c-on-a-dict-by-sb3-1.8.0.zip"
HEAD = """\
import gymnasium as gym
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete
from stable_baselines3 import A2C, DQN, PPO

class Plain(gym.Env):
    def __init__(self, observations, actions=Discrete(3)):
        self.observation_space, self.action_space = observations, actions
"""
PARTS = "a=Box(-1, 1, (2,)), b=Discrete(4), c=MultiBinary(3), d=MultiDiscrete([2, 3])"
# What was saved, and a changed env.
CHANGES = (
    ("Box(-1, 1, (4,))", "Box(-1, 1, (5,))"),
    ("Box(-1, 1, (4,))", "Box(-1, 2, (4,))"),
    ("Box(-np.inf, 1, (4,))", "Box(-np.inf, 1, (4,), np.float64)"),
    ("Box(np.array([0.0, -3.0]), np.array([1.0, 1.0]))", "Box(0, 1, (2,))"),
    ("Box(0, 255, (6, 7, 3), np.uint8)", "Box(0, 255, (7, 6, 3), np.uint8)"),
    ("Discrete(5)", "Discrete(6)"),
    ("Discrete(5), MultiDiscrete([2, 3])", "Discrete(5), MultiDiscrete([2, 4])"),
    ("MultiBinary(5)", "Box(0, 1, (5,))"),
    (f"Dict({PARTS})", f"Dict({PARTS}, e=Discrete(2))"),
    (f"Dict({PARTS})", f"Dict({PARTS.replace('(2,)', '(3,)')})"),
    (f"Dict({PARTS})", f"Dict({PARTS.replace('(4)', '(5)')})"),
)


def run(source):
    names = {}
    exec(HEAD + source, names)
    return names


def save(spaces, path):
    policy = "MultiInput" if "Dict" in spaces else "Mlp"
    run(f"A2C('{policy}Policy', Plain({spaces})).save({str(path)!r})")


def findings(folder, *flags):
    arguments = [*COMMAND, "--select", "SB001,SB807,SB808", "--output-format", "json", *flags, "."]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode in (0, 1), done.stderr
    return [(each["path"], each["code"]) for each in json.loads(done.stdout)]


def test_a_changed_env_is_found_and_the_same_one_is_not(tmp_path):
    write_project(tmp_path, "")
    for number, (saved, changed) in enumerate(CHANGES):
        path = tmp_path / f"model{number}.zip"
        save(saved, path)
        run(f"A2C.load({str(path)!r}, Plain({saved}))")
        with pytest.raises(ValueError, match="do not match"):
            run(f"A2C.load({str(path)!r}, Plain({changed}))")
        for name, spaces in (("same", saved), ("changed", changed)):
            source = f"{HEAD}A2C.load('model{number}', Plain({spaces}))\n"
            (tmp_path / f"{name}{number}.py").write_text(source)
    expected = {(f"changed{number}.py", "SB807") for number in range(len(CHANGES))}
    assert set(findings(tmp_path, "--no-cache")) == expected


def test_a_file_of_sb3_1_8(tmp_path):
    """Saved on `Dict(a=Box(-1, 1, (2,)), b=Discrete(4))` and `Discrete(3)`, under gym 0.21."""
    write_project(tmp_path, "")
    (tmp_path / "old.zip").write_bytes(OLD_FILE.read_bytes())
    programs = {
        "same": "A2C.load('old.zip', Plain(Dict(a=Box(-1, 1, (2,)), b=Discrete(4))))",
        "wider": "A2C.load('old.zip', Plain(Dict(a=Box(-1, 1, (3,)), b=Discrete(4))))",
        "actions": "A2C.load('old', Plain(Dict(a=Box(-1, 1, (2,)), b=Discrete(4)), Discrete(2)))",
        "loader": "DQN.load('old')",
    }
    for name, source in programs.items():
        (tmp_path / f"{name}.py").write_text(HEAD + source)
    expected = [("actions.py", "SB807"), ("loader.py", "SB808"), ("wider.py", "SB807")]
    assert findings(tmp_path, "--no-cache") == expected


def test_the_cache_follows_the_file(tmp_path):
    write_project(tmp_path, HEAD + "A2C.load('models/latest', Plain(Discrete(5)))\n")
    path = tmp_path / "models" / "latest.zip"
    assert findings(tmp_path) == []
    save("Discrete(6)", path)
    assert findings(tmp_path) == [("main.py", "SB807")]
    save("Discrete(5)", path)
    assert findings(tmp_path) == []


def test_which_evidence_counts(tmp_path):
    write_project(tmp_path, "")
    save("Discrete(6)", tmp_path / "stale.zip")
    load = "A2C.load('{}', Plain(Discrete(5)))\n"
    programs = {
        "anew": "A2C('MlpPolicy', Plain(Discrete(5))).save('stale')\n" + load.format("stale"),
        "anywhere": "A2C('MlpPolicy', Plain(Discrete(5))).save(input())\n" + load.format("stale"),
        "train": "A2C('MlpPolicy', Plain(Discrete(7))).save('absent')\n",
        "play": load.format("absent"),
    }
    for name, source in programs.items():
        (tmp_path / f"{name}.py").write_text(HEAD + source)
    assert findings(tmp_path, "--no-cache") == [("play.py", "SB807")]


def test_a_file_that_cannot_be_read_says_nothing(tmp_path):
    write_project(tmp_path, "")
    save("Discrete(6)", tmp_path / "sound.zip")
    sound = (tmp_path / "sound.zip").read_bytes()
    (tmp_path / "cut.zip").write_bytes(sound[: len(sound) // 2])
    box = "<class 'gymnasium.spaces.box.Box'>"
    contents = {
        "text": "not JSON",
        "large": " " * 30_000_000 + zipfile.ZipFile(io.BytesIO(sound)).read("data").decode(),
        "types": json.dumps({"observation_space": [1], "policy_class": {"__module__": [2]}}),
        "fields": json.dumps({"observation_space": {":type:": [box], "_shape": {}, "low": None}}),
    }
    for name, data in contents.items():
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("_stable_baselines3_version", "2.3.2")
            archive.writestr("data", data)
    for name in ("sound", "cut", "missing", *contents):
        (tmp_path / f"use_{name}.py").write_text(f"{HEAD}A2C.load('{name}', Plain(Discrete(5)))\n")
    assert findings(tmp_path, "--no-cache") == [("use_sound.py", "SB807")]


@pytest.mark.parametrize("writer", sorted(WRITERS))
def test_which_algorithms_use_whose_files(writer, tmp_path):
    import gymnasium as gym
    import numpy as np
    import sb3_contrib
    import stable_baselines3
    from sb3_contrib.common.wrappers import ActionMasker

    def algorithm(name):
        return getattr(stable_baselines3, name, None) or getattr(sb3_contrib, name)

    def env():
        if writer in ("DQN", "MaskablePPO", "QRDQN"):
            return ActionMasker(gym.make("CartPole-v1"), lambda _: np.ones(2, bool))
        return gym.make("Pendulum-v1", max_episode_steps=4)

    def failure(loader):
        stage = "load"
        try:
            model = algorithm(loader).load(tmp_path / "model", env())
            stage = "learn"
            model.learn(4)
        except Exception:
            return stage
        return None

    small = {"n_steps": 4, "batch_size": 4} if "PO" in writer else {}
    if writer not in ("A2C", "ARS") and not small:
        small = {"buffer_size": 9, "learning_starts": 2, "batch_size": 2}
    policy = "MlpLstmPolicy" if writer == "RecurrentPPO" else "MlpPolicy"
    model = algorithm(writer)(policy, env(), policy_kwargs={"net_arch": [4]}, **small)
    model.save(tmp_path / "model")
    loaders = sorted(WRITERS)
    assert list(map(failure, loaders)) == [fails_in(writer, loader) for loader in loaders]
