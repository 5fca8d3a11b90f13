"""`--migrate --update-pins`."""

import json
import re
import subprocess

import pytest

from sb3lint.knowledge.history import NEWEST
from tests.migrate.projects import contents

GYM, SB3 = (">={}.{}".format(*NEWEST[name]) for name in ("gymnasium", "sb3"))
CODE = "import gym\n"
LSTM = "import gym\nfrom stable_baselines import TRPO\nTRPO\ngym.make('PongNoFrameskip-v4')\n"

# In each, [[old|new]] marks a change; G and S stand for the new constraints.
CHANGES = [
    (
        "requirements.txt",
        "# gym is old\nnumpy\n[[gym==0.21.0|gymnasiumG]]   # why\n\ngym-retro==1\n",
    ),
    (
        "requirements.txt",
        "[[gym >= 0.19, < 0.22|gymnasium >= " + GYM[2:] + "]] ; os_name != 'x'\r\nnumpy",
    ),
    ("requirements.txt", "[[Gym[atari,accept-rom-license,robotics]|gymnasium[atari]G]]\n"),
    ("requirements.txt", "[[stable_baselines[mpi]==2.10.1|stable_baselines3S]]\n"),
    ("requirements.txt", "stable-baselines3[extra][[==1.8.0|S]]\nsb3_contrib[[~=1.8|S]]\n"),
    ("requirements.txt", "[[gym==0.26.2\n|]]gymnasium\n"),
    ("requirements.txt", "[[-e git+https://github.com/openai/gym@abc#egg=gym|gymnasiumG]]\n"),
    ("requirements.txt", "[[gym @ git+https://github.com/openai/gym@abc|gymnasiumG]]\n"),
    ("requirements.txt", "python=3.11.0=h0\n[[gym=0.21.0=py39_0|gymnasiumG]]\n"),
    ("requirements/base.in", "[[gym|gymnasiumG]]\n"),
    (
        "pyproject.toml",
        '[project]\nname = "a"\nkeywords = ["gym"]\ndependencies = [\n  "[[gym|gymnasiumG]]",'
        "  # gym\n]\n"
        "[project.optional-dependencies]\n"
        "x = ['[[gym[box2d]<0.22|gymnasium[box2d]G]]', '[[gym|gymnasiumG]]']\n",
    ),
    (
        "pyproject.toml",
        '[tool.poetry.dependencies]\n[[gym|gymnasium]]   = "[[^0.21|G]]"\n'
        'stable-baselines3 = {version = "[[1.8.0|S]]", extras = ["extra"]}\n',
    ),
    ("pyproject.toml", '[tool.poetry.dependencies]\n[[gym = "0.21"\n|]]gymnasium = "*"\n'),
    (
        "Pipfile",
        '[packages]\n[[gym|gymnasium]] = "[[==0.21|G]]"\n'
        '"[[stable-baselines|stable-baselines3]]" = "[[*|S]]"\n',
    ),
    (
        "setup.cfg",
        "[metadata]\nkeywords = gym\n[options]\ninstall_requires =\n\t[[gym<0.22|gymnasiumG]]\n",
    ),
    ("setup.py", "setup(name='gym', install_requires=['numpy', '[[gym|gymnasiumG]]'])\n"),
    (
        "environment.yml",
        "name: gym\ndependencies:\n  - conda-forge::[[gym=0.21.0=py39_0|gymnasiumG]]\n"
        "  - [[gym-box2d 0.21|gymnasium-box2dG]]\n  - pip:\n    - stable-baselines3[[==1.8.0|S]]\n",
    ),
    ("tool.py", '# /// script\n# dependencies = ["[[gym<0.22|gymnasiumG]]"]\n# ///\n'),
]
ADDITIONS = [
    ("requirements.txt", "[[gym|gymnasiumG]]  # a[[|\nsb3-contribS\nale-py]]\n"),
    ("requirements.txt", "numpy[[|\nale-py\ngymnasiumG\nsb3-contribS]]"),
    ("setup.py", "setup(install_requires=['[[gym'|gymnasiumG', 'sb3-contribS', 'ale-py']]])\n"),
    (
        "pyproject.toml",
        '[project]\ndependencies = [\n    "[[gym",|gymnasiumG",\n'
        '    "sb3-contribS",\n    "ale-py",]]\n]\n',
    ),
    ("Pipfile", '[packages]\n[[gym = "*"|gymnasium = "G"\nsb3-contrib = "S"\nale-py = "*"]]\n'),
]


def sides(marked):
    old, new = (re.sub(r"(?s)\[\[(.*?)\|(.*?)\]\]", side, marked) for side in (r"\1", r"\2"))
    return old, re.sub(r"(?<=[\w\]\"])S|S(?=\n)", SB3, re.sub(r"G(?!ym)", GYM, new))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize(
    ("code", "name", "marked"),
    [*((CODE, *each) for each in CHANGES), *((LSTM, *each) for each in ADDITIONS)],
)
def test_only_the_requirement_changes(code, name, marked, command, tmp_path):
    old, new = sides(marked)
    write(tmp_path, {"main.py": code, name: old})
    done = command("--migrate", "--update-pins")
    assert (tmp_path / name).read_bytes().decode() == new
    assert done.status == 0 and "Requirements changed:" in done.out, done.out
    assert "Requirements to change" not in done.out
    assert command("--migrate", "--update-pins").out == "Nothing to migrate.\n"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_the_encoding_is_kept(encoding, command, tmp_path):
    write(tmp_path, {"main.py": CODE, "requirements.txt": "# é\r\ngym==0.21\r\n".encode(encoding)})
    command("--migrate", "--update-pins")
    expected = f"# é\r\ngymnasium{GYM}\r\n".encode(encoding)
    assert (tmp_path / "requirements.txt").read_bytes() == expected


def test_an_included_file_and_a_notebooks_install_line(command, tmp_path):
    def notebook(*lines):
        cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": lines}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1)

    old = notebook("!pip install gym==0.21 'stable-baselines3<2' tqdm\n", "import gym")
    files = {"a.ipynb": old, "requirements.txt": "-r base.txt\n", "base.txt": "gym\n"}
    write(tmp_path, files)
    assert command("--migrate", "--update-pins").status == 0
    assert (tmp_path / "base.txt").read_text() == f"gymnasium{GYM}\n"
    assert (tmp_path / "a.ipynb").read_text() == notebook(
        f"!pip install \"gymnasium{GYM}\" 'stable-baselines3{SB3}' tqdm\n",
        "import gymnasium as gym",
    )


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("uv.lock", '[[package]]\nname = "gym"\nversion = "0.21.0"\n', "run `uv lock`"),
        ("poetry.lock", '[[package]]\nname = "gym"\nversion = "0.21.0"\n', "run `poetry lock`"),
        ("Pipfile.lock", '{"default": {"gym": {"version": "==0.21.0"}}}', "run `pipenv lock`"),
        (
            "requirements.txt",
            "#\n# Autogenerated by pip-compile\n#\n#    pip-compile a.in\n#\ngym==0.21\n",
            "run `pip-compile a.in`",
        ),
        ("requirements.txt", "gym==0.21 \\\n  --hash=sha256:00\n", "write it again with the tool"),
    ],
)
def test_a_lock_file_is_left_to_its_tool(name, text, advice, command, tmp_path):
    write(tmp_path, {"main.py": CODE, name: text, "requirements.in": "gym\n"})
    done = command("--migrate", "--update-pins")
    assert done.status == 0 and f"Lock files to renew:\n  {name}: {advice}" in done.out
    assert (tmp_path / name).read_text() == text
    assert (tmp_path / "requirements.in").read_text() == f"gymnasium{GYM}\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", "git+https://github.com/someone/gym@abc#egg=gym\n"),
        ("pyproject.toml", '[tool.poetry.dependencies.gym]\nversion = "0.21"\n'),
    ],
)
def test_what_cannot_be_edited_is_left_to_decide(name, text, command, tmp_path):
    write(tmp_path, {"main.py": CODE, name: text})
    done = command("--migrate", "--update-pins")
    assert done.status == 1 and f"{name}:1: Change `gym" in done.out
    assert (tmp_path / name).read_text() == text


def test_pins_that_stand_in_the_way_are_told(command, tmp_path):
    pins = "stable-baselines3==1.8.0\ntorch==1.13.1\n"
    write(tmp_path, {"main.py": CODE, "requirements.txt": pins, ".python-version": "3.7\n"})
    report = command("--migrate", "--update-pins").out
    assert "requirements.txt:2: The new requirements need torch>=" in report
    assert ".python-version:1: The new requirements need python>=" in report


def test_diff_shows_them_and_writes_nothing(command, tmp_path):
    write(tmp_path, {"main.py": CODE, "requirements.txt": "gym\n"})
    before = contents(tmp_path)
    done = command("--migrate", "--update-pins", "--diff")
    assert (done.status, contents(tmp_path)) == (1, before)
    subprocess.run(["git", "apply", "-p0"], input=done.out, text=True, check=True)
    assert (tmp_path / "requirements.txt").read_text() == f"gymnasium{GYM}\n"


def test_they_are_written_with_the_code_or_not_at_all(command, tmp_path):
    write(tmp_path, {"main.py": CODE, "requirements.txt": "gym\n"})
    (tmp_path / "requirements.txt").chmod(0o444)
    done = command("--migrate", "--update-pins")
    assert done.status == 2 and "requirements.txt: not written" in done.err
    assert (tmp_path / "main.py").read_text() == CODE


def test_the_flag_alone_is_refused(command):
    done = command("--update-pins")
    assert done.status == 2 and "goes with --migrate" in done.err
