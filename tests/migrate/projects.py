"""The old projects in tests/fixtures/migration.

Each prints lines that start with "trajectory". `trajectory.txt` holds those of a run on the
project's old stack, and the run with `--stack` checks that it still does.
"""

import json
import shutil
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures" / "migration"
STACKS = {
    "gridworld": "sb3-1.8",
    "wrapped_cartpole": "sb3-1.8",
    "registered_package": "sb3-1.8",
    "notebook": "sb3-1.8",
    "gym26_thermostat": "sb3-2.3",
    "sb2_trading": "sb2",
    "sb2_lstm": "sb2",
}


def copy(name, folder):
    return Path(shutil.copytree(FIXTURES / name, folder / name))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def entry_point(folder):
    """A notebook runs as the script of its cells, without their magics."""
    notebook = folder / "main.ipynb"
    if notebook.exists():
        cells = json.loads(notebook.read_text())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        lines = "\n".join(sources).splitlines()
        (folder / "main.py").write_text("\n".join(x for x in lines if not x.startswith(("!", "%"))))
    return folder / "main.py"


def trajectory(output):
    return [line for line in output.splitlines() if line.startswith("trajectory")]


def recorded(name):
    return (FIXTURES / name / "trajectory.txt").read_text().splitlines()
