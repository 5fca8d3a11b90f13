"""Virtual environments for the scripts that have to work with nothing but Python installed."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


class Environment:
    """The one in `folder`, which is made unless an earlier run left it there."""

    def __init__(self, folder: Path) -> None:
        if sys.version_info < (3, 10):  # noqa: UP036
            sys.exit(f"sb3lint needs Python 3.10 or newer; this is {sys.version.split()[0]}")
        self.programs = folder.absolute() / ("Scripts" if os.name == "nt" else "bin")
        self.python = self.programs / "python"
        if not shutil.which("pip", path=self.programs):
            print(f"Making a virtual environment in {folder}", file=sys.stderr)
            if subprocess.call([sys.executable, "-m", "venv", folder], stdout=sys.stderr):
                sys.exit(f"could not make a virtual environment in {folder}")

    def install(self, *arguments: str | Path) -> None:
        words = " ".join(map(str, arguments))
        print(f"pip install {words}", file=sys.stderr)
        command = [self.python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([*command, *arguments], stdout=sys.stderr):
            sys.exit(f"pip install {words} failed")

    def version(self, distribution: str) -> str:
        code = f"from importlib.metadata import version; print(version({distribution!r}))"
        return subprocess.check_output([self.python, "-I", "-c", code], text=True).strip()

    def run(self, program: str, *arguments: str) -> int:
        """Run one of its programs in the checkout, as if the environment were activated."""
        path = os.pathsep.join([str(self.programs), os.environ.get("PATH", os.defpath)])
        command = [self.programs / program, *arguments]
        return subprocess.call(command, cwd=CHECKOUT, env={**os.environ, "PATH": path})
