"""All files or none: real signals, at each step of a run that rewrites several files."""

import itertools
import os
import signal
import sys
import time

import pytest

from sb3lint.cli import main

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX")

GAME = """\
import gym

class Game(gym.Env):
    def reset(self):
        return 0

    def step(self, action):
        return 0, 0.0, False, {}
"""
CALLER = "from game import Game\n\nenv = Game()\nobs = env.reset()\n"
STEP = "import gymnasium as gym\nenv = gym.make('CartPole-v1')\no, r, d, i = env.step(0)\n"
PROJECTS = {
    "--migrate": {"game.py": GAME, "run/play.py": CALLER},
    "--fix": {"game.py": STEP, "run/play.py": "import game\n" + STEP},
}
EDIT = b"# mine\n"


def contents(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file()
    }


def start(arguments, step, number, events=("open", "os.rename", "os.remove")):
    """Run the command in a child that signals itself just before its `step`th change on disk."""
    if child := os.fork():
        return child
    root, steps = os.getcwd(), itertools.count(1)

    def watch(event, details):
        if event in events and str(details[0]).startswith(root):
            is_change = event != "open" or details[2] & os.O_CREAT
            if is_change and next(steps) == step:
                os.kill(os.getpid(), number)

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        sys.addaudithook(watch)
        os._exit(main([*arguments, "--no-cache"]))
    finally:
        os._exit(99)


def finish(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@pytest.fixture(params=PROJECTS)
def flag(request):
    return request.param


@pytest.fixture
def states(flag, project, command):
    """The root, with its contents before and after a run that nothing disturbs."""
    root = project(PROJECTS[flag])
    before = contents(root)
    assert command(flag, "--no-cache").status == 0
    after = contents(root)
    assert all(before[name] != after[name] for name in PROJECTS[flag])
    project(PROJECTS[flag])
    return root, before, after


@pytest.fixture
def halfway(flag, states):
    """As `states`, but killed when only game.py had been replaced."""
    root, before, after = states
    assert finish(start([flag], 2, signal.SIGKILL, ["os.rename"])) == -signal.SIGKILL
    now = contents(root)
    assert (now["game.py"], now["run/play.py"]) == (after["game.py"], before["run/play.py"])
    return states


def append(path):
    path.write_bytes(path.read_bytes() + EDIT)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_between_two_files_leaves_all_as_they_were(name, flag, states):
    root, before, _ = states
    number = getattr(signal, name)
    assert finish(start([flag], 2, number, ["os.rename"])) in (-number, 128 + number)
    assert contents(root) == before


def test_after_a_kill_at_any_step_the_same_command_completes(flag, states, project, command):
    root, _, after = states
    for step in itertools.count(1):
        project(PROJECTS[flag])
        if finish(start([flag], step, signal.SIGKILL)) == 0:
            break
        assert (command(flag, "--no-cache").status, contents(root)) == (0, after), step
    assert step > 2


def test_a_check_of_one_file_from_elsewhere_undoes_it(halfway, command, monkeypatch):
    root, before, _ = halfway
    monkeypatch.chdir(root / "run")
    assert "was undone" in command("--no-cache", "play.py").err
    assert contents(root) == before


def test_a_kill_while_undoing_loses_nothing(flag, states, project, command):
    root, before, _ = states
    for step in itertools.count(1):
        finish(start([flag], 2, signal.SIGKILL, ["os.rename"]))
        status = finish(start([], step, signal.SIGKILL))
        command("--no-cache")
        assert contents(root) == before, step
        if status >= 0:
            break


@pytest.mark.parametrize("name", ["game.py", "run/play.py"])
def test_an_edit_made_since_is_kept(name, flag, halfway, command):
    root, _, after = halfway
    append(root / name)
    assert command(flag, "--no-cache").status == 0
    assert contents(root) == {**after, name: after[name] + EDIT}


def test_edits_on_both_sides_stop_every_run_until_they_are_merged(flag, halfway, command):
    root, before, after = halfway
    append(root / "game.py")
    append(root / "run/play.py")
    for arguments in ([flag], []):
        done = command(*arguments, "--no-cache")
        assert done.status == 2 and "run/play.py: edited after an interrupted" in done.err
    assert contents(root)["run/play.py"] == before["run/play.py"] + EDIT
    [copy] = root.glob("run/*.new")
    assert copy.name in done.err and copy.read_bytes() == after["run/play.py"]
    append(copy)
    copy.replace(root / "run/play.py")
    assert command(flag, "--no-cache").status == 0
    assert contents(root) == {**after, **{name: after[name] + EDIT for name in PROJECTS[flag]}}


def test_a_finished_migration_still_gives_its_report(project, command):
    root = project(PROJECTS["--migrate"])
    finish(start(["--migrate"], 2, signal.SIGKILL, ["os.rename"]))
    append(root / "game.py")
    assert "Migrated 2 files:\n  game.py: " in command("--migrate").err


def test_diff_refuses_and_writes_nothing(halfway, command):
    root, _, _ = halfway
    left = contents(root)
    done = command("--diff", "--no-cache")
    assert (done.status, contents(root)) == (2, left) and "interrupted" in done.err


@pytest.mark.parametrize(
    "text", ["{", '{"action": "", "report": "", "files": [["../a.py", "1-1", "", ""]]}']
)
def test_a_damaged_journal_is_refused(text, project, command):
    root = project({"a.py": STEP, ".sb3lint-journal": text})
    before = contents(root)
    done = command("--fix", "--no-cache")
    assert (done.status, contents(root)) == (2, before) and "is damaged" in done.err


def test_a_run_that_is_still_writing_is_waited_for(flag, states):
    root, _, after = states
    writer = start([flag], 2, signal.SIGSTOP, ["os.rename"])
    os.waitpid(writer, os.WUNTRACED)
    reader = start([], 0, 0)
    time.sleep(0.3)
    os.kill(writer, signal.SIGCONT)
    assert (finish(writer), finish(reader), contents(root)) == (0, 0, after)


def test_a_read_only_file_holds_back_only_the_files_tied_to_it(project, command):
    root = project({**PROJECTS["--fix"], "alone.py": STEP})
    before = contents(root)
    (root / "run/play.py").chmod(0o444)
    done = command("--fix", "--no-cache")
    assert done.status == 2 and "game.py: not written: its changes go with" in done.err
    assert [name for name, data in contents(root).items() if data != before[name]] == ["alone.py"]
