"""What `--migrate` writes, prints and refuses."""

import subprocess

import pytest

from tests.migrate import projects


@pytest.fixture
def grid(tmp_path):
    return projects.copy("gridworld", tmp_path)


def test_diff_writes_nothing_and_shows_what_would_be_written(command, grid, tmp_path):
    before = projects.contents(grid)
    done = command("--migrate", "--diff", grid)
    assert (done.status, projects.contents(grid)) == (1, before)
    assert done.err.startswith("Would migrate 3 files:")
    subprocess.run(["git", "apply", "-p0"], input=done.out, text=True, check=True)
    patched = projects.contents(grid)
    for path, data in before.items():
        path.write_bytes(data)
    command("--migrate", grid)
    assert projects.contents(grid) == patched


def test_one_file_that_cannot_be_written_leaves_all_as_they_were(command, grid):
    before = projects.contents(grid)
    (grid / "utils.py").chmod(0o444)
    done = command("--migrate", grid)
    assert done.status == 2
    assert "utils.py" in done.err and "nothing was migrated" in done.err
    assert projects.contents(grid) == before


def test_plain_fix_never_migrates(command, grid):
    before = (grid / "grid_env.py").read_bytes()
    command("--fix", "--unsafe-fixes", "--no-cache", grid)
    assert (grid / "grid_env.py").read_bytes() == before


def test_the_pins_are_reported_and_not_edited(command, grid, tmp_path):
    projects.copy("notebook", tmp_path)
    before = (grid / "requirements.txt").read_bytes()
    report = command("--migrate", grid, "notebook").out
    assert "gridworld/requirements.txt:1: gym==0.21.0 -> gymnasium>=" in report
    assert "notebook/main.ipynb:cell 2:1: stable-baselines3==1.8.0 -> stable-baselines3>=" in report
    assert (grid / "requirements.txt").read_bytes() == before


def test_files_that_were_left_out_are_reported_and_not_touched(command, grid):
    before = (grid / "main.py").read_bytes()
    done = command("--migrate", grid / "grid_env.py")
    assert done.status == 1
    assert "gridworld/main.py:6: This file uses `GridEnv`, which was migrated" in done.out
    assert (grid / "main.py").read_bytes() == before


def test_a_file_that_does_not_parse_is_reported(command, grid):
    (grid / "old.py").write_text("import gym\nprint 'hello'\n")
    done = command("--migrate", grid)
    assert done.status == 1
    assert "gridworld/old.py:2: Not migrated" in done.out


def test_line_ends_tabs_and_encoding_are_kept(command, grid):
    def restyled(data):
        text = "# coding: latin-1\n# é\n" + data.decode()
        return text.replace("    ", "\t").replace("\n", "\r\n").encode("latin-1")

    plain, styled = grid / "grid_env.py", grid / "styled.py"
    styled.write_bytes(restyled(plain.read_bytes()))
    command("--migrate", grid)
    assert styled.read_bytes() == restyled(plain.read_bytes())


@pytest.mark.parametrize("more", [["--fix"], ["--output-format=json"], ["-"], ["missing.py"]])
def test_wrong_usage_changes_nothing(more, command, grid):
    before = projects.contents(grid)
    done = command("--migrate", grid, *more)
    assert (done.status, projects.contents(grid)) == (2, before)
    assert done.err.startswith("sb3lint: error:")
