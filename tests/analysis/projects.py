"""Small projects written as tables, and what each must be told.

    === name              starts a project; the lines that follow are main.py, after `IMPORTS`
    --- path              starts another file, written as it stands; notebook cells part at `%%%`
    IMPORTS               stands for one line that imports the usual names
    # expect: SB101       the line gets this finding; unmarked lines get none
    # expect: SB101 safe  ... with a safe fix
    # expect: SB101 risky ... with an unsafe fix, or none
    # expect: SB101 escaped  ... only as an unsure one, with this doubt
    # related             some finding points here as evidence

Every project has toys.py, and requirements.txt with `PINS` unless it brings its own.
"""

import json
import re
from pathlib import Path

PINS = "stable-baselines3==2.7.0\nsb3-contrib==2.7.0\ngymnasium==1.2.0\n"
IMPORTS = (
    "import sys, functools, gymnasium as gym, numpy as np; "
    "from stable_baselines3 import A2C, DQN, PPO, SAC; "
    "from stable_baselines3.common.callbacks import BaseCallback, CallbackList, EvalCallback; "
    "from stable_baselines3.common.env_util import make_vec_env; "
    "from stable_baselines3.common.evaluation import evaluate_policy; "
    "from stable_baselines3.common.monitor import Monitor; "
    "from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecEnv, "
    "VecEnvWrapper, VecFrameStack, VecMonitor, VecNormalize"
)
TOYS = """\
import gymnasium as gym
import numpy as np

class Grid(gym.Env):
    def __init__(self, size=5):
        self.size = size
        self.position = 0
        self.observation_space = gym.spaces.Box(-9, 9, (3,), np.float32)
        self.action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.position = 0
        return np.zeros(3, np.float32), {}

    def step(self, action):
        self.position += 1
        return np.zeros(3, np.float32), 1.0, self.position >= self.size, False, {}

class Legacy:
    def __init__(self, env):
        self.env = env

    def reset(self):
        return self.env.reset()[0]

    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward, terminated or truncated, info
"""
MARKER = re.compile(r"  # (?:expect: (SB\d{3})(?: ([a-z-]+))?|related)$")


def read_table(path):
    """The text of each project in a table, by name."""
    _, *parts = re.split(r"^=== (.+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    assert len(set(parts[::2])) == len(parts[::2]), f"{path} repeats a name"
    return dict(zip(parts[::2], parts[1::2], strict=True))


def notebook(cells):
    code = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    listed = [{**code, "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


class Project:
    """A table's project, on disk without its markers. A place is (file, cell, line)."""

    def __init__(self, root, text):
        self.root = root
        self.expected = []
        self.grades = {}
        self.unsure = set()
        self.related = set()
        main, *parts = re.split(r"^--- (.+)\n", text, flags=re.MULTILINE)
        files = {"main.py": "IMPORTS\n" + main} if main.strip() else {}
        files |= dict(zip(parts[::2], parts[1::2], strict=True))
        self.files = [root / name for name in files if name.endswith((".py", ".ipynb"))]
        defaults = {"pyproject.toml": "", "requirements.txt": PINS, "toys.py": TOYS}
        for name, source in (defaults | files).items():
            if name.endswith(".ipynb"):
                cells = enumerate(source.split("%%%\n"), 1)
                content = notebook([self._unmarked(name, *cell) for cell in cells])
            else:
                content = self._unmarked(name, None, source)
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(content, encoding="utf-8")

    def _unmarked(self, name, cell, source):
        lines = source.replace("IMPORTS", IMPORTS).split("\n")
        for number, line in enumerate(lines, 1):
            marker = MARKER.search(line)
            if marker and marker[2] not in (None, "safe", "risky"):
                self.unsure.add(((name, cell, number), marker[1], marker[2]))
            elif marker and marker[1]:
                self.expected.append(((name, cell, number), marker[1]))
                self.grades[name, cell, number] = marker[2]
            elif marker:
                self.related.add((name, cell, number))
        return "\n".join(MARKER.sub("", line) for line in lines)

    def place(self, item):
        return Path(item.path).relative_to(self.root).as_posix(), item.span.cell, item.span.line
