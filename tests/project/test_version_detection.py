import importlib.metadata
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sb3lint import Settings
from sb3lint.knowledge.history import NEWEST
from sb3lint.project import workspace
from sb3lint.project.installed import installed_versions
from sb3lint.project.workspace import Workspace
from sb3lint.sources.document import Document
from tests.project.trees import notebook

ROOT = Path("/project").absolute()


def view(files, at="train.py", **given_settings):
    overlay = {
        ROOT / name: content.encode() if isinstance(content, str) else content
        for name, content in {".git": "", at: "", **files}.items()
    }
    document = Document(ROOT / at, overlay[ROOT / at])
    return Workspace(overlay, isolated=True).project(document, Settings(**given_settings))


def dotted(resolved):
    return ".".join(map(str, resolved.version))


@pytest.fixture
def installed(monkeypatch):
    versions = {}
    monkeypatch.setattr(workspace, "installed_versions", lambda: versions)
    return versions


LOCK = """\
[[package]]
name = "numpy"
version = "1.0"

[[package]]
name = "gym"
version = "0.23.1"
"""
FILLER = '[[package]]\nname = "other"\nversion = "1.0"\n' * 1000
POETRY = "[tool.poetry.dependencies]\ngym = "


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("requirements.txt", "numpy\nGym[atari]==0.23.1  # pinned\n", 2),
        ("requirements.txt", "gym>=0.20,<0.24", 1),
        ("requirements.txt", "gym~=0.23.0", 1),
        ("requirements.txt", "gym==0.23.*", 1),
        ("requirements.txt", "gym>=0.17\ngym<0.24\n", 2),
        ("requirements.txt", "gym==0.23.1 \\\n  --hash=sha256:aa \\\n  --hash=sha256:bb\n", 1),
        ("requirements.txt", "gym==0.9; python_version<'3'\ngym==0.23.1; python_version>'3'", 2),
        ("requirements.txt", "git+https://example.org/openai/gym.git@v0.23.1#egg=gym", 1),
        ("requirements.txt", "-e git+https://example.org/openai/gym@0.23.1", 1),
        ("requirements.txt", "gym @ git+https://example.org/me/fork@0.23.1", 1),
        ("requirements.txt", "https://example.org/openai/gym/archive/0.23.1.zip", 1),
        ("requirements.txt", "./wheels/gym-0.23.1-py3-none-any.whl", 1),
        ("requirements.txt", "gym-notices==0.0.8\ngym_super_mario==7\ngym==0.23.1", 3),
        ("requirements.txt", "# platform: linux-64\ngym=0.23.1=pypi_0\n", 2),
        ("requirements.txt", "# Name  Version\ngym     0.23.1    pypi_0    pypi\n", 2),
        ("spec-file.txt", "@EXPLICIT\nhttps://example.org/c/noarch/gym-0.23.1-py_0.tar.bz2#ab", 2),
        ("requirements-dev.txt", "gym==0.23.1", 1),
        ("requirements/base.txt", "gym==0.23.1", 1),
        ("pyproject.toml", '[project]\ndependencies = [\n  "gym==0.23.1",\n]', 3),
        ("pyproject.toml", '[project.optional-dependencies]\nrl = ["gym<0.24"]', 2),
        ("pyproject.toml", '[dependency-groups]\na = [{include-group = "b"}, "gym<0.24"]', 2),
        ("pyproject.toml", POETRY + '"^0.23.0"', 2),
        ("pyproject.toml", POETRY + '"~0.23"', 2),
        ("pyproject.toml", POETRY + '">= 0.20 <0.24 || 0.9.1"', 2),
        ("pyproject.toml", POETRY + '{version = "0.23.1", extras = ["atari"]}', 2),
        ("pyproject.toml", POETRY + '{git = "https://example.org/gym", tag = "v0.23.1"}', 2),
        ("pyproject.toml", POETRY + '[{version = "0.9", python = "<3"}, {version = "0.23.1"}]', 2),
        ("pyproject.toml", '[tool.poetry.group.rl.dependencies]\ngym = "0.23.1"', 2),
        ("setup.py", 'setup(keywords=["gym<0.2"],\n  install_requires=["gym==0.23.1"])', 2),
        ("setup.py", 'RL = ["gym==0.23.1"]\nALL = RL + ["a"]\nsetup(install_requires=ALL)', 1),
        ("setup.py", 'setup(extras_require={"gym": ["gym==0.23.1"]})', 1),
        ("setup.cfg", "[options]\ninstall_requires =\n    numpy\n    gym==0.23.1\n", 4),
        ("environment.yml", "dependencies:\n  - python=3.9\n  - conda-forge::gym=0.23.1=py_0\n", 3),
        ("environment.yml", "dependencies:\n  - gym=0.23\n", 2),
        ("environment.yml", "dependencies:\n  - gym 0.19|0.23\n", 2),
        ("environment.yml", "dependencies:\n  - gym >=0.19, <0.24 py39*\n", 2),
        ("environment.yml", 'dependencies:\n  - gym[version="<0.24", build=py*]\n', 2),
        ("environment.yml", "dependencies:\n  - gym==0.23.1=py_0\n", 2),
        ("environment.yml", "dependencies:\n  - gym-box2d 0.23.* py_0\n", 2),
        ("pixi.toml", '[dependencies]\ngym = "0.23.*"', 2),
        ("pixi.toml", '[feature.rl.pypi-dependencies]\ngym = { version = "<0.24" }', 2),
        ("pyproject.toml", '[tool.pixi.dependencies]\ngym = { version = ">=0.20,<0.24" }', 2),
        ("pixi.lock", "packages:\n- conda: https://example.org/gym-0.23.1-py39_0.conda", 2),
        ("pixi.lock", "packages:\n- pypi: https://example.org/a/gym-0.23.1.tar.gz", 2),
        ("pylock.toml", LOCK + "marker = \"'rl' in extras or 'a' in dependency_groups\"", 6),
        ("conda_env.yaml", "dependencies:\n  - pip\n  - pip:\n    - gym==0.23.1\n", 4),
        ("requirements.txt", "name: rl\ndependencies:\n  - pip:\n    - gym==0.23.1\n", 4),
        ("uv.lock", LOCK, 6),
        ("poetry.lock", LOCK + FILLER, 6),
        ("Pipfile", '[packages]\ngym = "==0.23.1"\n', 2),
        ("Pipfile.lock", json.dumps({"default": {"gym": {"version": "==0.23.1"}}}, indent=1), 3),
    ],
    ids=lambda value: str(value)[:40],
)
def test_each_source_gives_the_version_and_its_line(name, content, line):
    project = view({name: content})
    gym = project.versions.gym
    assert (dotted(gym), gym.source) == ("0.23.1", f"{name}:{line}")
    assert (gym.declared, gym.assumed, project.inputs.warnings) == (True, False, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("requirements.txt", "# café\ngym==0.21.0\n"),
        ("pyproject.toml", '# café\n[project]\ndependencies = ["gym==0.21.0"]\n'),
    ],
)
def test_encodings_and_line_ends_change_nothing(name, content, newline, encoding):
    saved = content.replace("\n", newline).encode(encoding)
    assert view({name: saved}).versions == view({name: content}).versions


def test_includes_are_followed_and_cycles_end():
    files = {"requirements.txt": "-r deps/a.txt", "deps/a.txt": "-r ../requirements.txt\ngym==0.22"}
    assert view(files).versions.gym.source == "deps/a.txt:2"


def test_precedence(installed):
    installed["gym"] = "0.19.0"
    files = {
        "sub/n.ipynb": notebook("!pip install gym==0.9\n!pip install -q gym==0.25.2"),
        "sub/requirements.txt": "gym==0.24.0",
        "uv.lock": LOCK,
        "requirements.txt": "gym==0.22.0",
        "pyproject.toml": '[project]\ndependencies = ["gym==0.21.0"]',
    }
    assert dotted(view(files, "sub/n.ipynb", gym_version="0.26").versions.gym) == "0.26.2"
    assert dotted(view(files, "sub/n.ipynb").versions.gym) == "0.25.2"
    del files["sub/n.ipynb"]
    for expected in ("0.24.0", "0.23.1", "0.22.0", "0.21.0", "0.19.0"):
        assert dotted(view(files, "sub/train.py").versions.gym) == expected
        files = dict(list(files.items())[1:])


def test_an_unpinned_library_is_declared_but_lets_later_sources_speak(installed):
    gym = view({"requirements.txt": "gym"}).versions.gym
    assert (gym.version, gym.declared, gym.assumed) == (NEWEST["gym"], True, True)
    later = {"requirements.txt": "gym", "setup.py": 'setup(install_requires=["gym<0.22"])'}
    assert dotted(view(later).versions.gym) == "0.21.0"


@pytest.mark.parametrize(
    ("requirements", "library", "version"),
    [
        ("stable-baselines3==1.8.0", "gym", "0.21.0"),
        ("stable_baselines3[extra]<2\ngym", "gym", "0.21.0"),
        ("stable-baselines3==1.6.2\ngym>=0.17", "gym", "0.21.0"),
        ("stable-baselines3==1.8.0\ngym==0.26.2", "gym", "0.26.2"),
        ("stable-baselines==2.10.1", "gym", "0.21.0"),
        ("stable-baselines3==2.0.0a5", "gymnasium", "0.28.1"),
        ("stable-baselines3==2.3.2", "gymnasium", "0.29.1"),
        ("stable-baselines3==2.3.2\ngymnasium>=0.28", "gymnasium", "0.29.1"),
        ("stable-baselines3==2.3.2\ngymnasium==1.0.0", "gymnasium", "1.0.0"),
        ("sb3-contrib==1.7.0", "sb3", "1.7.0"),
        ("gym==0.21.0\nstable-baselines3", "sb3", "1.8.0"),
        ("gym==0.21.0\ngymnasium", "sb3", "2.9.0"),
        ("stable-baselines3==1.4.0", "gym", "0.19.0"),
        ("gym==0.25.2\nstable-baselines3", "sb3", "2.9.0"),
        ("gym==0.26.2", "sb3", "2.9.0"),
        ("stable-baselines3>=7.1", "sb3", "7.1.0"),
    ],
)
def test_libraries_imply_each_other(installed, requirements, library, version):
    installed.update({"stable-baselines3": "2.9.0", "gym": "0.26.2", "gymnasium": "1.2.0"})
    assert dotted(getattr(view({"requirements.txt": requirements}).versions, library)) == version


def test_old_gym_does_not_make_a_project_an_sb3_user():
    versions = view({"requirements.txt": "gym==0.18.3\nstable-baselines"}).versions
    assert (versions.sb2.declared, versions.sb3.declared) == (True, False)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("uv.lock", "[[package]\n"),
        ("poetry.lock", 'package = "gym"'),
        ("Pipfile.lock", "{"),
        ("Pipfile.lock", "[]"),
        ("requirements.txt", "gym=>0.21"),
        ("requirements.txt", "-r missing.txt"),
        ("requirements.txt", b"\x89PNG\0\0\0"),
        ("pyproject.toml", "[project"),
        ("pyproject.toml", '[project]\ndependencies = "gym"'),
        ("pyproject.toml", POETRY + '"latest"'),
        ("setup.cfg", "install_requires = gym"),
        ("setup.py", "print 'gym'"),
        ("environment.yml", "dependencies: [gym"),
    ],
)
def test_a_malformed_file_warns_and_the_next_source_is_tried(name, content):
    project = view({name: content, "my_env.yml": "dependencies:\n- gym=0.22.0"})
    assert dotted(project.versions.gym) == "0.22.0"
    (warning,) = project.inputs.warnings
    assert warning.startswith(str(ROOT / name)) and "\n" not in warning


def test_installed_versions_agree_with_importlib():
    for name in ("gym", "gymnasium", "stable-baselines3"):
        assert installed_versions()[name] == importlib.metadata.version(name)


PIECES = [
    *("gym", "stable-baselines3", "==", "===", ">=", "<", "~=", "^", "=", "||", "0.21", "1!2", "*"),
    *(".", ",", ";", " ", "\n", "\\", "@", "[", "]", "{", "}", '"', "'", "#", "-r ", "-e ", "- "),
    *("git+https://a/b/", "python_version", "extra", "os_name", "v", ":", "\0", "9" * 30, ".whl"),
]
FRAMES = [
    ("requirements.txt", "gym{}"),
    ("requirements.txt", "{}"),
    ("environment.yml", "dependencies:\n- gym{}"),
    ("pyproject.toml", POETRY + "'{}'"),
    ("pyproject.toml", POETRY + "{{version = '1', markers = '''{}'''}}"),
    ("pyproject.toml", "[project]\nrequires-python = '{}'\ndependencies = ['stable-baselines3']"),
    ("pyproject.toml", POETRY + "{{version = '1', python = '{}'}}"),
    ("pixi.toml", "[dependencies]\ngym = '{}'"),
    ("setup.cfg", "[options]\ninstall_requires = gym{}"),
    ("setup.py", "setup(install_requires=['gym{}'])"),
    ("uv.lock", "[[package]]\nname = 'gym'\nversion = '{}'"),
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(FRAMES), st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_content_gives_three_part_versions(frame, pieces):
    versions = view({frame[0]: frame[1].format("".join(pieces))}).versions
    assert {len(resolved.version) for resolved in vars(versions).values()} == {3}


def test_a_notebooks_sb3_brings_its_own_gymnasium():
    files = {
        "n.ipynb": notebook('%pip install "stable-baselines3<=2.2.1"'),
        "requirements.txt": "gymnasium==1.0.0",
    }
    assert dotted(view(files, "n.ipynb").versions.gymnasium) == "0.29.1"


def test_an_export_for_another_python_still_gives_its_pins():
    marker = ' ; python_version >= "3.6" and python_version < "3.8"\n'
    exported = "".join(pin + marker for pin in ("gym==0.21.0", "numpy==1.19.5", "six==1.16.0"))
    assert dotted(view({"requirements.txt": exported}).versions.gym) == "0.21.0"
    assert not view({"requirements.txt": exported + "scipy"}).versions.gym.declared


def test_a_folder_for_dependencies_speaks_after_the_projects_own_files():
    files = {"Dependencies/requirements.txt": "gym==0.21.0"}
    assert view(files).versions.gym.source == "Dependencies/requirements.txt:1"
    files["setup.py"] = 'setup(install_requires=["gym==0.23.1"])'
    assert dotted(view(files).versions.gym) == "0.23.1"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pyproject.toml", '[tool.setuptools.dynamic]\ndependencies = {file = ["deps.txt"]}'),
        ("pyproject.toml", '[tool.setuptools.dynamic.optional-dependencies]\na.file = "deps.txt"'),
        ("pyproject.toml", '[tool.hatch.metadata.hooks.requirements_txt]\nfiles = ["deps.txt"]'),
        ("setup.cfg", "[options]\ninstall_requires = file: deps.txt"),
        ("setup.py", 'with open("deps.txt") as f:\n    setup(install_requires=f.readlines())'),
    ],
)
def test_dependencies_in_a_file_of_any_name(name, content):
    assert view({name: content, "deps.txt": "gym==0.22.0"}).versions.gym.source == "deps.txt:1"


def test_a_scripts_header_outranks_the_project_and_brings_its_own_gymnasium():
    script = '#!/bin/env uv\n# /// script\n# dependencies = [\n#   "stable-baselines3==2.3.2",\n'
    pins = "stable-baselines3==2.7.0\ngymnasium==1.2.0"
    versions = view({"train.py": script + "# ]\n# ///\n", "requirements.txt": pins}).versions
    assert (dotted(versions.sb3), versions.sb3.source) == ("2.3.2", "train.py:4")
    assert dotted(versions.gymnasium) == "0.29.1"
    broken = view({"train.py": script + "# ///\n", "requirements.txt": pins})
    assert (dotted(broken.versions.sb3), len(broken.inputs.warnings)) == ("2.7.0", 1)


BY_PYTHON = "gym==0.21.0; python_version < '3.9'\ngym==0.26.2; python_version >= '3.9'"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".python-version", "3.8.10\n"),
        ("pyproject.toml", '[project]\nrequires-python = ">=3.8.1,<3.9"'),
        ("pyproject.toml", '[tool.poetry.dependencies]\npython = "~3.8"'),
        ("setup.py", 'setup(python_requires="<3.9")'),
        ("environment.yml", "dependencies:\n- python=3.8.5=h7579374_1"),
        ("Pipfile", '[requires]\npython_version = "3.8"'),
    ],
)
def test_markers_are_read_for_the_projects_python(name, content):
    gym = view({"requirements.txt": BY_PYTHON, name: content}).versions.gym
    assert (dotted(gym), gym.oldest) == ("0.21.0", None)


def test_a_pin_for_another_of_the_projects_pythons_leaves_the_version_open():
    gym = view({"requirements.txt": BY_PYTHON}).versions.gym
    assert (dotted(gym), gym.oldest) == ("0.26.2", (0, 21, 0))


def test_a_pin_settles_an_earlier_range():
    files = {"requirements.txt": "gym>=0.17", "environment.yml": "dependencies:\n- gym=0.22.0"}
    assert view(files).versions.gym.source == "environment.yml:2"


SB3 = "stable-baselines3"
LOCKED = f'[[package]]\nname = "{SB3}"\n'


@pytest.mark.parametrize(
    ("name", "content", "is_fork"),
    [
        ("requirements.txt", f"git+https://example.org/me/{SB3}@mine", True),
        ("requirements.txt", f"git+https://example.org/DLR-RM/{SB3}@master", False),
        ("requirements.txt", f"sb3-contrib @ git+https://example.org/me/{SB3}-contrib.git", True),
        ("requirements.txt", f"-e ./vendor/{SB3}", True),
        ("requirements.txt", f"{SB3} @ file:///home/conda/feedstock_root/work", False),
        ("requirements.txt", "./wheels/stable_baselines3-2.3.2-py3-none-any.whl", False),
        ("pyproject.toml", f'[tool.poetry.dependencies]\n{SB3}.git = "https://a.org/me/b"', True),
        ("pyproject.toml", f'[tool.uv.sources]\n{SB3} = {{ path = "../sb3" }}', True),
        ("uv.lock", LOCKED + 'source.git = "https://example.org/me/b?rev=c"', True),
        ("uv.lock", LOCKED + 'source.registry = "https://example.org/simple"', False),
    ],
)
def test_forks(name, content, is_fork):
    sb3 = view({name: content}).versions.sb3
    assert (sb3.declared, sb3.is_fork) == (True, is_fork)


def test_an_old_gym_pin_says_nothing_of_the_sb3_that_gymnasium_code_runs_on(installed):
    files = {"requirements.txt": f"gym==0.21.0\n{SB3}", "train.py": "import gymnasium"}
    assert view(files).versions.sb3.version == NEWEST["sb3"]


@pytest.mark.parametrize(
    ("files", "sb3", "gymnasium"),
    [
        ({"train.py": "from imitation.algorithms import bc"}, (2, 2, 1), (0, 29, 1)),
        ({"clone.py": "import imitation.data", "imitation/runs.txt": ""}, (2, 2, 1), (0, 29, 1)),
        ({"train.py": "import imitation", "imitation.py": ""}, NEWEST["sb3"], NEWEST["gymnasium"]),
        ({"clone.py": "# learning by imitation"}, NEWEST["sb3"], NEWEST["gymnasium"]),
        (
            {"train.py": "import imitation", "requirements.txt": f"{SB3}==2.5.0"},
            (2, 5, 0),
            (1, 0, 0),
        ),
    ],
)
def test_imitation_holds_a_fresh_install_back(installed, files, sb3, gymnasium):
    versions = view(files).versions
    assert (versions.sb3.version, versions.gymnasium.version) == (sb3, gymnasium)


@pytest.mark.parametrize(("code", "major"), [("import gym", 1), ("import gymnasium", 2)])
def test_a_fork_beside_an_old_gym_goes_by_what_the_code_imports(installed, code, major):
    pins = f"gym==0.21\ngymnasium==0.28.1\n{SB3} @ git+https://example.org/me/{SB3}@mine"
    sb3 = view({"requirements.txt": pins, "train.py": code}).versions.sb3
    assert (sb3.version[0], sb3.is_fork) == (major, True)
