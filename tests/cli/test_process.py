"""What only a real process shows: signals, pipes, terminals and imports."""

import os
import signal
import subprocess
import sys

import pytest

from tests.project.trees import STEP

pty = pytest.importorskip("pty")
COMMAND = [sys.executable, "-m", "sb3lint", "--no-cache"]


def read_terminal(descriptor, until=None):
    seen = b""
    while until is None or until not in seen:
        try:
            chunk = os.read(descriptor, 4096)
        except OSError:
            break
        if not chunk:
            break
        seen += chunk
    return seen


def test_a_closed_pipe_ends_quietly(project):
    project({"a.py": STEP})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(COMMAND, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_long_run_shows_progress_and_ctrl_c_ends_it_quietly(project, jobs):
    project({f"f{number}.py": STEP + "x = [1, 2, 3]\n" * 1000 for number in range(500)})
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*COMMAND, f"--jobs={jobs}"],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        start_new_session=True,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    seen = read_terminal(ours, until=b"/500 [") + read_terminal(ours, until=b"/500 [")
    os.killpg(process.pid, signal.SIGINT)
    seen += read_terminal(ours)
    os.close(ours)
    assert process.wait(30) == 130
    assert b"Checking" in seen and b"Traceback" not in seen
    *_, drawn, blanked, rest = seen.split(b"\r")
    assert (blanked, rest) == (b" " * len(drawn), b"")


def test_the_bar_closes_after_its_thread_was_stopped_while_drawing():
    program = """\
import threading
from sb3lint.cli import progress
with progress.ProgressBar() as bar:
    bar._bar = progress._open_bar(1, 2)
    drawing = threading.Thread(target=bar._bar.get_lock().acquire)
    drawing.start()
    drawing.join()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=30)
    assert done.returncode == 0 and b"Checking 1/2" in done.stderr


@pytest.mark.parametrize(("no_color", "colored"), [("", True), ("1", False)])
def test_color_on_a_terminal(project, no_color, colored):
    project({"a.py": STEP})
    ours, theirs = pty.openpty()
    subprocess.run(
        COMMAND, stdout=theirs, env={**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    )
    os.close(theirs)
    seen = read_terminal(ours)
    os.close(ours)
    assert b"SB101" in seen and (b"\x1b[" in seen) == colored


def test_an_ascii_terminal(project):
    project({"é.py": STEP.replace("step(0)", "step(0)  # 😀")})
    done = subprocess.run(
        COMMAND, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, done.stderr) == (1, b"") and rb"\xe9.py" in done.stdout


@pytest.mark.parametrize("arguments", [["sb3lint"], ["sb3lint", "a.py"], ["flake8", "a.py"]])
def test_code_without_rl_never_loads_libcst(project, arguments):
    project({"a.py": "import b\n\nprint(b)\n", "b.py": "gymnast = 1\n"})
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", *arguments], capture_output=True
    )
    assert done.returncode == 0
    assert b"sb3lint.engine.gate" in done.stderr and b"libcst" not in done.stderr
