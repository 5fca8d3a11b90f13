#!/usr/bin/env python3
"""Prove the version-dependent rules on the old libraries.

Builds one environment for each old stack, reusing those already built, and runs the proofs in
tests/rules and tests/migrate on it. Run it with the Python that has sb3lint and pytest.
Exit status 0: all passed; 1: a stack did not build, or a proof failed; 2: wrong usage.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Stack:
    python: str
    installs: tuple[str, ...]  # arguments of successive `pip install` commands

    @property
    def recipe(self) -> str:
        return "\n".join((self.python, *self.installs))


# Newer packaging tools reject gym 0.21's metadata.
GYM_21 = (
    "pip==23.2.1 setuptools==65.5.0 wheel==0.38.4 numpy<2",
    "--no-build-isolation gym==0.21.0",
)
STACKS = {
    "gym-0.21": Stack("3.11", GYM_21),
    "gym-0.23": Stack("3.11", ("gym==0.23.1 pygame-ce numpy<2",)),
    "sb3-1.8": Stack(
        "3.11",
        (
            "torch==2.13.0",
            *GYM_21,
            "stable-baselines3==1.8.0 sb3-contrib==1.8.0 gymnasium==0.28.1 numpy<2",
        ),
    ),
    "sb3-2.3": Stack(
        "3.11",
        (
            "torch==2.13.0",
            "stable-baselines3==2.3.2 sb3-contrib==2.3.0 gymnasium==0.29.1 gym==0.26.2"
            " shimmy==1.3.0 pygame-ce numpy<2",
        ),
    ),
    "sb2": Stack(
        "3.7",
        (
            "setuptools==65.5.0 wheel==0.38.4",
            "tensorflow==1.15.5 protobuf<3.21 gym==0.18.3 opencv-python-headless==4.5.5.64"
            " joblib scipy pandas matplotlib",
            "--no-deps stable-baselines==2.10.1",
        ),
    ),
}


class BuildError(Exception):
    pass


def run(*command: str | Path) -> None:
    words = [str(word) for word in command]
    print("+", *words, flush=True)
    if subprocess.call(words):
        raise BuildError(f"this command failed: {' '.join(words)}")


def version_of(python: str) -> str | None:
    code = "import sys; print('%d.%d' % sys.version_info[:2])"
    try:
        result = subprocess.run([python, "-c", code], capture_output=True, text=True)
    except OSError:
        return None
    return result.stdout.strip() if result.returncode == 0 else None


def create_environment(folder: Path, version: str, offered: list[str]) -> None:
    for python in (*offered, sys.executable, f"python{version}"):
        if version_of(python) == version:
            run(python, "-m", "venv", folder)
            return
    conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
    if conda is None:
        raise BuildError(f"needs Python {version}: pass --python, or install micromamba or conda")
    channel = ("--override-channels", "-c", "conda-forge")
    run(conda, "create", "-qy", "-p", folder, *channel, f"python={version}", "pip")


def build(stack: Stack, folder: Path, offered: list[str]) -> Path:
    """Return the stack's interpreter. An interrupted build carries on where it stopped."""
    python = folder / "bin" / "python"
    stamp = folder / "recipe.txt"
    if not python.exists():
        create_environment(folder, stack.python, offered)
    if not stamp.exists() or stamp.read_text() != stack.recipe:
        for arguments in stack.installs:
            run(python, "-m", "pip", "install", "--quiet", "--no-compile", *arguments.split())
        stamp.write_text(stack.recipe)
    return python


def prove(name: str, python: Path) -> bool:
    # Plain gym is there only to hold migrated programs to what they did.
    is_plain = name.startswith("gym-")
    tests = (
        ["tests/migrate/test_kept_behaviour.py"] if is_plain else ["tests/rules", "tests/migrate"]
    )
    command = [sys.executable, "-m", "pytest", *tests]
    return subprocess.call([*command, f"--stack={name}", f"--stack-python={python}"], cwd=ROOT) == 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "stacks", nargs="*", metavar="STACK", help=f"any of {', '.join(STACKS)} (default: all)"
    )
    parser.add_argument(
        "--dir",
        type=Path,
        default=ROOT / ".venv-stacks",
        help="where the environments live (default: .venv-stacks)",
    )
    parser.add_argument(
        "--python",
        action="append",
        default=[],
        metavar="PATH",
        help="an interpreter to build from; may be repeated. sb2 needs 3.7, the others 3.11. "
        "A version that is neither given nor on PATH comes from micromamba, mamba or conda",
    )
    parser.add_argument("--build-only", action="store_true", help="build, but run no proofs")
    options = parser.parse_args()
    for name in options.stacks:
        if name not in STACKS:
            parser.error(f"no stack named {name}: choose from {', '.join(STACKS)}")
    for python in options.python:
        if version_of(python) not in {stack.python for stack in STACKS.values()}:
            parser.error(f"--python {python} is not a working Python 3.7 or 3.11")
    return options


def main() -> int:
    options = parse_arguments()
    failed = []
    for name in options.stacks or STACKS:
        folder = Path(os.path.abspath(options.dir / name))
        try:
            python = build(STACKS[name], folder, options.python)
        except (BuildError, OSError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            failed.append(name)
            continue
        if not options.build_only and not prove(name, python):
            failed.append(name)
    if failed:
        print(f"failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
