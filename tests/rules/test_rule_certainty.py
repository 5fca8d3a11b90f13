"""Look-alikes that a rule must tell apart: sure, unsure, or silent."""

import subprocess
import sys

import pytest

IMPORT = "from stable_baselines3 import PPO\n"
BUILD = 'model = PPO("MlpPolicy", "CartPole-v1", n_steps=64)\n'
LOAD = 'model = PPO.load("agent", env=gym.make("CartPole-v1"))\n'
LEARN = "model.learn(64)\n"
TAGGED = """
import ray
def play(agent):
    kind = "own"
    if isinstance(agent, {}):
        kind = "other"
    if kind == "other":
        agent.compute_actions(0)
play(model)
"""


def findings(folder, code, *programs):
    for index, program in enumerate(programs):
        (folder / f"run{index}.py").write_text(f"import gymnasium as gym\n{IMPORT}{program}")
    options = ["--no-cache", "--unsure", "--output-format", "concise", "--select", code]
    command = [sys.executable, "-m", "sb3lint", *options, "."]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1) and not done.stderr.count("Traceback")
    return [line for line in done.stdout.splitlines() if f" {code} " in line]


def sureness(lines):
    return ["(unsure" not in line for line in lines]


@pytest.mark.parametrize(
    ("code", "program", "expected"),
    [
        ("SB302", f'{BUILD}PPO.load("agent")\n{LEARN}', [True]),
        ("SB302", f'PPO.load("agent")\n{BUILD}{LEARN}', [False]),
        ("SB302", f'model = PPO.load("agent")\n{BUILD}{LEARN}', [False]),
        ("SB308", f"{BUILD}model.n_steps = 32\n{LEARN}", [True]),
        ("SB308", f"{LOAD}model.n_steps = 32\n{LEARN}", [False]),
        ("SB308", f"{BUILD}model.n_steps = 64\n{LEARN}", []),
        ("SB308", f"{BUILD}model.n_steps = 32\nmodel._setup_model()\n{LEARN}", []),
        ("SB706", BUILD + TAGGED.format("ray.rllib.algorithms.Algorithm"), []),
        ("SB706", BUILD + TAGGED.format("PPO"), [True]),
    ],
)
def test_how_sure(tmp_path, code, program, expected):
    assert sureness(findings(tmp_path, code, program)) == expected


@pytest.mark.parametrize(("files", "is_sure"), [(2, True), (3, False)])
def test_a_name_that_several_files_import_may_be_of_a_fork(tmp_path, files, is_sure):
    program = "from stable_baselines3.common.vec_env import SwarmVecEnv\n"
    assert sureness(findings(tmp_path, "SB706", *[program] * files)) == [is_sure] * files


def test_a_variable_index_is_not_to_be_dropped(tmp_path):
    program = """
env = gym.make("CartPole-v1")
obs = env.reset()
while True:
    for i in range(2):
        print(obs[i])
    obs, *_ = env.step(0)
"""
    [line] = findings(tmp_path, "SB102", program)
    assert "so the index" in line and "[0]" not in line


@pytest.mark.parametrize(("flag", "count"), [("scale", 0), ("False", 1)])
def test_one_flag_wraps_both_envs_alike(tmp_path, flag, count):
    program = f"""
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize
def wrap(env, scale):
    return VecNormalize(env) if scale else env
size = unread()
scale = True if size > 3 else False
if size > 9:
    raise SystemExit
env = wrap(make_vec_env("CartPole-v1"), scale)
judge = EvalCallback(wrap(make_vec_env("CartPole-v1"), {flag}))
PPO("MlpPolicy", env).learn(64, callback=judge)
"""
    assert len(findings(tmp_path, "SB601", program)) == count


@pytest.mark.parametrize(
    ("imports", "name", "hint"),
    [
        ("", "_get_obs", ""),
        ("", "obs_buffer", ""),
        ("from gymnasium.wrappers import AtariPreprocessing", "obs_buffer", "AtariPreprocessing"),
        ("", "normalize_obs", "VecNormalize"),
    ],
)
def test_only_a_class_that_may_be_meant_is_named(tmp_path, imports, name, hint):
    program = f"{imports}\nclass Maze(gym.Env):\n    pass\nprint(Maze().{name})\n"
    [line] = findings(tmp_path, "SB706", program)
    assert line.partition(f"Maze has no `{name}`")[1:] == (
        f"Maze has no `{name}`",
        hint and f". It belongs to {hint}",
    )
