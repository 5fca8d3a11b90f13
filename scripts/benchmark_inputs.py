"""The code that scripts/benchmark.py times the tools on."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

SKIPPED = {".git", ".ipynb_checkpoints", "__pycache__", "dist", "node_modules", "site-packages"}
# The sources, and the files that say where a project starts and which versions it uses.
KEPT = (".py", ".toml", ".cfg", ".txt", ".in", ".yml", ".yaml", ".lock", "Pipfile")

IMPORTS = """\
import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from factory import make_env
"""
EXPERIMENT = """

def experiment_{n}(steps, workers=4):
    vec_env = make_vec_env(make_env, n_envs=workers, seed={n})
    model = PPO("MlpPolicy", vec_env, n_steps=128, batch_size=64)
    model.learn(steps)
    env = gym.make("CartPole-v1")
    returns = []
    for episode in range(10):
        obs, info = env.reset(seed=episode)
        total, done = 0.0, False
        while not done:
            action, _ = model.predict(obs, deterministic=True)
            obs, reward, terminated, truncated, info = env.step(action)
            total += float(reward)
            done = terminated or truncated
        returns.append(total)
    print("mean return", sum(returns) / len(returns))
    return model
"""
FACTORY = 'import gymnasium as gym\n\n\ndef make_env():\n    return gym.make("CartPole-v1")\n'


def copy_sources(tree: Path, copy: Path) -> Path:
    """A copy in which every tool finds the same files: no notebook, and no ignore file."""
    for name, folders, files in os.walk(tree):
        folder = Path(name)
        target = copy / folder.relative_to(tree)
        target.mkdir(parents=True)
        if ".git" in (*folders, *files):
            (target / ".git").mkdir()
        folders[:] = [
            each
            for each in folders
            if each not in SKIPPED and not (folder / each / "pyvenv.cfg").exists()
        ]
        for file in files:
            if file.endswith(KEPT) and (folder / file).is_file():
                shutil.copyfile(folder / file, target / file)
    return copy


def python_files(tree: Path) -> list[Path]:
    return sorted(path for path in tree.rglob("*.py") if path.is_file())


def count_lines(path: Path) -> int:
    return len(path.read_bytes().splitlines())


def size(tree: Path) -> str:
    files = python_files(tree)
    return f"{len(files):,} files, {sum(map(count_lines, files)):,} lines"


def training_script(tree: Path) -> Path | None:
    """Of the files that train an SB3 model, the one whose length is nearest to 200 lines."""
    words = (b"stable_baselines3", b".learn(")
    scripts = [path for path in python_files(tree) if all(w in path.read_bytes() for w in words)]
    return min(scripts, key=lambda path: abs(count_lines(path) - 200), default=None)


def generate(project: Path, *, scripts: int, lines: int) -> Path:
    """A project of training scripts of about that length, which share an env factory."""
    project.mkdir()
    (project / "pyproject.toml").touch()
    (project / "factory.py").write_text(FACTORY)
    each = lines // EXPERIMENT.count("\n")
    for script in range(scripts):
        numbers = range(script * each, (script + 1) * each)
        functions = "".join(EXPERIMENT.format(n=n) for n in numbers)
        calls = "".join(f"    experiment_{n}(10_000)\n" for n in numbers)
        source = f'{IMPORTS}{functions}\n\nif __name__ == "__main__":\n{calls}'
        (project / f"train_{script}.py").write_text(source)
    return project


def generate_mistakes(project: Path, count: int) -> Path:
    """A project of one function with that many findings, each with a fix."""
    project.mkdir()
    (project / "pyproject.toml").touch()
    (project / "factory.py").write_text(FACTORY)
    start = "def play(steps):\n    vec_env = make_vec_env(make_env)\n    vec_env.reset()\n"
    lines = (f"    obs, reward, done, _, info = vec_env.step([{n}])\n" for n in range(count))
    (project / "play.py").write_text(f"{IMPORTS}\n\n{start}{''.join(lines)}")
    return project
