import json
import os
import subprocess
import sys

import pytest

from sb3lint import Settings
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.runner import Runner
from sb3lint.project import disk
from sb3lint.sources.discovery import source_files
from tests.project.trees import DUMMY_FACTORY, OLD_STEP, STEP, SUBPROC_FACTORY, USES_FACTORY, write

FILES = {
    "setup.py": "",
    "requirements.txt": "gym==0.26.2",
    "factory.py": DUMMY_FACTORY,
    "run/use.py": USES_FACTORY,
    "old.py": OLD_STEP,
    "step.py": STEP,
}


def run(root, cache=".cache", **settings):
    """The result, and how many files were analysed for it."""
    done = []
    runner = Runner(
        Configuration(Settings(**settings), root),
        cache_folder=cache and str(root / cache),
        progress=lambda *_: done.append(1),
    )
    return runner.check(source_files(root)), len(done)


@pytest.fixture(params=["young files", "settled files"])
def root(request, tmp_path, monkeypatch):
    if request.param == "settled files":
        monkeypatch.setattr(disk, "_SETTLED_NS", -1)
    return write(tmp_path, FILES)


def test_a_second_run_analyses_nothing_and_says_the_same(root):
    write(root, {"uv.lock": "[["})
    first, analysed = run(root)
    assert analysed == 4 and len(first.findings) == 2 and first.warnings
    assert run(root) == (first, 0)


@pytest.mark.parametrize(
    "change",
    [
        {"step.py": STEP.replace("done,", "done, cut,")},
        {"factory.py": SUBPROC_FACTORY},
        {"run/factory.py": SUBPROC_FACTORY},
        {"requirements.txt": "gym==0.21"},
        {"uv.lock": '[[package]]\nname = "gym"\nversion = "0.21.0"'},
        {"pyproject.toml": '[tool.sb3lint]\ngym-version = "0.21"'},
        {"pyproject.toml": '[tool.sb3lint]\nignore = ["SB101"]'},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_change_to_anything_that_a_result_rests_on_is_noticed(root, change):
    before, _ = run(root)
    write(root, change)
    assert run(root)[0] == run(root, cache=None)[0] != before


def test_a_file_that_the_gate_stopped_is_checked_once_its_import_leads_to_rl(root):
    write(root, {"factory.py": "def make(): ..."})
    run(root)
    write(root, {"factory.py": SUBPROC_FACTORY})
    assert "SB201" in [finding.code for finding in run(root)[0].findings]


def test_an_edit_rechecks_only_what_it_can_affect(root):
    run(root)
    write(root, {"step.py": STEP + "print(1)\n", "plain.py": "x = 1"})
    assert run(root)[1] == 1


def test_an_edit_that_keeps_the_size_and_the_modification_time_is_noticed(tmp_path):
    path = write(tmp_path, FILES) / "requirements.txt"
    before, _ = run(tmp_path)
    status = path.stat()
    path.write_text("gym==0.21.0")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert run(tmp_path)[0] != before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"SB101", b"SB102"),
        lambda data: b"\xff\0" + data,
    ],
)
def test_a_damaged_cache_is_ignored(tmp_path, damage):
    expected, _ = run(write(tmp_path, FILES))
    (file,) = (tmp_path / ".cache").glob("*.cache")
    file.write_bytes(damage(file.read_bytes()))
    assert run(tmp_path) == (expected, 4)


def test_another_projects_cache_is_ignored(tmp_path):
    for name in ("a", "b"):
        expected, _ = run(write(tmp_path / name, FILES))
    (ours,), (theirs,) = ((tmp_path / name / ".cache").glob("*.cache") for name in "ba")
    ours.write_bytes(theirs.read_bytes())
    assert run(tmp_path / "b") == (expected, 4)


def test_a_cache_that_cannot_be_written_changes_nothing(tmp_path):
    write(tmp_path, {**FILES, "blocked": "a file"})
    assert run(tmp_path, cache="blocked/cache") == run(tmp_path, cache=None)


def test_the_cache_is_plain_data_and_hides_itself_only_in_a_folder_of_its_own(tmp_path):
    run(write(tmp_path, FILES))
    (file,) = (tmp_path / ".cache").glob("*.cache")
    assert str(tmp_path / "step.py") in json.loads(file.read_bytes().split(b"\n")[1])["entries"]
    assert "*" in (tmp_path / ".cache/.gitignore").read_text().split()
    run(tmp_path, cache="run")
    assert not (tmp_path / "run/.gitignore").exists()


def test_two_runs_at_once_agree_and_a_cached_run_never_imports_libcst(tmp_path):
    write(tmp_path, FILES)
    command = [sys.executable, "-X", "importtime", "-m", "sb3lint"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": tmp_path}
    running = [subprocess.Popen(command, **pipes) for _ in range(2)]
    first, second = (process.communicate() for process in running)
    cached = subprocess.run(command, **pipes)
    assert b"SB101" in cached.stdout and first[0] == second[0] == cached.stdout
    assert b"libcst._" in first[1] + second[1] and b"libcst._" not in cached.stderr
