"""Lint a folder of projects with two builds of sb3lint, and show what differs.

    python scripts/ecosystem.py PROJECTS OLD [NEW] [-- SB3LINT_OPTIONS]

Each subfolder of PROJECTS is one project; nothing in it is run or changed. A build is an sb3lint
program, a checkout, or a git revision of this repository. NEW is this checkout unless given.
Checkouts and revisions run on the Python that runs this script.

With --outputs, one build is judged by the notebooks' saved outputs, which needs no labels:

    python scripts/ecosystem.py PROJECTS [BUILD] --outputs

It shows each crash finding on a line that ran (-), and each traceback that no finding explains (?).

Exit 0: no difference, or nothing refuted; 1: some; 2: wrong usage, or a build failed on a project.
"""

from __future__ import annotations

import argparse
import io
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import saved_outputs

CHECKOUT = Path(__file__).resolve().parent.parent
LAUNCH = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from sb3lint.cli import main; sys.exit(main())"
)
SIGNS = {"appeared": "+", "vanished": "-", "changed": "~"}

Finding = dict[str, Any]


class BuildError(Exception):
    pass


@dataclass(frozen=True)
class Difference:
    kind: str
    finding: Finding
    note: str = ""


def command_for(build: str, scratch: Path) -> list[str]:
    path = Path(build).absolute()
    if (path / "sb3lint" / "__init__.py").is_file():
        return [sys.executable, "-I", "-c", LAUNCH, str(path)]
    if program := shutil.which(build):
        return [str(Path(program).absolute())]
    archive = subprocess.run(
        ["git", "archive", "--format=zip", "--end-of-options", build, "sb3lint"],
        cwd=CHECKOUT,
        capture_output=True,
    )
    if archive.returncode:
        raise BuildError(f"{build!r} is not a program, a checkout or a revision of sb3lint")
    folder = tempfile.mkdtemp(dir=scratch)
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return command_for(folder, scratch)


def lint(
    command: Sequence[str], project: Path, options: Sequence[str], paths: Sequence[str] = (".",)
) -> list[Finding]:
    result = subprocess.run(
        [*command, *options, "--no-cache", "--output-format=json", "--", *paths],
        cwd=project,
        capture_output=True,
    )
    if result.returncode not in (0, 1) or not result.stdout.startswith(b"["):
        lines = result.stderr.decode(errors="replace").strip().splitlines()
        raise BuildError(lines[-1] if lines else f"exit {result.returncode}")
    return json.loads(result.stdout)


def place(finding: Finding) -> tuple[str, int, int, int, str]:
    cell = finding["cell"] or 0
    return finding["path"], cell, finding["line"], finding["column"], finding["code"]


def compare(old: Sequence[Finding], new: Sequence[Finding]) -> Iterator[Difference]:
    waiting = defaultdict(list)
    for finding in old:
        waiting[place(finding)].append(finding)
    unpaired = []
    for finding in new:
        if finding in waiting[place(finding)]:
            waiting[place(finding)].remove(finding)
        else:
            unpaired.append(finding)
    for finding in unpaired:
        if partners := waiting[place(finding)]:
            earlier = partners.pop(0)
            fields = ", ".join(field for field in finding if finding[field] != earlier.get(field))
            yield Difference("changed", finding, f" [{fields}]")
        else:
            yield Difference("appeared", finding)
    for findings in waiting.values():
        yield from (Difference("vanished", finding) for finding in findings)


def describe(project: Path, difference: Difference) -> str:
    path, cell, line, column, code = place(difference.finding)
    where = f"{project.name}/{path}:{f'cell {cell}:' if cell else ''}{line}:{column}"
    message = difference.finding["message"]
    return f"{SIGNS[difference.kind]} {where}: {code} {message}{difference.note}"


def run(projects: Sequence[Path], builds: dict[str, list[str]], options: Sequence[str]) -> int:
    counts: Counter[tuple[str, str]] = Counter()
    failures = 0
    for project in projects:
        findings = []
        for name, command in builds.items():
            try:
                findings.append(lint(command, project, options))
            except BuildError as error:
                print(f"! {project.name}: the {name} build failed: {error}", flush=True)
        if len(findings) < len(builds):
            failures += 1
            continue
        for difference in sorted(compare(*findings), key=lambda item: place(item.finding)):
            counts[difference.finding["code"], difference.kind] += 1
            print(describe(project, difference), flush=True)

    if counts:
        print("\nrule " + "".join(f"{kind:>10}" for kind in SIGNS))
        for code in sorted({code for code, _ in counts}):
            print(code + "".join(f"{counts[code, kind]:>10}" for kind in SIGNS))
    compared = len(projects) - failures
    print(f"Projects compared: {compared}, failed: {failures}. Differences: {counts.total()}.")
    return 2 if failures else int(bool(counts))


def judge(projects: Sequence[Path], command: Sequence[str], options: Sequence[str]) -> int:
    counts: Counter[str] = Counter()
    for project in projects:
        notebooks = {
            path.relative_to(project).as_posix(): cells
            for path in sorted(project.rglob("*.ipynb"))
            if ".ipynb_checkpoints" not in path.parts and (cells := saved_outputs.read(path))
        }
        try:
            findings = lint(command, project, options, list(notebooks)) if notebooks else []
        except BuildError as error:
            print(f"! {project.name}: the build failed: {error}", flush=True)
            counts["failed"] += 1
            continue
        counts["notebooks"] += len(notebooks)
        for finding in filter(saved_outputs.claims_a_crash, findings):
            counts["crashes"] += 1
            if saved_outputs.is_refuted(finding, notebooks):
                counts["refuted"] += 1
                print(describe(project, Difference("vanished", finding)), flush=True)
        for path, cells in notebooks.items():
            for cell in (cell for cell in cells.values() if cell.error):
                counts["tracebacks"] += 1
                if not any(saved_outputs.explains(each, path, cell) for each in findings):
                    counts["unexplained"] += 1
                    print(f"? {project.name}/{path}:cell {cell.number}:{cell.line}: {cell.error}")
    print(
        f"Notebooks with outputs: {counts['notebooks']}, projects failed: {counts['failed']}."
        f" Crash findings: {counts['crashes']}, on a line that ran: {counts['refuted']}."
        f" Tracebacks: {counts['tracebacks']}, unexplained: {counts['unexplained']}."
    )
    return 2 if counts["failed"] else int(bool(counts["refuted"]))


def main(argv: list[str]) -> int:
    split = argv.index("--") if "--" in argv else len(argv)
    options = argv[split + 1 :]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("projects", type=Path)
    parser.add_argument("old", nargs="?")
    parser.add_argument("new", nargs="?")
    parser.add_argument("--outputs", action="store_true", help="judge one build by saved outputs")
    arguments = parser.parse_intermixed_args(argv[:split])
    if arguments.new if arguments.outputs else not arguments.old:
        parser.error("name a build to compare with, or give --outputs and at most one build")
    if {"--fix", "--add-noqa", "--write-baseline"} & {option.split("=")[0] for option in options}:
        parser.error("options that change the projects cannot be compared")
    projects = sorted(path for path in arguments.projects.glob("[!.]*") if path.is_dir())
    if not projects:
        parser.error(f"{arguments.projects} is not a folder with a subfolder for each project")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            old, new = (
                command_for(b or str(CHECKOUT), Path(scratch))
                for b in (arguments.old, arguments.new)
            )
        except BuildError as error:
            parser.error(str(error))
        if arguments.outputs:
            return judge(projects, old, options)
        return run(projects, {"old": old, "new": new}, options)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
