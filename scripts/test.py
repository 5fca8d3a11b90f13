"""Run all tests: `python scripts/test.py [PYTEST_ARGUMENTS]`.

It installs sb3lint, the real libraries and the development tools in .venv.
"""

from __future__ import annotations

import sys

from environments import CHECKOUT, Environment

# First, and pinned: left to SB3's requirement, pip would take whichever torch is newest.
TORCH = "torch==2.13.0"
# The tests of one file share a batch of findings, or a process that has imported SB3.
IN_PARALLEL = ("--numprocesses=auto", "--maxprocesses=8", "--dist=loadfile")


def main(arguments: list[str]) -> int:
    environment = Environment(CHECKOUT / ".venv")
    environment.install(TORCH)
    environment.install("--editable", f"{CHECKOUT}[test,lint]")
    return environment.run("pytest", *IN_PARALLEL, *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
