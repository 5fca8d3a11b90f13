"""Every kind of parameter may get other values from other callers."""

import pytest

from tests.rules.command import lint

PROGRAM = """\
import gymnasium as gym
from stable_baselines3 import PPO

NAMES = {{0: "left", 1: "right", "idle": "none"}}
def name({parameters}):
    return NAMES[key]

env = gym.make("CartPole-v1")
obs, _ = env.reset()
action, _ = PPO("MlpPolicy", env).predict(obs)
name({keyword}"idle")
name({keyword}action)
"""


@pytest.mark.parametrize(
    ("parameters", "keyword"), [("key", ""), ("key, /", ""), ("*, key", "key=")]
)
def test_a_key_that_is_a_parameter_gets_no_safe_fix(tmp_path, parameters, keyword):
    main = tmp_path.resolve() / "main.py"
    source = PROGRAM.format(parameters=parameters, keyword=keyword)
    main.write_text(source)
    findings = lint({main: "SB309"}, "--fix")[main]
    assert main.read_text() == source
    assert [finding["code"] for finding in findings] == ["SB309"]
