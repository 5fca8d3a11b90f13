"""Runs an old program on its own stack, migrates it, and runs it on Gymnasium."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from sb3lint.cli import main
from tests.generated.harness import Program, Server, stage
from tests.migrate.old_programs import generate
from tests.rules.libraries import Outcome

ALWAYS_WAS_WRONG = "on the wrapper, and the"
# Warnings would differ, and are no part of what a program does.
LAUNCHER = """\
import os, runpy, sys, warnings
warnings.showwarning = lambda *_: None
sys.dont_write_bytecode = True
os.chdir("project")
sys.path[0] = os.getcwd()
runpy.run_path("main.py", run_name="__main__")
"""


@dataclass(frozen=True)
class Comparison:
    seed: int
    program: Program
    before: str
    after: str
    status: int
    report: str

    @property
    def is_reported(self) -> bool:
        """What is left to decide counts; a note to check, only for the difference it names."""
        to_decide = self.report.partition("To decide:\n")[2].partition("\n\n")[0].splitlines()
        is_open = any(ALWAYS_WAS_WRONG not in line for line in to_decide)
        is_told = "no state `s` until" in self.report and "no attribute 's'" in self.after
        is_told |= "all of its keys" in self.report and "awkward: whole info" in self.program.traits
        return is_open or is_told


def launch(server: Server, project: Path) -> Outcome:
    launcher = project.with_name("launch.py")
    launcher.write_text(LAUNCHER)
    return server(launcher)


def comparisons(
    stack: str, old: Server, new: Server, root: Path, count: int
) -> Iterator[Comparison]:
    """One for each of the first `count` programs that run on the old stack."""
    compared = 0
    for seed in range(count * 2):
        program = generate(stack, seed)
        project = stage(program, root / str(seed))
        before = launch(old, project)
        if before.succeeded:
            with redirect_stdout(io.StringIO()) as report:
                status = main(["--migrate", str(project)])
            after = launch(new, project).output
            yield Comparison(seed, program, before.output, after, status, report.getvalue())
            compared += 1
            if compared == count:
                return
