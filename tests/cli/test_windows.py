"""What differs on Windows, with stand-ins for the system."""

import io
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from sb3lint import Settings
from sb3lint.cli import console, progress
from sb3lint.engine import workers
from sb3lint.engine.tasks import Task
from tests.project.trees import STEP


class Nul(io.TextIOWrapper):
    """Windows' null device passes for a terminal, but has no size."""

    def isatty(self):
        return True


def test_a_terminal_that_is_no_console_does_not_end_the_run(project, command, monkeypatch):
    project({"a.py": STEP, "b.py": STEP})
    with Nul(open(os.devnull, "wb")) as stream, monkeypatch.context() as patch:
        patch.setenv("TERM", "xterm")
        patch.setattr(progress, "_DELAY", 0)
        patch.setattr(sys, "stderr", stream)
        assert command().status == 1


@pytest.mark.parametrize(("choice", "calls"), [("always", 1), ("never", 0)])
def test_the_console_is_told_about_colour_codes(monkeypatch, choice, calls):
    made = []
    colorama = SimpleNamespace(just_fix_windows_console=lambda: made.append(True))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(console, "sys", SimpleNamespace(platform="win32"))
    console.wants_color(choice, sys.stdout)
    assert len(made) == calls


def test_no_more_workers_are_awaited_than_windows_can(tmp_path, monkeypatch):
    awaited, wait, context = [], workers.wait, workers.multiprocessing.get_context("fork")
    monkeypatch.setattr(workers, "_context", lambda: context)
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(workers, "wait", lambda each: awaited.append(len(each)) or wait(each))
    batches = [[Task(str(tmp_path / f"{n}.py"), Settings(), frozenset())] for n in range(70)]
    assert len(list(workers.run_in_workers(batches, {}, 70))) == 70
    assert max(awaited) == 61


def test_a_short_run_loads_neither_library(project):
    project({"a.py": STEP})
    command = [sys.executable, "-X", "importtime", "-m", "sb3lint"]
    imports = subprocess.run(command, capture_output=True, text=True).stderr
    assert "sb3lint.cli.progress" in imports
    assert "tqdm" not in imports and "colorama" not in imports
