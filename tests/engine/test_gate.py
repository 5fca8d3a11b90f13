from pathlib import Path

import pytest

from sb3lint import Settings
from sb3lint.engine import scan
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.gate import Gate
from sb3lint.engine.runner import Runner
from sb3lint.knowledge import makers, symbols
from sb3lint.project.workspace import Workspace
from sb3lint.sources.discovery import source_files
from tests.project.trees import notebook, write

RL = "import gymnasium\n"


def passes(root, files, name="a.py", **settings):
    write(root, {"setup.py": "", **files})
    return Gate(Workspace(), {}).passes(str(root / name), Settings(**settings))


@pytest.mark.parametrize(
    "source",
    [
        "import numpy, gym",
        "def f():\n    from stable_baselines3.ppo import PPO",
        "import stable_baselines as sb",
        "try:\r    import sbx\rexcept ImportError: pass",
        "print('#'); env = gym.make('x')",
        'text = """ \\""" """\nenv = gym.make("x")\nmore = """ """',
        'print(f"{gym.make(name)}")',
        'lib = importlib.import_module("gymnasium")',
        "model = PPO.load('x')",
        "from agents import PPO as Mine\nPPO.load('x')",
        "class Log(BaseCallback): ...",
        "def f(env: 'VecEnv'): ...",
        "import supersuit as ss",
        "import gym\n".encode("utf-16"),
    ],
)
def test_files_that_use_an_rl_library_pass(tmp_path, source):
    assert passes(tmp_path, {"a.py": source})


@pytest.mark.parametrize(
    "source",
    [
        "import numpy  # do not import gym",
        '"""Works like\nthe gym API, with PPO."""',
        "print('my gym', f'PPO {x}', ['gymnasium'])",
        "gymnast = isaacgym = gym_members = self.gym",
        "class DQN: ...\nagent = DQN()",
        "from torchrl import (\n    PPO,\n)\nPPO()",
        "imitation = Actor(ReplayBuffer())",
    ],
)
def test_look_alikes_do_not_and_have_nothing_to_report(tmp_path, source):
    assert not passes(tmp_path, {"a.py": source + "\nobs, reward, done, info = env.step(0)\n"})
    runner = Runner(Configuration(Settings(select=["ALL"]), tmp_path), use_gate=False)
    assert runner.check([tmp_path / "a.py"]).findings == []


@pytest.mark.parametrize(
    "files",
    [
        {"run/a.py": "import b", "run/b.py": "import c, a", "c.py": RL},
        {"run/a.py": "from p import (x,  # :)\n y)", "src/p/y.py": RL},
        {"run/a.py": "import os, \\\n p.q.r as r", "p/__init__.py": RL, "p/q/r.py": ""},
        {"run/a.py": "NAME = 'p.q'\nimportlib.import_module(NAME)", "p/q.py": RL},
        {"run/a.py": "if x: from ..p import *", "p.py": RL},
        {"run/a.py": "from . import thing", "run/__init__.py": "from .b import *", "run/b.py": RL},
        {"run/a.py": "import lib.b", "lib/b.py": "import near", "run/near.py": RL},
        {"run/a.py": "import sys\nsys.path.append(x)\nimport b", "far/away/b.py": RL},
        {"run/a.py": "import boot, b", "boot.py": "from sys import path", "far/b.py": RL},
    ],
)
def test_imports_that_lead_to_rl_code_count(tmp_path, files):
    assert passes(tmp_path, files, "run/a.py")
    barren = {name: text.replace(RL, "") for name, text in files.items()}
    assert not passes(tmp_path, barren, "run/a.py")


def test_a_large_package_gets_the_same_verdicts_in_any_order(tmp_path):
    files = {f"core/m{n}.py": f"import core.m{(n + 1) % 100}" for n in range(100)}
    files |= {f"d{n}/a.py": "import core.m0, helper" for n in range(60)}
    files |= {"setup.py": "", "d55/helper.py": RL}
    paths = [str(path) for path in source_files(write(tmp_path, files))]
    for order in (paths, paths[::-1]):
        gate = Gate(Workspace(), {})
        passed = {path for path in order if gate.passes(path, Settings())}
        assert passed == {str(tmp_path / "d55/a.py"), str(tmp_path / "d55/helper.py")}


def test_a_declared_factory_counts(tmp_path):
    files = {"a.py": "import sim\nenv = sim.build()"}
    assert not passes(tmp_path, files)
    assert passes(tmp_path, files, factories={"sim.build": "env"})


def test_only_a_notebooks_code_counts_unless_it_is_damaged(tmp_path):
    plain = notebook("x = 1").replace("Title", "gym")
    assert not passes(tmp_path, {"a.ipynb": plain}, "a.ipynb")
    assert passes(tmp_path, {"a.ipynb": notebook("'''", "gym.make('x')", "'''")}, "a.ipynb")
    assert passes(tmp_path, {"a.ipynb": "<<<<<<< HEAD\n" + notebook(RL)}, "a.ipynb")


def test_the_gate_knows_every_package_of_the_tables(tmp_path):
    for package in {name.partition(".")[0] for name in (*makers._MAKERS, *symbols.MODULES)}:
        assert passes(tmp_path, {"a.py": f"import {package}"}), package


def test_findings_are_the_same_with_the_gate_off():
    fixtures = Path(__file__).parents[1] / "fixtures"
    files = source_files(fixtures)
    configuration = Configuration(Settings(select=["ALL"], ignore=["SB001"]), fixtures)
    gate = Gate(Workspace(), {})
    stopped = [file for file in files if not gate.passes(str(file), Settings())]
    stopped += source_files(Path(scan.__file__).parents[1] / "project")
    with_gate = Runner(configuration).check(stopped + files[::10])
    without = Runner(configuration, use_gate=False).check(stopped + files[::10])
    assert with_gate.findings and with_gate.findings == without.findings
