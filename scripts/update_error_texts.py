#!/usr/bin/env python3
"""Run the rules' faulty programs on the real libraries, and record the errors for --explain-error.

Only programs that have no entry yet are run, unless rules are named or --all is given. A program of
an old stack is run only if scripts/old_stacks.py has built that stack; else its entry stays.
"""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from sb3lint.crashes.known import TABLE  # noqa: E402
from tests.rules.libraries import serve  # noqa: E402
from tests.rules.programs import CURRENT, PROGRAMS  # noqa: E402


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("codes", nargs="*", metavar="CODE", help="such as SB101, or SB8")
    parser.add_argument("--all", action="store_true", help="run every faulty program")
    parser.add_argument(
        "--dir", type=Path, default=ROOT / ".venv-stacks", help="where the old stacks are"
    )
    options = parser.parse_args()

    faulty = {str(program): program for program in PROGRAMS if program.kind == "bad"}
    rows = {name: row for name, row in json.loads(TABLE.read_bytes()).items() if name in faulty}
    due = [
        program
        for name, program in faulty.items()
        if options.all or name not in rows or name.startswith(tuple(options.codes))
    ]
    status = 0
    for stack in sorted({program.stack for program in due}):
        python = sys.executable if stack == CURRENT else options.dir / stack / "bin" / "python"
        if stack != CURRENT and not (options.dir / stack / "recipe.txt").exists():
            print(f"left out {stack}: scripts/old_stacks.py has not built it", file=sys.stderr)
            continue
        with serve(str(python), stack) as run, tempfile.TemporaryDirectory() as scratch:
            for program in (each for each in due if each.stack == stack):
                outcome = run(program.stage(Path(scratch, str(program))))
                if not (outcome.raised and program.slips.isdisjoint(outcome.raised)):
                    print(f"{program} did not fail from its mistake", file=sys.stderr)
                    status = 1
                    continue
                symptom = outcome.symptom
                rows[str(program)] = symptom and asdict(symptom)
                print(f"{program}: {symptom.error if symptom else 'a silent mistake'}")
    lines = (f"{json.dumps(name)}: {json.dumps(row)}" for name, row in sorted(rows.items()))
    TABLE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
