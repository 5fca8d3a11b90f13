"""sb3lint as users get it: installed by pip into an empty environment, away from the checkout."""

import json
import os
import sys
import zipfile
from pathlib import Path

import pytest

from tests.integrations.scratch import CHECKOUT, CLEAN, FAULTY, run, write


def succeed(folder, *command):
    result = run(folder, *command, PYTHONPATH="")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(published, tmp_path_factory):
    """Built from the source distribution, so that this is complete too."""
    folder = tmp_path_factory.mktemp("dist")
    succeed(folder, sys.executable, "-m", "build", "--outdir", folder, published)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, published, tmp_path_factory):
    """The programs' folder of a new environment with sb3lint in it."""
    from_git = request.param == "git"
    source = f"git+{published.as_uri()}" if from_git else request.getfixturevalue("wheel")
    folder = tmp_path_factory.mktemp("environment")
    succeed(folder, sys.executable, "-m", "venv", folder)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    succeed(folder, programs / "python", "-m", "pip", "install", "--no-compile", source)
    return programs


@pytest.fixture
def project(tmp_path):
    return write(tmp_path, {"pyproject.toml": "", "src/train.py": FAULTY})


def test_the_wheel_holds_the_whole_package_and_nothing_else(wheel, published):
    files = (path for path in (published / "sb3lint").rglob("*") if path.is_file())
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {path.relative_to(published).as_posix() for path in files}
    assert "sb3lint/py.typed" in packed


def test_the_installed_copy_is_the_one_that_runs(programs, project):
    code = "import sb3lint; print(sb3lint.__file__)"
    home = Path(succeed(project, programs / "python", "-c", code).strip()).resolve()
    assert home.is_relative_to(programs.parent.resolve())
    assert not home.is_relative_to(CHECKOUT / "sb3lint")


def test_neither_torch_nor_an_rl_library_is_pulled(programs, project):
    listing = succeed(project, programs / "python", "-m", "pip", "list", "--format=json")
    names = {each["name"].lower().replace("_", "-") for each in json.loads(listing)}
    assert {"sb3lint", "libcst", "flake8"} <= names
    assert not names & {"torch", "numpy", "stable-baselines3", "sb3-contrib", "gym", "gymnasium"}


def test_flake8_finds_the_mistake_and_the_command_fixes_it(programs, project):
    before = run(project, programs / "flake8", "src/", PYTHONPATH="")
    assert before.returncode == 1, before.stderr
    assert "train.py:5:1: SB101 " in before.stdout

    assert "1 finding fixed" in succeed(project, programs / "sb3lint", "--fix", "src/")
    assert (project / "src/train.py").read_text().startswith(CLEAN)
    assert succeed(project, programs / "flake8", "src/") == ""


def test_the_server_says_what_to_install(programs, project):
    done = run(project, programs / "sb3lint", "--server", PYTHONPATH="")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "sb3lint[server]" in done.stderr
