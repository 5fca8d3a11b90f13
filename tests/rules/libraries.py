"""Runs programs on the real libraries, through fork_server.py."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sb3lint.crashes import symptoms, tracebacks

SERVER = Path(__file__).with_name("fork_server.py")
HEADLESS = {"OMP_NUM_THREADS": "1", "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
# torch loads _dynamo, which takes a second, when the first optimizer is made.
SB3_MODULES = ("stable_baselines3", "sb3_contrib", "torch._dynamo")
OTHER_MODULES = {
    "sb2": ("stable_baselines",),
    "gym-0.21": ("gym.envs.classic_control", "gym.envs.toy_text"),
    "gym-0.23": ("gym.envs.classic_control", "gym.envs.toy_text"),
    "gymnasium": ("gymnasium.envs.classic_control", "gymnasium.envs.toy_text"),
}


@dataclass(frozen=True)
class Outcome:
    finished: bool  # False if it timed out or was killed
    raised: list[str]  # the names of the exception's class and of its bases
    output: str

    @property
    def succeeded(self) -> bool:
        return self.finished and not self.raised

    @property
    def symptom(self) -> symptoms.Symptom | None:
        """None for a silent mistake, which only the program's own `assert` or `raise` shows."""
        crash = tracebacks.read(self.output)[0]
        last = crash.frames[-1]
        is_own = crash.error == "AssertionError" or last.code.startswith("raise ")
        return None if is_own and last.module is None else symptoms.of(crash)


@contextmanager
def serve(python: str, stack: str) -> Iterator[Callable[[Path], Outcome]]:
    """Yield a function that runs a script, in its own folder, with that Python."""
    modules = OTHER_MODULES.get(stack, SB3_MODULES)
    with subprocess.Popen(
        [python, SERVER, *modules],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | HEADLESS,
    ) as server:

        def run(program: Path) -> Outcome:
            print(program, file=server.stdin, flush=True)
            answer = server.stdout.readline()
            if not answer:
                raise RuntimeError(f"the fork server stopped: can {python} import {modules[0]}?")
            return Outcome(**json.loads(answer))

        yield run
