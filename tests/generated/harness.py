"""Runs programs on the real libraries, and holds sb3lint to what happened.

- A sure finding of a crash is contradicted if its lines are reached and do not raise.
- After `--fix`, a program that ran prints the same, and one that failed runs.

A program has at most one mistake. A family of programs is a module in families/ with
`generate(random) -> Program`; nothing has to be registered.
"""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module, metadata
from pathlib import Path
from random import Random

from tests.rules.command import COMMAND
from tests.rules.libraries import Outcome

HERE = Path(__file__).parent
FAMILIES = sorted(path.stem for path in (HERE / "families").glob("*.py"))
LIBRARIES = ("stable-baselines3", "sb3-contrib", "gymnasium")
# The rules whose mistakes raise nothing.
SILENT = frozenset(
    f"SB{number}"
    for number in (
        *(105, 106, 108, 202, 210, 215, 216, 219, 302, 304, 305, 306, 307, 308, 311, 504, 505),
        *range(601, 607),
    )
)

Place = tuple[str, int]
Server = Callable[[Path], Outcome]


@dataclass(frozen=True)
class Program:
    files: Mapping[str, str]
    """By path; main.py is run. Without a requirements.txt, it pins what is installed."""
    outside: Mapping[str, str] = field(default_factory=dict)
    """Modules that the program can import and sb3lint cannot see."""
    inputs: Sequence[Sequence[str]] = ((),)
    """It is run once with each of these command lines."""
    silent: frozenset[str] = SILENT
    """Codes whose findings claim no crash here. Every other sure finding does."""
    delayed: frozenset[str] = frozenset()
    """Codes whose crash comes later, from a line that the finding does not name."""
    mended: str | None = None
    """What it must print if it fails and `--fix` changes it."""
    traits: tuple[str, ...] = ()
    """What it was composed of, to sort misses by."""


@dataclass(frozen=True)
class Run:
    error: str | None
    output: str
    reached: frozenset[Place]
    stack: frozenset[Place]


@dataclass(frozen=True)
class Verdict:
    name: str
    program: Program
    crashed: bool
    found: bool
    """A sure finding tells of its crash."""
    fixed: bool
    false_alarms: tuple[str, ...]
    harms: tuple[str, ...]

    @property
    def contradictions(self) -> tuple[str, ...]:
        return self.false_alarms + self.harms


def generate(family: str, seed: int) -> Program:
    module = import_module(f"tests.generated.families.{family}")
    return module.generate(Random(f"{family} {seed}"))


def stage(program: Program, folder: Path) -> Path:
    """Write it out, and return its project's root."""
    pins = "".join(f"{name}=={metadata.version(name)}\n" for name in LIBRARIES)
    project = {"pyproject.toml": "", "requirements.txt": pins, **program.files}
    for part, files in (("project", project), ("outside", program.outside)):
        for name, text in files.items():
            (folder / part / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / part / name).write_text(text, encoding="utf-8")
    shutil.copy(HERE / "observer.py", folder)
    return folder / "project"


def observe(server: Server, project: Path, arguments: Sequence[str] = ()) -> Run:
    """Run a staged project once."""
    folder = project.parent
    (folder / "arguments.json").write_text(json.dumps(arguments))
    outcome = server(folder / "observer.py")
    if not outcome.finished:
        raise RuntimeError(f"{project} did not finish:\n{outcome.output}")
    seen = json.loads((folder / "observed.json").read_text())
    reached, stack = (frozenset(map(tuple, seen[key])) for key in ("reached", "stack"))
    return Run(next(iter(outcome.raised), None), outcome.output, reached, stack)


def lint(projects: Sequence[Path], *flags: str) -> dict[Path, list[dict]]:
    """The findings of each project that is staged in one folder, from one run of the command."""
    root = projects[0].parent.parent
    arguments = ["--no-cache", "--jobs", "1", "--output-format", "json", *flags]
    done = subprocess.run(
        [*COMMAND, *arguments, *map(str, projects)], cwd=root, capture_output=True, encoding="utf-8"
    )
    if done.returncode not in (0, 1):
        raise RuntimeError(f"sb3lint exited with {done.returncode}:\n{done.stderr}{done.stdout}")
    findings = {project: [] for project in projects}
    for finding in json.loads(done.stdout):
        findings[root.joinpath(*Path(finding["path"]).parts[:2])].append(finding)
    return findings


def judge(server: Server, programs: Mapping[str, Program], root: Path) -> list[Verdict]:
    """Run, lint, fix and run again. Each is left, as fixed, in a folder of its name."""
    projects = {name: stage(program, root.resolve() / name) for name, program in programs.items()}
    findings = lint(list(projects.values()))
    before = {name: _runs(server, programs[name], project) for name, project in projects.items()}
    fixable = [project for project, found in findings.items() if any(map(_has_safe_fix, found))]
    if fixable:
        lint(fixable, "--fix")
    verdicts = []
    for name, project in projects.items():
        program, runs = programs[name], before[name]
        claims = [each for each in findings[project] if each["code"] not in program.silent]
        borne_out = [each for each in claims if _is_borne_out(each, program, runs)]
        false_alarms = tuple(
            f"{each['path']}:{each['line']} did not raise: {each['code']} {each['message']}"
            for each in claims
            if each not in borne_out and any(_places(each) <= run.reached for run in runs)
        )
        fixed = any((project / f).read_text("utf-8") != text for f, text in program.files.items())
        after = _runs(server, program, project) if fixed else ()
        harms = tuple(filter(None, map(partial(_harm, program), runs, after)))
        crashed = any(run.error for run in runs)
        found = bool(borne_out)
        verdicts.append(Verdict(name, program, crashed, found, fixed, false_alarms, harms))
    return verdicts


def listing(program: Program) -> str:
    files = {**program.files, **{f"(outside) {k}": v for k, v in program.outside.items()}}
    return "".join(f"--- {name}\n{text}" for name, text in files.items())


def _runs(server: Server, program: Program, project: Path) -> list[Run]:
    return [observe(server, project, arguments) for arguments in program.inputs]


def _has_safe_fix(finding: dict) -> bool:
    return bool(finding["fix"] and finding["fix"]["safe"])


def _place(item: dict) -> Place:
    return "/".join(Path(item["path"]).parts[2:]), item["line"]


def _places(finding: dict) -> set[Place]:
    """The line to change, and the one that is said to fail."""
    failing = (each for each in finding["related"] if each["message"] == "it goes wrong here")
    return set(map(_place, (finding, *failing)))


def _is_borne_out(finding: dict, program: Program, runs: Sequence[Run]) -> bool:
    named = set(map(_place, (finding, *finding["related"])))
    is_delayed = finding["code"] in program.delayed
    return any(run.error and (is_delayed or named & run.stack) for run in runs)


def _harm(program: Program, before: Run, after: Run) -> str | None:
    if after.error:
        last = after.output.strip().splitlines()[-1]
        return f"it {'still' if before.error else 'now'} fails after --fix: {last}"
    if not before.error and after.output != before.output:
        return f"it printed {before.output!r}, and after --fix {after.output!r}"
    if before.error and program.mended not in (None, after.output):
        return f"after --fix it prints {after.output!r}, not {program.mended!r}"
    return None
