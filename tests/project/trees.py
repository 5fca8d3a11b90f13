"""Small projects on disk, and programs to put in them."""

import io
import json
import zipfile
from pathlib import Path

STEP = """\
import gymnasium as gym

env = gym.make("CartPole-v1")
env.reset()
obs, reward, done, info = env.step(0)
print(done)
"""
"""SB101 on line 5, with a safe fix."""

OLD_STEP = STEP.replace("gymnasium as gym", "gym")
"""Right for gym 0.21, SB101 for gym 0.26."""

RESET = """\
import gymnasium as gym
from stable_baselines3 import PPO

env = gym.make("CartPole-v1")
model = PPO("MlpPolicy", env)
obs = env.reset()
action, _ = model.predict(obs)
"""
"""SB102, with a safe fix."""

DUMMY_FACTORY = """\
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv


def make():
    return make_vec_env("CartPole-v1", n_envs=2, vec_env_cls=DummyVecEnv)
"""
SUBPROC_FACTORY = DUMMY_FACTORY.replace("DummyVecEnv", "SubprocVecEnv")
USES_FACTORY = """\
from factory import make

if __name__ == "__main__":
    env = make()
    print(env.envs[0].spec)
"""
"""SB201 on line 5 beside SUBPROC_FACTORY. It names no RL library."""

RESET_AFTER_DONE = """\
from stable_baselines3.common.env_util import make_vec_env

env = make_vec_env("CartPole-v1")
obs = env.reset()
for _ in range(100):
    obs, reward, done, info = env.step([0])
    if done:
        print(reward)
        obs = env.reset()
"""
"""SB202, with an unsafe fix."""


def write(root: Path, files: dict[str, str | bytes]) -> Path:
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def notebook(*sources: str) -> str:
    """A Markdown cell, then a code cell for each source."""
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# Title"]}]
    cells += [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": source.splitlines(True)}
        for source in sources
    ]
    return json.dumps(
        {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1
    )


def saved_model(sb3: str, system: str = "", year: int = 2023, **members: str) -> bytes:
    """A zip laid out as SB3 saves it."""
    members = {"_stable_baselines3_version": sb3, "system_info.txt": system, **members}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            member = zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0))
            archive.writestr(member, text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def environment(prefix: str, *distributions: str, python: str = "3.9") -> dict[str, str]:
    """The files of a POSIX virtual environment with distributions such as "gym-0.21.0"."""
    files = {f"{prefix}/pyvenv.cfg": f"home = /nowhere\nversion = {python}.1\n"}
    for name in distributions:
        files[f"{prefix}/lib/python{python}/site-packages/{name}.dist-info/METADATA"] = ""
    return files


def run_notebook(*cells: tuple[str, list[dict] | None]) -> str:
    """Each cell with its outputs; None for one that was never run."""
    made = [
        {
            "cell_type": "code",
            "execution_count": None if outputs is None else number,
            "outputs": outputs or [],
            "source": source,
        }
        for number, (source, outputs) in enumerate(cells, 1)
    ]
    return json.dumps({"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def printed(text: str) -> list[dict]:
    return [{"output_type": "stream", "name": "stdout", "text": text.splitlines(True)}]


def failed(line: int, code: str) -> list[dict]:
    frames = ["Cell In[1]", f"\x1b[0;32m----> {line}\x1b[0m {code}", "ValueError: it failed"]
    return [
        {"output_type": "error", "ename": "ValueError", "evalue": "it failed", "traceback": frames}
    ]
