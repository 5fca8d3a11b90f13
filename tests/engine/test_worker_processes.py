import os
import signal
import subprocess
import sys

import pytest

from sb3lint import Settings
from sb3lint.engine.configuration import Configuration
from sb3lint.engine.runner import Runner
from sb3lint.engine.tasks import Task
from sb3lint.engine.workers import run_in_workers
from sb3lint.sources.discovery import source_files
from tests.project.trees import RESET, STEP, SUBPROC_FACTORY, USES_FACTORY, write

DRIVER = """\
import multiprocessing, sys
from sb3lint.cli import main

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    sys.exit(main(["--no-cache", "--output-format=json", "projects", *sys.argv[2:]]))
"""
PROJECT = {"a.py": STEP, "b.py": RESET, "factory.py": SUBPROC_FACTORY, "use.py": USES_FACTORY}


def test_fork_spawn_and_one_process_print_the_same(tmp_path):
    write(tmp_path, {"driver.py": DRIVER})
    for name in "xyz":
        write(tmp_path / "projects" / name, {"setup.py": "", **PROJECT})
    outputs = {
        subprocess.run(
            [sys.executable, "driver.py", method, f"--jobs={jobs}"],
            cwd=tmp_path,
            capture_output=True,
        ).stdout
        for method, jobs in (("spawn", 1), ("spawn", 2), ("fork", 3))
    }
    assert len(outputs) == 1 and outputs.pop().count(b'"code"') == 9


def dies_on_b(document, check):
    if document.path.name == "b.py":
        os.kill(os.getpid(), signal.SIGKILL)
    return document.data + b"\n", 1


def raises_on_b(document, check):
    return document.data + b"\n", 1 // (document.path.name != "b.py")


@pytest.mark.parametrize(
    ("rewriter", "cause"), [(dies_on_b, "SIGKILL"), (raises_on_b, "ZeroDivisionError")]
)
def test_a_failing_worker_names_its_file_and_spares_the_others(tmp_path, rewriter, cause):
    write(tmp_path, dict.fromkeys(["a.py", "b.py", "c.py", "d.py"], ""))
    tasks = [
        Task(str(path), Settings(), frozenset(), rewriter=rewriter)
        for path in source_files(tmp_path)
    ]
    outcomes = {os.path.basename(o.path): o for o in run_in_workers([tasks[:3], tasks[3:]], {}, 2)}
    error = outcomes.pop("b.py").error
    assert str(tmp_path / "b.py") in error and cause in error
    assert [name for name in sorted(outcomes) if outcomes[name].change] == ["a.py", "c.py", "d.py"]


def test_a_rewrite_in_one_file_is_followed_into_its_importers(tmp_path):
    """Mending the factory's SB101 also switches it to Subproc, which breaks its importer."""

    def rewriter(document, check):
        if document.path.name == "factory.py":
            return SUBPROC_FACTORY.encode(), 1
        return document.data.replace(b"env.envs[0].spec", b"env.num_envs"), 1

    write(tmp_path, {"factory.py": STEP, "use.py": USES_FACTORY})
    runner = Runner(Configuration(Settings(), tmp_path))
    result = runner.rewrite(source_files(tmp_path), (), rewriter, lambda _: True, write=True)
    assert (result.findings, result.errors, result.settled) == ([], [], 2)
    assert "env.num_envs" in (tmp_path / "use.py").read_text()


def test_a_rewrite_that_goes_round_in_circles_ends(tmp_path):
    def rewriter(document, check):
        return (STEP if document.data.endswith(b"#") else STEP + "#").encode(), 1

    write(tmp_path, {"a.py": STEP})
    runner = Runner(Configuration(Settings(), tmp_path))
    result = runner.rewrite([tmp_path / "a.py"], (), rewriter, lambda _: True, write=False)
    assert (len(result.findings), result.settled) == (1, 1)
