"""Whole projects: they run on their old stack, are migrated, and do the same on the current one."""

import pytest

from tests.migrate import projects


def pytest_generate_tests(metafunc):
    stack = metafunc.config.getoption("stack")
    if "old_project" in metafunc.fixturenames:
        metafunc.parametrize("old_project", [n for n, s in projects.STACKS.items() if s == stack])
    if "name" in metafunc.fixturenames:
        metafunc.parametrize("name", [] if stack else list(projects.STACKS))


@pytest.mark.proof
def test_the_recorded_trajectory_is_that_of_the_old_stack(old_project, run, tmp_path):
    outcome = run(projects.entry_point(projects.copy(old_project, tmp_path)))
    assert outcome.succeeded, outcome.output
    assert projects.trajectory(outcome.output) == projects.recorded(old_project)


@pytest.mark.proof
def test_the_migrated_project_has_the_same_trajectory(name, command, run, tmp_path):
    folder = projects.copy(name, tmp_path)
    done = command("--migrate", name)
    assert done.status == 0, done.out + done.err
    outcome = run(projects.entry_point(folder))
    assert outcome.succeeded, outcome.output
    assert projects.trajectory(outcome.output) == projects.recorded(name)


def test_a_second_run_changes_nothing(name, command, tmp_path):
    folder = projects.copy(name, tmp_path)
    original = projects.contents(folder)
    command("--migrate", name)
    migrated = projects.contents(folder)
    assert migrated != original
    assert command("--migrate", name).out.startswith("Nothing to migrate.")
    assert projects.contents(folder) == migrated


def test_every_comment_is_kept(name, command, tmp_path):
    folder = projects.copy(name, tmp_path)

    def comments():
        lines = (x for path in sorted(folder.rglob("*.py")) for x in path.read_text().splitlines())
        return [line.partition("#")[2] for line in lines if "#" in line]

    before = comments()
    command("--migrate", name)
    assert comments() == before
