"""`--explain-error`, on tracebacks in the forms in which people paste them."""

import json
import textwrap

import pytest

from sb3lint.crashes import known, tracebacks
from tests.project.trees import STEP
from tests.rules.programs import CURRENT, PROGRAMS

LINE = "obs, reward, done, info = env.step(0)"
ERROR = "ValueError: too many values to unpack (expected 4)"
SB3 = "/opt/venv/lib/python3.11/site-packages/stable_baselines3"
PIPE = "/usr/lib/python3.11/multiprocessing/connection.py"


def traceback(error, *frames):
    """Each frame is a path, a line number, a function and its code."""
    lines = (
        f'  File "{path}", line {n}, in {name}\n    {code}\n' for path, n, name, code in frames
    )
    return f"Traceback (most recent call last):\n{''.join(lines)}{error}\n"


def on_line(code, error):
    return traceback(error, ("/home/me/train.py", 5, "<module>", code))


def in_library(module, function, code, error):
    learn = ("/home/me/train.py", 9, "<module>", "model.learn(10)")
    entry = (f"{SB3}/ppo/ppo.py", 311, "learn", "return super().learn(")
    return traceback(error, learn, entry, (f"{SB3}/common/{module}.py", 70, function, code))


PLAIN = on_line(LINE, ERROR)
IPYTHON = (
    "\x1b[0;31m-----\x1b[0m\n\x1b[0;31mValueError\x1b[0m     Traceback (most recent call last)\n"
    "{}\n\x1b[1;32m      4\x1b[0m env\x1b[38;5;241m.\x1b[39mreset()\n"
    f"\x1b[0;32m----> 5\x1b[0m {LINE}\n\x1b[1;32m      6\x1b[0m print(done)\n\n"
    "\x1b[0;31mValueError\x1b[0m: too many values to unpack (expected 4)\n"
)
CELL = IPYTHON.format("Cell \x1b[0;32mIn[3], line 5\x1b[0m")
LOST = traceback(
    "EOFError",
    ("/home/me/train.py", 9, "<module>", "model.learn(10)"),
    (f"{SB3}/common/vec_env/subproc_vec_env.py", 130, "step_wait", "results = [remote.recv()]"),
    (PIPE, 399, "_recv", "raise EOFError"),
)
PASTES = {
    "Python": PLAIN,
    "carets": PLAIN.replace(f"{LINE}\n", f"{LINE}\n    ^^^^^^^^^^^^^^^^^^^^^^^\n"),
    "Python 3.14": PLAIN.replace("expected 4", "expected 4, got 5"),
    "Windows": PLAIN.replace("/home/me/", "C:\\Users\\Me Too\\").replace("\n", "\r\n"),
    "flattened": PLAIN.replace("  ", ""),
    "quoted": f"Hello, I get:\n\n{textwrap.indent(PLAIN, '> ')}\nNote: any ideas?\n",
    "Docker": textwrap.indent(PLAIN, "trainer-1  | "),
    "CI log": textwrap.indent(PLAIN, "2025-01-02T03:04:05.678Z "),
    "Ray": textwrap.indent(PLAIN, "\x1b[36m(train pid=71)\x1b[0m "),
    "pytest": f"train.py:5: in test_it\n    {LINE}\nE   {ERROR}\n",
    "Rich": f"│ /home/me/train.py:5 in <module> │\n│ 4 env.reset() │\n│ ❱ 5 {LINE} │\n╰╯\n{ERROR}",
    "%run": IPYTHON.format("File \x1b[0;32m~/me/train.py:5\x1b[0m"),
    "%run in IPython 7": IPYTHON.format("~\\me\\train.py in \x1b[0;36m<module>\x1b[0;34m()\x1b[0m"),
    "worker": f"Process ForkServerProcess-1:\n{PLAIN}{ERROR}\n{LOST}",
    "raised anew": f"{PLAIN}\nThe above exception was the direct cause of the following exception:"
    f"\n\n{on_line('raise Failed(run) from error', 'jobs.Failed: run 3')}",
}
CELLS = {
    "IPython 8": CELL,
    "IPython 7": IPYTHON.format("<ipython-input-3-5f1c> in <cell line: 5>()"),
    "ipykernel": IPYTHON.format("/tmp/ipykernel_81/3240.py in <module>"),
    "Colab": IPYTHON.format("[<ipython-input-3-5f1c>](https://localhost:8080/#) in <module>"),
    "VS Code": IPYTHON.format("c:\\me\\run.ipynb Cell 3 line 5").replace(
        "> 5", "> <a href='vscode-notebook-cell:/c%3A/me/run.ipynb#W1?line=4'>5</a>"
    ),
    "escapes lost": CELL.replace("\x1b", ""),
    "escapes spelled": CELL.replace("\x1b", "\\u001b"),
}


@pytest.fixture
def causes(command):
    """Each as its code, or as "CODE PATH:LINE" if a finding shows it."""

    def explain(text, *more, file="-"):
        done = command("--explain-error", file, "--output-format=json", *more, stdin=text.encode())
        assert done.status == 0, done.err
        return [
            each["code"] + (f" {at['path']}:{at['line']}" if (at := each["finding"]) else "")
            for each in json.loads(done.out)["causes"]
        ]

    return explain


def saved(source, traceback=None):
    error = {"output_type": "error", "traceback": traceback and traceback.split("\n")}
    cell = {"cell_type": "code", "source": source, "outputs": [error] if traceback else []}
    return json.dumps({"cells": [cell], "nbformat": 4})


@pytest.mark.parametrize("name", PASTES)
def test_a_script_s_traceback(name, causes, project):
    assert causes(PASTES[name])[0] == "SB101"
    project({"src/train.py": STEP})
    assert causes(PASTES[name]) == ["SB101 src/train.py:5"]


@pytest.mark.parametrize("name", CELLS)
def test_a_notebook_s_traceback(name, causes, project):
    assert causes(CELLS[name])[0] == "SB101"
    project({"run.ipynb": saved(STEP)})
    assert causes(CELLS[name]) == ["SB101 run.ipynb:5"]


def test_a_notebook_s_saved_error(causes, project):
    project({"run.ipynb": saved(STEP, CELL)})
    assert causes("", file="run.ipynb") == ["SB101 run.ipynb:5"]


def test_a_question_brings_its_own_code(causes):
    assert causes(f"Why?\n```python\n{STEP}```\n```\n{PLAIN}```\n") == ["SB101 <stdin>.md:7"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("AttributeError: 'SubprocVecEnv' object has no attribute 'envs'", "SB201"),
        ("I get ValueError: You have passed a tuple to the predict() function instead", "SB102"),
        ("ValueError: Policy CnnLstmPolicy unknown", "SB401"),
        (
            on_line(
                "x = world.envs", "AttributeError: 'VecMonitor' object has no attribute 'fuel'"
            ),
            "SB208",
        ),
        (
            on_line(
                "m = PPO(p, e, lam=1)",
                "TypeError: __init__() got an unexpected keyword argument 'lam'",
            ),
            "SB704",
        ),
        (
            on_line(
                "m = SAC(p, e, gama=1)",
                "TypeError: SAC.__init__() got an unexpected keyword argument 'gama'",
            ),
            "SB405",
        ),
        (
            on_line(
                "if dones:",
                "ValueError: The truth value of an array with more than one element is ambiguous. "
                "Use a.any() or a.all()",
            ),
            "SB206",
        ),
        (
            in_library(
                "monitor",
                "step",
                "a, b, c, d, e = self.env.step(action)",
                "ValueError: not enough values to unpack (expected 5, got 4)",
            ),
            "SB503",
        ),
    ],
)
def test_the_likeliest_rule_comes_first(text, code, causes):
    assert causes(text)[0] == code


def test_a_rule_with_the_very_words_leaves_out_those_that_are_only_alike(causes):
    assert causes("AttributeError: 'SubprocVecEnv' object has no attribute 'envs'") == ["SB201"]


UNKNOWN = [
    in_library(
        "save_util",
        "open_path_pathlib",
        "path.open()",
        "FileNotFoundError: [Errno 2] No such file or directory: 'a.zip'",
    ),
    ERROR,
    LOST,
    on_line("a, b, c, d = line.split()", ERROR),
    on_line("a, b, c, d = env.bounds", ERROR),
    on_line("x = 1 / env.step(0)[1]", "ZeroDivisionError: float division by zero"),
    on_line("cache[pixels] = 1", "TypeError: unhashable type: 'numpy.ndarray'"),
    on_line("cache[action] = 1", "TypeError: unhashable type: 'list'"),
    on_line("env.load_board(x)", "AttributeError: 'Chess' object has no attribute 'load_board'"),
    on_line("env.close()", "AttributeError: 'str' object has no attribute 'close'"),
    on_line("clock.reset()", "AttributeError: 'Clock' object has no attribute 'reset'"),
    on_line("assert env.ready", "AssertionError"),
    on_line("rate = config['reward']", "KeyError: 'reward'"),
    on_line("import stable_baselines3", "ModuleNotFoundError: No module named 'stable_baselines3'"),
    on_line(
        "x = Net(seed=1)", "TypeError: Net.__init__() got an unexpected keyword argument 'seed'"
    ),
    on_line("frame.shape", "AttributeError: 'NoneType' object has no attribute 'shape'"),
    in_library("buffers", "get", "assert self.full", "AssertionError"),
    in_library("policies", "forward", "x = f(obs)", "torch.OutOfMemoryError: CUDA out of memory"),
    in_library("logger", "dump", "raise ValueError(", "ValueError: The format is not one we know"),
    f"{PLAIN}\nDuring handling of the above exception, another exception occurred:\n\n"
    + on_line("log(x)", "NameError: name 'log' is not defined"),
]


@pytest.mark.parametrize("text", UNKNOWN, ids=lambda text: text.strip().rpartition("\n")[2])
def test_an_unknown_error_gets_no_guess(text, command):
    done = command("--explain-error", "-", stdin=text.encode())
    assert (done.status, "not known" in done.out, "SB" in done.out) == (0, True, False)


def test_a_finding_that_is_merely_near_explains_nothing(causes, project):
    project({"train.py": STEP})
    outer = ("/home/me/train.py", 5, "<module>", LINE)
    assert (
        causes(traceback("ValueError: math domain error", outer, ("sim.py", 3, "f", "log(x)")))
        == []
    )
    assert causes(on_line(LINE, "KeyboardInterrupt")) == []
    assert causes(on_line("a, b, c, d = other.step(1)", ERROR))[0] == "SB101"


def test_a_line_that_has_moved_is_found_where_it_is_now(causes, project):
    project({"a/train.py": STEP, "me/train.py": "\n\n" + STEP})
    assert causes(PLAIN) == ["SB101 me/train.py:7"]
    assert causes(PLAIN, "a") == ["SB101 a/train.py:5"]


def test_the_crash_settles_doubts_and_overrules_silencing(project, command, found):
    program = f"import other\n{STEP}".replace("env.reset()", "other.patch(env)")
    project({"train.py": program})
    assert (found(), found("--unsure")) == ([], ["train.py SB101"])
    project({"train.py": f"# flake8: noqa\n{program}"})
    out = command("--explain-error=-", "--ignore=SB101", stdin=PLAIN.encode()).out
    assert "--> train.py:7:1" in out
    assert "The crash settles the doubt" in out


def test_the_cause_may_be_in_a_file_that_is_in_no_frame(causes, project):
    env = (
        "import gymnasium as gym\nclass Game(gym.Env):\n"
        "    def reset(self, seed=None, options=None):\n        return 0, {}\n"
        "    def step(self, action):\n        return 0, 0.0, False, {}\n"
    )
    train = "from stable_baselines3 import PPO\nimport game\n"
    project(
        {
            "game.py": env,
            "train.py": f"{train}model = PPO('MlpPolicy', game.Game())\nmodel.learn(10)\n",
        }
    )
    error = "ValueError: not enough values to unpack (expected 5, got 4)"
    (cause,) = causes(in_library("monitor", "step", "a, b, c, d, e = self.env.step(action)", error))
    assert cause.startswith("SB503 game.py:")


def test_without_the_files_it_gives_the_usual_fix(project, command):
    (project({}) / "log.txt").write_text(PLAIN, encoding="utf-16")
    out = command("--explain-error", "log.txt").out
    assert out.startswith(f"{ERROR}\n\nLikely cause: SB101 gym-step-unpack")
    assert "done = terminated or truncated" in out.partition("The usual fix")[2]


def test_the_pasted_text_cannot_steer_the_terminal(command):
    assert "\x1b" not in command("--explain-error=-", stdin=b"KeyError: \x1b]0;title\x07").out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-"], "holds no traceback"),
        (["gone.txt"], "gone.txt: No such file"),
        (["KeyError: 'a b'"], "takes a file"),
        (["-", "--fix"], "cannot be combined"),
        (["-", "-"], "standard input"),
    ],
)
def test_wrong_usage(arguments, said, command):
    done = command("--explain-error", *arguments, stdin=b"Hello: there\n\xff\x00")
    assert (done.status, done.out, said in done.err) == (2, "", True)


def test_the_table_has_every_faulty_program():
    faulty = [program for program in PROGRAMS if program.kind == "bad"]
    needed = {str(program) for program in faulty if program.stack == CURRENT}
    advice = "run scripts/update_error_texts.py"
    assert needed <= known.recorded().keys() <= set(map(str, faulty)), advice


def test_each_recorded_error_leads_back_to_its_rule():
    for program, symptom in known.recorded().items():
        assert symptom is None or program.partition("/")[0] in known.rules_like(symptom)


def test_frames_tell_libraries_from_the_user_s_code():
    modules = {
        "C:\\Users\\me\\anaconda3\\envs\\rl\\Lib\\site-packages\\gym\\core.py": "gym.core",
        "~\\anaconda3\\lib\\pathlib.py": "pathlib",
        "/src/stable-baselines3/stable_baselines3/ppo/ppo.py": "stable_baselines3.ppo.ppo",
        "/home/me/gym/train.py": None,
    }
    (crash,) = tracebacks.read(traceback(ERROR, *((path, 1, "f", "x") for path in modules)))
    assert [frame.module for frame in crash.frames] == list(modules.values())
