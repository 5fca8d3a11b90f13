import json
import os
import subprocess
import sys
import venv

import pytest

from sb3lint import Settings, UsageError, check_paths
from sb3lint.project import environments
from sb3lint.project.workspace import Workspace
from sb3lint.sources.document import Document
from tests.project.trees import OLD_STEP, environment, saved_model, write

POSIX = "lib/python3.9/site-packages"
GYM = "gym-0.21.0.dist-info/METADATA"


def versions(root, files, at="train.py"):
    write(root, {".git/HEAD": "", **files})
    return Workspace().project(Document(root / at, b""), Settings()).versions


@pytest.mark.parametrize(
    ("files", "python"),
    [
        ({"pyvenv.cfg": "", f"{POSIX}/{GYM}": "", "bin/python": ""}, "bin/python"),
        ({"pyvenv.cfg": "", f"Lib/site-packages/{GYM}": "", "Scripts/python.exe": ""}, "Scripts"),
        (
            {"conda-meta/history": "", f"Lib/site-packages/{GYM}": "", "python.exe": ""},
            "python.exe",
        ),
        ({"conda-meta/gym-0.21.0-py39_0.json": ""}, "."),
        ({"conda-meta/gym-0.19.0-py39_0.json": "", f"{POSIX}/{GYM}": ""}, "."),
        ({"pyvenv.cfg": "uv = 0.5\nversion_info = 3.9", f"{POSIX}/{GYM}": ""}, POSIX),
        ({"pyvenv.cfg": "", f"{POSIX}/gym-0.21.0-py3.9.egg-info/PKG-INFO": ""}, "."),
        (
            {
                "pyvenv.cfg": "version = 3.9.2",
                f"{POSIX}/{GYM}": "",
                "lib/python3.12/site-packages/gym-0.26.2.dist-info/METADATA": "",
            },
            ".",
        ),
        (
            {
                "pyvenv.cfg": "",
                f"{POSIX}/gym.egg-link": "../../../src\n.",
                "src/gym.egg-info/PKG-INFO": "Name: gym\nVersion: 0.21.0\n",
            },
            ".",
        ),
    ],
)
def test_layouts_are_found_and_can_be_named(tmp_path, files, python):
    write(tmp_path / "one" / "any-name", files)
    gym = versions(tmp_path / "one", {}).gym
    assert (gym.version, gym.source) == ((0, 21, 0), "the environment any-name")
    other = write(tmp_path / "two", {"train.py": OLD_STEP})
    assert check_paths(other)
    assert not check_paths(other, Settings(python=tmp_path / "one" / "any-name" / python))


def test_a_real_environments_interpreter_is_not_followed_to_its_base(tmp_path):
    venv.create(tmp_path, symlinks=os.name != "nt")
    python = next(tmp_path.glob("*/python" + ".exe" * (os.name == "nt")))
    ask = "import sysconfig; print(sysconfig.get_path('purelib'))"
    packages = subprocess.check_output([python, "-c", ask], text=True).strip()
    write(tmp_path / packages, {GYM: ""})
    found = environments.find(str(python), "", "")
    assert (list(found.libraries), found.python) == (["gym"], sys.version_info[:2])


def test_system_packages_count_if_the_environment_includes_them(tmp_path):
    config = f"home = {tmp_path / 'base' / 'bin'}\ninclude-system-site-packages = true\n"
    write(tmp_path, {f"base/{POSIX}/{GYM}": ""})
    assert versions(tmp_path / "a", {".venv/pyvenv.cfg": config}).gym.version == (0, 21, 0)


def test_the_order_of_evidence(tmp_path, monkeypatch):
    write(tmp_path, environment("hook") | environment("conda", "gym-0.22.0"))
    root = write(tmp_path / "project", {"model.zip": saved_model("1.8.0", "Gym: 0.21.0")})
    assert versions(root, {}).gym.version == (0, 21, 0)
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "hook"))
    monkeypatch.setenv("CONDA_PREFIX", str(tmp_path / "conda"))
    assert versions(root, environment("tools", "ruff-0.9")).gym.version == (0, 22, 0)
    assert versions(root, environment(".venv", "gym-0.23.1")).gym.version == (0, 23, 1)
    assert versions(root, {"sub/setup.py": ""}, "sub/train.py").gym.version == (0, 23, 1)
    assert versions(root, environment("own/venv", "gym-0.25.2"), "own/a/b.py").gym.version[1] == 25
    settled = versions(root, {"requirements.txt": "gym>=0.17"}).gym
    assert (settled.version, settled.oldest) == ((0, 23, 1), None)
    assert versions(root, {"requirements.txt": "gym==0.24.0"}).gym.version == (0, 24, 0)


def test_an_environment_that_a_pin_contradicts_does_not_choose_its_companions(tmp_path):
    files = environment(".venv", "stable_baselines3-2.7.0", "gym-0.26.2")
    pinned = versions(tmp_path, {**files, "requirements.txt": "stable-baselines3==1.8.0"})
    assert pinned.gym.version == (0, 21, 0)


def test_markers_are_read_for_the_environments_python(tmp_path):
    pins = "gym==0.21.0; python_version < '3.9'\ngym==0.26.2; python_version >= '3.9'"
    files = environment(".venv", "gymnasium-1.0.0", python="3.8")
    assert versions(tmp_path, {**files, "requirements.txt": pins}).gym.version == (0, 21, 0)


@pytest.mark.parametrize(
    ("origin", "doubts"),
    [
        ({"url": "https://example.org/me/sb3", "vcs_info": {}}, ("stock-library",)),
        ({"url": "file:///src/sb3", "dir_info": {"editable": True}}, ("stock-library",)),
        ({"url": "https://example.org/DLR-RM/stable-baselines3", "vcs_info": {}}, ()),
        ({"url": "file:///feedstock/work", "dir_info": {}}, ()),
        ([], ()),
    ],
)
def test_an_installed_fork_is_a_doubt(tmp_path, origin, doubts):
    name = "stable_baselines3-2.7.0"
    files = {
        "a.py": 'from stable_baselines3 import PPO\nPPO("MlpPolicy", "CartPole-v1", mine=1)',
        f".venv/{POSIX}/{name}.dist-info/direct_url.json": json.dumps(origin),
    }
    write(tmp_path, files | environment(".venv", name))
    (finding,) = check_paths(tmp_path / "a.py", Settings(unsure=True))
    assert (finding.code, finding.doubts) == ("SB405", doubts)


@pytest.mark.parametrize(
    ("path", "problem"),
    [("absent", "does not exist"), (".", "no Python environment"), ("a.py", "no Python environ")],
)
def test_a_path_without_an_environment_is_an_error(tmp_path, path, problem):
    write(tmp_path, {"a.py": "", **environment("good")})
    with pytest.raises(UsageError, match=problem):
        check_paths(tmp_path, Settings(python=tmp_path / path))
    write(tmp_path, {"pyproject.toml": f'[tool.sb3lint]\npython = "{path}"'})
    with pytest.raises(UsageError, match=f"pyproject.toml: .*{problem}"):
        check_paths(tmp_path)
    assert not check_paths(tmp_path, Settings(python=tmp_path / "good"))
