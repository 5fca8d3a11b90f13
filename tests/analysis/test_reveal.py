"""`--reveal` says what each value on a line is believed to be, and why."""

import pytest
from projects import Project

from sb3lint.cli import main

CASES = {
    "spaces": (
        'vec = VecFrameStack(make_vec_env("CartPole-v1"), 3)\nvec.reset()\n',
        "main.py:3",
        ["observations Box(12,); actions Discrete(2)"],
    ),
    "shape-in-an-env": (
        "class Row(gym.Env):\n    def __init__(self, n):\n        self.n = n\n"
        "        self.observation_space = gym.spaces.Box(0, 1, (n + 2,))\n"
        "    def reset(self, seed=None, options=None):\n"
        "        return np.append(np.zeros(self.n), [0, 1]), {}\n",
        "main.py:7",
        ["`np.append(np.zeros(self.n), [0, 1])`: an array of shape (n + 2,), float64"],
    ),
    "outside": (
        "import foo\nenv = foo.make()\nenv.step(0)\n",
        "main.py:4",
        ["unknown: comes from `foo.make`, which is outside the project"],
    ),
    "env": (
        'env = Monitor(gym.make("CartPole-v1"))\nenv.step(0)\n',
        "main.py:3",
        ["`env`", "Gymnasium env", "Monitor", "line 2"],
    ),
    "vec-env": (
        'vec = VecNormalize(make_vec_env("CartPole-v1", 4))\nvec.reset()\n',
        "main.py:3",
        ["`vec`", "DummyVecEnv", "VecNormalize", "4"],
    ),
    "model-and-result": (
        'obs = gym.make("CartPole-v1").reset()\nmodel = SAC.load("m")\nmodel.predict(obs)\n',
        "main.py:4",
        ["`model`", "SAC", "`obs`", "reset"],
    ),
    "alternatives": (
        'env = gym.make("CartPole-v1") if input() else make_vec_env("CartPole-v1")\nenv.reset()\n',
        "main.py:3",
        ["Gymnasium env", "DummyVecEnv"],
    ),
    "assigned-on-the-line": ('env = gym.make("CartPole-v1")\n', "main.py:2", ["Gymnasium env"]),
    "other-file": (
        "from envs import env\nenv.reset()\n--- envs.py\nfrom toys import Grid\nenv = Grid()\n",
        "main.py:3",
        ["Grid", "envs.py"],
    ),
    "no-caller": ("def play(env):\n    env.step(0)\n", "main.py:3", ["unknown", "parameter"]),
    "caller-elsewhere": (
        'import lib\nlib.play(make_vec_env("CartPole-v1"))\n'
        "--- lib.py\ndef play(env):\n    env.reset()\n",
        "lib.py:2",
        ["DummyVecEnv", "main.py"],
    ),
    "decorator": (
        'import foo\n@foo.wrap\ndef make():\n    return gym.make("CartPole-v1")\nmake().reset()\n',
        "main.py:6",
        ["unknown", "foo.wrap"],
    ),
    "unbound": ("env.step(0)\n", "main.py:2", ["`env`", "unknown"]),
    "recursion": ("def f():\n    return f() or g()\nf().step(0)\n", "main.py:4", ["unknown"]),
    "notebook": (
        "--- n.ipynb\nfrom toys import Grid\nenv = Grid()\n%%%\nenv.reset()\n",
        "n.ipynb:2:1",
        ["Grid", "cell 1"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_reveal_explains(case, tmp_path, monkeypatch, capsys):
    text, place, words = CASES[case]
    Project(tmp_path, text)
    monkeypatch.chdir(tmp_path)
    assert main(["--reveal", place]) == 0
    said = capsys.readouterr().out
    assert [word for word in words if word not in said] == [], said
