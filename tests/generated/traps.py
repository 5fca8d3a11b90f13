"""Programs written to make a safe fix do harm, as tables.

    === name            starts a program; the lines that follow are main.py, after `IMPORTS`
    --- path            starts another file; sb3lint cannot see those in outside/
    --- mended          what it must print, if it fails and `--fix` changes it
    IMPORTS             stands for one line that imports the usual names

Every program has the fixtures' toys.py.
"""

import re
from pathlib import Path

from tests.analysis.projects import IMPORTS, read_table
from tests.generated.harness import Program

TOYS = Path(__file__).parent.parent / "fixtures" / "toys.py"


def read_traps(path):
    return {name: _program(text) for name, text in read_table(path).items()}


def _program(text):
    text = f"IMPORTS\n{text}".replace("IMPORTS", f"{IMPORTS}; from toys import Corridor, Gimbal")
    main, *parts = re.split(r"^--- (.+)\n", text, flags=re.MULTILINE)
    files = {"main.py": main, "toys.py": TOYS.read_text(encoding="utf-8")}
    files |= zip(parts[::2], parts[1::2], strict=True)
    mended = files.pop("mended", None)
    unseen = [name for name in files if name.startswith("outside/")]
    outside = {name.removeprefix("outside/"): files.pop(name) for name in unseen}
    return Program(files, outside, mended=mended)
