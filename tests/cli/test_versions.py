"""The project's environment and assumed versions, as the command and flake8 show them."""

import json

import pytest

from sb3lint.project import disk, workspace
from tests.cli.test_flake8_plugin import flake8
from tests.project.trees import OLD_STEP, environment, printed, run_notebook, saved_model

PACKAGES = ".venv/lib/python3.9/site-packages"
GRID = """\
import gymnasium as gym


class Base(gym.Env):
    def __init__(self, size=4):
        self.action_space = gym.spaces.Discrete(size)
        self.observation_space = gym.spaces.Dict({"at": gym.spaces.Discrete(size)})

    def reset(self, *, seed=None, options=None):
        return {"at": 0}, {}

    def step(self, action):
        return {"at": 0}, 0.0, False, False, {}

    def render(self, mode="human"):
        a, b, c, d = self.step(0)


class Grid(Base):
    pass
"""
OLD_GRID = GRID.replace("gymnasium as ", "").replace("False, False", "False")
PACKAGE = {
    **environment(".venv", "gymnasium-1.2.0", "grids-1.0"),
    f"{PACKAGES}/grids/__init__.py": (
        'from gymnasium import register\nregister("Grid-v0", entry_point="grids.envs:Grid")\n'
    ),
    f"{PACKAGES}/grids/envs/__init__.py": "from .grid import Base, Grid\n",
    f"{PACKAGES}/grids/envs/grid.py": GRID,
}
SB3 = "import gymnasium as gym\nfrom stable_baselines3 import PPO, SAC\n"


@pytest.fixture(autouse=True)
def settled_files(monkeypatch):
    monkeypatch.setattr(disk, "_SETTLED_NS", -1)


def test_python_as_a_flag_a_setting_and_a_flake8_option(project, found, command):
    project({"sub/a.py": OLD_STEP, **environment("envs/old", "gym-0.21.0")})
    assert found() == ["sub/a.py SB101"]
    assert found("--python", "envs/old") == []
    assert (len(flake8("sub")), flake8("--python=envs/old", "sub")) == (1, [])
    assert "does not exist" in flake8("--python=envs/new", "sub")[0]
    done = command("--python", "envs")
    assert (done.status, "no Python environment" in done.err) == (2, True)
    project({"sub/pyproject.toml": '[tool.sb3lint]\npython = "../envs/old"'})
    assert found() == []
    assert "0.21.0 (the environment " in command("--show-settings", "sub").out


def test_the_cache_notices_new_evidence(project, found):
    root = project({"a.py": OLD_STEP})
    assert found() == ["a.py SB101"]
    project({"runs/model.zip": saved_model("1.8.0")})
    assert found() == []
    project(environment(".venv", "gym-0.26.2"))
    assert found() == ["a.py SB101"]
    (root / PACKAGES / "gym-0.26.2.dist-info").rename(root / PACKAGES / "gym-0.25.2.dist-info")
    assert found() == []


def test_settings_name_each_trace(project, command):
    project({"n.ipynb": run_notebook((OLD_STEP, printed("ok")))})
    assert "0.21.0 (a line that ran, in cell 1" in command("--show-settings", "n.ipynb").out
    project({"runs/m.zip": saved_model("1.6.2", "Gym: 0.21.0")})
    assert "1.6.2 (the saved model runs/m.zip)" in command("--show-settings").out


@pytest.mark.parametrize("form", ["full", "concise", "markdown"])
def test_people_are_told_once_what_was_assumed(project, command, monkeypatch, form):
    monkeypatch.setattr(workspace, "installed_versions", dict)
    project({"a.py": OLD_STEP, "b.py": OLD_STEP})
    for _ in ("analysed", "cached"):
        out = command("--output-format", form).out
        assert (out.count("(assuming"), out.count("`--migrate` ports")) == (0, 1)
        assert "2 findings (SB101) assume gym 0.26" in out
    findings = json.loads(command("--output-format=json").out)
    assert ["assuming gym 0.26" in each["message"] for each in findings] == [True, True]
    assert "assume gym" not in command("--output-format", form, "--gym-version=0.26").out


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (SB3 + 'import grids\nSAC("MultiInputPolicy", gym.make("Grid-v0"))', "SB402"),
        (SB3 + 'PPO("MlpPolicy", gym.make("grids:Grid-v0", size=9))', "SB404"),
        (SB3 + 'PPO("MlpPolicy", gym.make("Grid-v0"))', "SB112"),
        (SB3 + 'import grids.envs\nclass A(grids.envs.Grid): ...\nPPO("MlpPolicy", A())', "SB404"),
        ("from grids.envs import Grid\na, b, c, d = Grid().step(0)", "SB101"),
        ('from grids.envs import Grid\nGrid().render(mode="human")\nGrid().a, Grid.b', None),
    ],
)
def test_an_installed_packages_envs(project, command, code, expected):
    project({"a.py": code, **PACKAGE})
    done = command("--output-format=json", "--unsure")
    assert done.found == ([f"a.py {expected}"] if expected else [])
    assert "site-packages" not in done.out


def test_an_upgrade_of_such_a_package_is_noticed_and_no_fix_touches_it(project, found, command):
    root = project(
        {"a.py": "from grids.envs import Grid\na, b, c, d = Grid().step(0)\n", **PACKAGE}
    )
    assert found() == ["a.py SB101"]
    project({f"{PACKAGES}/grids/envs/grid.py": OLD_GRID})
    assert found() == []
    project(PACKAGE)
    assert command("--fix", "--unsafe-fixes").status == 0
    assert (root / PACKAGES / "grids/envs/grid.py").read_text() == GRID


def test_a_package_is_not_read_for_a_project_that_pins_another_gymnasium(project, found):
    code = "from grids.envs import Grid\na, b, c, d = Grid().step(0)\n"
    project({"a.py": code, "requirements.txt": "gymnasium==0.29.1", **PACKAGE})
    assert found() == []


def test_an_editable_package_is_read_from_its_own_folder(project, found, tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    (source / "mazes.py").write_text(OLD_GRID)
    code = "from mazes import Grid\na, b, c, d, e = Grid().step(0)\n"
    project({"a.py": code, f"{PACKAGES}/mazes.pth": f"{source}\n", **PACKAGE})
    assert found() == ["a.py SB109"]


@pytest.mark.parametrize(("scripts", "shown"), [(1, 1), (2, 2), (3, 0)])
def test_several_files_that_need_an_older_gym_are_evidence(
    project, command, found, monkeypatch, scripts, shown
):
    monkeypatch.setattr(workspace, "installed_versions", dict)
    project({f"play_{n}.py": OLD_STEP for n in range(scripts)})
    assert len(found()) == shown
    assert len(found("--unsure")) == len(found("--gym-version=0.26")) == scripts
    assert len(found("play_0.py")) == min(shown, 1)
    assert command().out.count("`--migrate`") == 1
