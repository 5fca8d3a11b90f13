"""Scratch projects and repositories for the tests that run the real command."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sysconfig.get_path("scripts"), "sb3lint")
IDENTITY = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")

# One SB101, on line 5.
FAULTY = """\
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
obs, reward, done, info = env.step(0)
"""
CLEAN = FAULTY.replace("done", "terminated, truncated")

# SB102 on line 7, SB101 on line 10 and SB204 on line 15.
THREE_MISTAKES = """\
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)

obs = env.reset()
for _ in range(10):
    action, _ = model.predict(obs)
    obs, reward, done, info = env.step(action)
    if done:
        break

vec_env = model.get_env()
obs, info = vec_env.reset()
"""


def environment(**variables):
    """This process's, without git's variables and settings."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GIT_", "PRE_COMMIT"))
    }
    return {**kept, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", **variables}


def run(folder, *command, **variables):
    return subprocess.run(
        command, cwd=folder, env=environment(**variables), capture_output=True, encoding="utf-8"
    )


def sb3lint(folder, *arguments, **variables):
    return run(folder, PROGRAM, *arguments, **variables)


def found(folder, *arguments, **variables):
    """The (path, line, code) of each finding."""
    result = sb3lint(folder, "--output-format=json", *arguments, **variables)
    assert result.returncode in (0, 1), result.stderr
    findings = [(item["path"], item["line"], item["code"]) for item in json.loads(result.stdout)]
    assert result.returncode == bool(findings), result.stderr
    return findings


def git(folder, *arguments):
    result = run(folder, "git", *IDENTITY, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def commit(folder, files):
    """Write the files and commit everything, in a new repository if there is none."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / ".git").exists():
        git(folder, "init", "--initial-branch=main")
    write(folder, files)
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message=Change")
    return folder


def notebook(*sources, indent=1):
    """A Markdown cell, then a code cell for each source."""
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# Überblick"]}]
    for source in sources:
        cell = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
        cells.append({**cell, "source": source.splitlines(keepends=True)})
    content = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(content, indent=indent, ensure_ascii=False) + "\n"
