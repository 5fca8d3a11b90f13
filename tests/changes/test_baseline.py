import json
from pathlib import Path

import pytest

from sb3lint.changes import baseline
from sb3lint.errors import UsageError
from tests.integrations.scratch import CLEAN, FAULTY, found, notebook, sb3lint, write

WRITE = ("--write-baseline", "known.json")
USE = ("--baseline", "known.json")
STEP = "obs, reward, done, info = env.step(0)\n"
# Released baselines hold this format. Never edit the sample: add one for a new version.
VERSION_1 = Path(__file__).with_name("baseline-version-1.json").read_bytes()
TRAINER = f"""\
import gymnasium as gym

class Trainer:
    def run(self):
        env = gym.make("CartPole-v1")
        env.reset()
        {STEP}        {STEP}"""


@pytest.fixture
def project(tmp_path):
    write(tmp_path, {"a.py": FAULTY, "sub/b.py": FAULTY, "pyproject.toml": ""})
    assert sb3lint(tmp_path, *WRITE).returncode == 0
    return tmp_path


def paths(project):
    return [row["path"] for row in json.loads((project / "known.json").read_bytes())["findings"]]


def test_version_1_is_read_and_written(tmp_path):
    write(tmp_path, {"src/train.py": TRAINER, "known.json": VERSION_1})
    assert found(tmp_path, *USE) == []
    sb3lint(tmp_path, "--write-baseline", "again.json")
    assert (tmp_path / "again.json").read_bytes() == VERSION_1


def test_entries_survive_moving_indenting_and_reformatting(project):
    body = FAULTY.replace(STEP, "(obs,reward,done,info) = env.step(\n  0,\n)  # later\n")
    write(project, {"a.py": "\n\ndef main():\n" + "".join(f"\t{x}\n" for x in body.splitlines())})
    assert len(found(project)) == 2
    result = sb3lint(project, *USE)
    assert (result.returncode, result.stderr) == (0, "")


def test_another_mistake_in_place_of_the_old_one_is_new(project):
    write(project, {"a.py": CLEAN + "o, r, d, i = env.step(1)\n"})
    assert found(project, *USE) == [("a.py", 6, "SB101")]


def test_the_summary_counts_what_is_hidden(project):
    assert "no new findings (2 older not shown)." in sb3lint(project, *USE).stdout
    write(project, {"c.py": FAULTY})
    assert "1 new finding (2 older not shown)." in sb3lint(project, *USE).stdout
    assert "3 files: 3 findings." in sb3lint(project).stdout


def test_a_copy_of_an_accepted_line_is_new(project):
    copy = f'def f():\n    env = gym.make("CartPole-v1")\n    env.reset()\n    {STEP}'
    write(project, {"a.py": FAULTY.replace("\n\n", "\n" + copy), "c.py": FAULTY})
    assert found(project, *USE) == [("a.py", 5, "SB101"), ("c.py", 5, "SB101")]


def test_a_notebook_entry_survives_new_cells(tmp_path):
    sb3lint(write(tmp_path, {"a.ipynb": notebook(FAULTY)}), *WRITE)
    assert paths(tmp_path) == ["a.ipynb"]
    assert found(write(tmp_path, {"a.ipynb": notebook("pass", FAULTY)}), *USE) == []


def test_fixed_and_deleted_findings_are_called_obsolete(project):
    write(project, {"a.py": CLEAN})
    (project / "sub/b.py").unlink()
    result = sb3lint(project, *USE)
    assert result.returncode == 0
    assert "obsolete" in result.stderr
    assert "a.py: SB101" in result.stderr
    assert "sub/b.py: SB101" in result.stderr
    sb3lint(project, *WRITE)
    assert paths(project) == []


@pytest.mark.parametrize("narrowing", ["a.py", "--select=SB2"])
def test_what_was_not_checked_is_not_obsolete(project, narrowing):
    result = sb3lint(project, *USE, narrowing)
    assert (result.returncode, result.stderr) == (0, "")


def test_writing_for_one_file_keeps_the_others(project):
    sb3lint(write(project, {"a.py": CLEAN}), *WRITE, "a.py")
    assert paths(project) == ["sub/b.py"]


def test_it_works_from_any_folder_and_after_a_move(project, tmp_path_factory):
    moved = project.rename(tmp_path_factory.mktemp("elsewhere") / "project")
    assert found(moved / "sub", "--baseline", "../known.json") == []


@pytest.mark.parametrize("option", [USE, WRITE])
def test_a_damaged_baseline_stops_the_run_and_is_kept(tmp_path, option):
    result = sb3lint(write(tmp_path, {"a.py": FAULTY, "known.json": VERSION_1[:50]}), *option)
    assert (result.returncode, result.stdout) == (2, "")
    assert "known.json is damaged" in result.stderr
    assert (tmp_path / "known.json").read_bytes() == VERSION_1[:50]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not JSON"),
        (b"\xff\x00\x80", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"<<<<<<< HEAD\n" + VERSION_1, "merge conflict"),
        (b"[]", '"version"'),
        (b'{"version": true, "findings": []}', '"version"'),
        (b'{"version": 2}', "upgrade sb3lint"),
        (b'{"version": 1}', '"findings"'),
        (b'{"version": 1, "findings": [3]}', "entry 1"),
        (VERSION_1.replace(b'"SB101"', b"null"), '"code"'),
        (VERSION_1.replace(b": 2", b": -2"), '"count"'),
    ],
    ids=range(11),
)
def test_each_kind_of_damage_is_named(tmp_path, data, cause):
    with pytest.raises(UsageError, match=cause):
        baseline.load(write(tmp_path, {"known.json": data}) / "known.json")


def test_a_missing_or_unwritable_baseline_is_an_error(tmp_path):
    with pytest.raises(UsageError, match="does not exist"):
        baseline.load(tmp_path / "known.json")
    with pytest.raises(UsageError, match="cannot read"):
        baseline.load(tmp_path)
    with pytest.raises(UsageError, match="cannot"):
        baseline.write(write(tmp_path, {"file": ""}) / "file/known.json", [], {}.get, [])
