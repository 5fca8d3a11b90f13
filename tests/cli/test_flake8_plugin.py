import json
import subprocess
import sys

import pytest

from tests.project.trees import OLD_STEP, RESET, STEP, SUBPROC_FACTORY, USES_FACTORY

ADVICE = """\
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv
import gymnasium as gym

env = DummyVecEnv([lambda: gym.make("CartPole-v1")])
PPO("MlpPolicy", env).learn(10_000)
"""


def flake8(*arguments, stdin=None, program=("-m", "flake8")):
    command = [sys.executable, *program, "--select=SB", *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr
    return sorted(line.removeprefix("./") for line in done.stdout.splitlines())


def test_flake8_says_what_the_command_says(project, command):
    shifted = STEP.replace("obs,", 'é = "é"; obs,')
    project(
        {
            "bom.py": shifted.replace("\n", "\r\n").encode("utf-8-sig"),
            "latin.py": f"# coding: latin-1\n{shifted}".encode("latin-1"),
            "reset.py": RESET,
            "quiet.py": STEP.replace("step(0)", "step(0)  # noqa: SB101"),
            "factory.py": SUBPROC_FACTORY,
            "use.py": USES_FACTORY,
        }
    )
    expected = [
        "{path}:{line}:{column}: {code} {message}".format(**finding)
        for finding in json.loads(command("--output-format=json").out)
    ]
    assert len(expected) == 4 and flake8("--jobs=2") == expected


def test_noqa_is_left_to_flake8(project):
    project({"a.py": STEP.replace("step(0)", "step(0)  # noqa: SB101")})
    assert len(flake8("--disable-noqa")) == 1


def test_standard_input_is_never_read_from_disk(project):
    project({"factory.py": SUBPROC_FACTORY, "use.py": ""})
    (line,) = flake8("--stdin-display-name=use.py", "-", stdin=USES_FACTORY)
    assert line.startswith("use.py:5:") and "SB201" in line


def test_versions_from_pyproject_and_from_flake8s_own_settings(project):
    project({"a.py": OLD_STEP, "pyproject.toml": '[tool.sb3lint]\ngym-version = "0.21"'})
    assert flake8() == []
    project({"setup.cfg": "[flake8]\ngym-version = 0.26"})
    assert len(flake8()) == 1
    assert flake8("--gym-version=0.21") == []


def test_opt_in_rules_need_a_selector_that_names_them(project):
    project({"a.py": ADVICE})
    assert flake8("--ignore=E501") == []
    (line,) = flake8("--extend-select=SB9")
    assert "SB904" in line


def test_a_wrong_setting_becomes_sb001(project):
    project({"a.py": STEP, "pyproject.toml": "[tool.sb3lint]\nselekt = []"})
    (line,) = flake8()
    assert line.startswith("a.py:1:1: SB001 ") and "did you mean `select`?" in line


def test_an_internal_error_becomes_sb001_and_spares_the_other_files(project):
    project({"a.py": STEP, "b.py": STEP})
    faulty = (
        "from sb3lint import checker; real = checker.check_document\n"
        "checker.check_document = lambda d, *r: real(d, *r) if d.path.name == 'b.py' else 1 / 0\n"
        "from flake8.main.cli import main; main()"
    )
    first, second = flake8("--jobs=1", program=("-c", faulty))
    assert first.startswith("a.py:1:1: SB001 Internal error") and "SB101" in second


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_helper_and_its_caller_are_each_checked_once(project, newline):
    files = {"factory.py": SUBPROC_FACTORY, "main.py": USES_FACTORY}
    project({name: code.replace("\n", newline) for name, code in files.items()})
    telling = (
        "from sb3lint import checker; real = checker.check_document\n"
        "checker.check_document = lambda d, *r: print(d.path.name) or real(d, *r)\n"
        "from flake8.main.cli import main; main()"
    )
    *checked, finding = flake8("--jobs=1", program=("-c", telling))
    assert sorted(checked) == ["factory.py", "main.py"] and "SB201" in finding
