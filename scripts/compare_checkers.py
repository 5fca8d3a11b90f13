"""Compare sb3lint with Pyright, mypy, Pylint and Ruff on the rules' fixtures.

    python scripts/compare_checkers.py [--work DIR] [--only CODE] [--details]

Run it with the Python that has sb3lint and the real libraries: the checkers read those. They have
their default settings, and live in an environment of their own.

A faulty program is caught if a marked statement gets a complaint that the corrected program gets
nowhere. The corrected program is the output of the fixes where that is clean, else the `good_`
twin. It is rejected if it gets any error. Programs for the old stacks are left out.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from environments import CHECKOUT, Environment

sys.path.insert(0, str(CHECKOUT))

from tests.rules.command import lint
from tests.rules.programs import CURRENT, FIXTURES, PROGRAMS, Program, pins


@dataclass(frozen=True)
class Complaint:
    line: int
    text: str
    is_error: bool


Complaints = dict[Path, list[Complaint]]
Found = Iterator[tuple[str, Complaint]]


@dataclass(frozen=True)
class Case:
    """The main.py of two projects."""

    program: Program
    faulty: Path
    corrected: Path

    def caught_by(self, complaints: Complaints) -> list[Complaint]:
        marked = {line for line, _ in self.program.expected}
        anyway = {each.text for each in complaints[self.corrected]}
        return [
            each
            for each in complaints[self.faulty]
            if each.text not in anyway and self.program.statement_at(each.line) in marked
        ]

    def rejected_by(self, complaints: Complaints) -> list[Complaint]:
        return [each for each in complaints[self.corrected] if each.is_error]


def stage(programs: Sequence[Program], folder: Path) -> list[Case]:
    fixed = [program.stage(folder / f"fixed_{n}") for n, program in enumerate(programs)]
    codes = {main: program.code for main, program in zip(fixed, programs, strict=True)}
    remaining = lint(codes, "--fix", "--unsafe-fixes")
    cases = []
    for n, (program, main) in enumerate(zip(programs, fixed, strict=True)):
        twin = program.sibling("good")
        corrected = twin.stage(folder / f"twin_{n}") if twin and remaining[main] else main
        cases.append(Case(program, program.stage(folder / f"faulty_{n}"), corrected))
    return cases


def flatten(cases: Sequence[Case], folder: Path) -> dict[str, Path]:
    """Copy everything into one folder, under distinct names: mypy takes one `main` to a run."""
    folder.mkdir()
    shutil.copy(FIXTURES / "toys.py", folder)
    mains = {}
    for case in cases:
        suffix = f"_{case.program.code.lower()}"  # at the end, so that imports stay sorted
        helpers = [p for p in case.faulty.parent.glob("*.py") if p.stem not in ("main", "toys")]
        files = {f"{main.parent.name}.py": main for main in (case.faulty, case.corrected)}
        mains |= files
        for name, path in (files | {f"{p.stem}{suffix}.py": p for p in helpers}).items():
            source = path.read_text(encoding="utf-8")
            for stem in (helper.stem for helper in helpers):
                source = re.sub(
                    rf"(?m)^( *(?:from|import)) {stem} ", rf"\1 {stem}{suffix} ", source
                )
                source = re.sub(
                    rf"(?m)^( *import) {stem}$", rf"\1 {stem}{suffix} as {stem}", source
                )
            (folder / name).write_text(source, encoding="utf-8")
    return mains


@dataclass(frozen=True)
class Checkers:
    environment: Environment
    folder: Path

    def _output(self, tool: str, *arguments: str, statuses: Sequence[int] = (0, 1)) -> str:
        print(f"Running {tool}", file=sys.stderr)
        done = subprocess.run(
            [self.environment.programs / tool, *arguments],
            cwd=self.folder,
            env=os.environ | {"PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"},  # no look-up of new releases
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode not in statuses or (done.returncode and not done.stdout):
            sys.exit(f"{tool} failed:\n{done.stderr or done.stdout}")
        return done.stdout

    def pyright(self) -> Found:
        output = self._output("pyright", "--outputjson", "--pythonpath", sys.executable, ".")
        for each in json.loads(output)["generalDiagnostics"]:
            line = each["range"]["start"]["line"] + 1
            yield each["file"], Complaint(line, each["message"], each["severity"] == "error")

    def mypy(self) -> Found:
        options = ("--config-file=", "--output=json", "--python-executable", sys.executable)
        for each in map(json.loads, self._output("mypy", *options, ".").strip().splitlines()):
            is_error = each["severity"] == "error"
            yield each["file"], Complaint(each["line"], each["message"], is_error)

    def pylint(self) -> Found:
        libraries = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r})"
        options = ("--output-format=json", "--exit-zero", f"--init-hook={libraries}")
        # That check compares the files of a run, and these are separate programs.
        options += ("--disable=duplicate-code", "--persistent=no")
        files = sorted(path.name for path in self.folder.glob("*.py"))
        for each in json.loads(self._output("pylint", *options, *files, statuses=(0,))):
            is_error = each["type"] in ("error", "fatal")
            yield each["path"], Complaint(each["line"], each["message"], is_error)

    def ruff(self) -> Found:
        options = ("--isolated", "--no-cache", "--output-format=json")
        for each in json.loads(self._output("ruff", "check", *options)):
            # It has one level: every finding fails the run.
            yield each["filename"], Complaint(each["location"]["row"], each["message"], True)


def complaints_by_tool(cases: Sequence[Case], work: Path, flat: Path) -> dict[str, Complaints]:
    codes = {main: case.program.code for case in cases for main in (case.faulty, case.corrected)}
    results = {
        f"sb3lint {metadata.version('sb3lint')}": {
            main: [Complaint(each["line"], each["message"], True) for each in findings]
            for main, findings in lint(codes).items()
        }
    }
    mains = flatten(cases, flat)
    checkers = Checkers(Environment(work / "checkers"), flat)
    tools = {
        "Pyright": checkers.pyright,
        "mypy": checkers.mypy,
        "Pylint": checkers.pylint,
        "Ruff": checkers.ruff,
    }
    checkers.environment.install(*map(str.lower, tools))
    for tool, run in tools.items():
        complaints = defaultdict(list)
        for file, complaint in run():
            if main := mains.get(Path(file).name):
                complaints[main].append(complaint)
        results[f"{tool} {checkers.environment.version(tool)}"] = complaints
    return results


def print_details(cases: Sequence[Case], results: dict[str, Complaints]) -> None:
    for tool, complaints in results.items():
        for case in cases:
            verdicts = {"caught": case.caught_by, "rejected": case.rejected_by}
            for verdict, reasons in verdicts.items():
                for each in reasons(complaints):
                    print(tool, verdict, case.program, each.text.splitlines()[0], sep="\t")


def print_table(cases: Sequence[Case], results: dict[str, Complaints]) -> None:
    print("| Checker | Faulty: caught | Faulty: caught as an error | Corrected: rejected |")
    print("|---|---|---|---|")
    for tool, complaints in results.items():
        caught = [case.caught_by(complaints) for case in cases]
        counts = (
            sum(map(bool, caught)),
            sum(any(each.is_error for each in reasons) for reasons in caught),
            sum(bool(case.rejected_by(complaints)) for case in cases),
        )
        print(f"| {tool} |", *(f"{count} ({count / len(cases):.0%}) |" for count in counts))
    rules = len({case.program.code for case in cases})
    print(f"\n{len(cases)} pairs of programs for {rules} rules, on {', '.join(pins(CURRENT))}.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the environment here")
    parser.add_argument("--only", default="SB", metavar="CODE", help="a rule's code, or its start")
    parser.add_argument("--details", action="store_true", help="list the complaints that count")
    arguments = parser.parse_args()
    programs = [
        each
        for each in PROGRAMS
        if (each.kind, each.stack) == ("bad", CURRENT) and each.code.startswith(arguments.only)
    ]
    if not programs:
        parser.error(
            f"no rule that starts with {arguments.only} has programs for today's libraries"
        )
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        cases = stage(programs, scratch / "projects")
        results = complaints_by_tool(cases, arguments.work or scratch, scratch / "flat")
    if arguments.details:
        print_details(cases, results)
    print_table(cases, results)


if __name__ == "__main__":
    main()
