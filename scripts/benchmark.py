"""Time sb3lint beside flake8, Ruff and TorchFix, and print the targets and results as Markdown.

    python scripts/benchmark.py [TREE] [--only ROW] [--work DIR] [--seconds N]

The corpus is a copy of the Python files in TREE, by default those of some RL packages from PyPI.
This checkout is installed afresh, and each tool runs from a virtual environment. Commands that are
compared take turns until their time is used up, and the fastest run of each counts. "Cold" means an
empty cache, which the run fills. It needs Linux or macOS, and an otherwise idle machine.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import benchmark_inputs as inputs
from environments import CHECKOUT, Environment

SB3 = ("stable-baselines3", "sb3-contrib")
CORPUS = (*SB3, "rl_zoo3", "imitation", "gymnasium")
WITHOUT_RL = ("rich",)
MAX_ROUNDS = 15
EDITS = 1_000
TIME_EACH_FILE = """
import json, sys, time, sb3lint
seconds = {}
for path in sys.argv[1:]:
    start = time.process_time()
    sb3lint.check_paths([path])
    seconds[path] = time.process_time() - start
print(json.dumps(seconds))
"""


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float


def measure(folder: Path, *command: str | Path) -> Usage:
    """The CPU time includes the workers'; the memory is that of the largest process."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            reason = errors.read().decode(errors="replace")[-2000:]
            sys.exit(f"{Path(command[0]).name} exited with {process.returncode}:\n{reason}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)


class Bench:
    """The tools, the inputs and the shared measurements, each made when a row first needs it."""

    def __init__(self, tree: Path | None, work: Path, scratch: Path, seconds: float) -> None:
        self.tree, self.work, self.scratch, self.seconds = tree, work, scratch, seconds
        self.cache = scratch / "cache"
        self.cache_holds: Path | None = None
        self.versions: dict[str, str] = {}
        self.sizes: list[str] = []

    def _environment(self, name: str, *tools: str) -> Environment:
        environment = Environment(self.work / name)
        environment.install(*tools)
        return environment

    @cached_property
    def own(self) -> Environment:
        own = self._environment("sb3lint", str(CHECKOUT))
        return self._ready(own, "sb3lint", "LibCST", "flake8")

    @cached_property
    def peers(self) -> Environment:
        checks = ("flake8", "pycodestyle", "pyflakes")
        same = [f"{name}=={self.own.version(name)}" for name in checks]
        return self._ready(self._environment("peers", "ruff", *same), "Ruff")

    @cached_property
    def torchfix(self) -> Environment:
        return self._ready(self._environment("torchfix", "torchfix"), "TorchFix")

    def _ready(self, environment: Environment, *tools: str) -> Environment:
        # Under PYTHONDONTWRITEBYTECODE, what is not compiled now is compiled in every timed run.
        library = environment.programs.parent / "lib"
        subprocess.run([environment.python, "-m", "compileall", "-qq", library], check=False)
        self.versions |= {tool: environment.version(tool) for tool in tools}
        return environment

    def packages(self, label: str, names: tuple[str, ...]) -> Path:
        """Their sources, a project for each. They are only read, never imported."""
        tree, releases = self.scratch / label, []
        for name in names:
            folder = self.work / "packages" / name
            if not folder.exists():
                self.own.install("--no-deps", "--no-compile", "--target", folder, name)
            (inputs.copy_sources(folder, tree / name) / "pyproject.toml").touch()
            releases += [path.stem for path in folder.glob("*.dist-info")]
        self.sizes.append(f"{label}: {', '.join(releases)} ({inputs.size(tree)})")
        return tree

    @cached_property
    def corpus(self) -> Path:
        if self.tree is None:
            return self.packages("Corpus", CORPUS)
        copy = inputs.copy_sources(self.tree, self.scratch / "Corpus")
        self.sizes.append(f"Corpus: {self.tree.name} ({inputs.size(copy)})")
        return copy

    def sb3lint(self, folder: Path, *paths: Path, jobs: int = 1, cold: bool = True) -> Usage:
        if cold:
            shutil.rmtree(self.cache, ignore_errors=True)
        self.cache_holds = paths[0] if paths else folder
        options = ("--exit-zero", "--output-format=concise", f"--cache-dir={self.cache}")
        return measure(folder, self.own.programs / "sb3lint", *options, f"--jobs={jobs}", *paths)

    def flake8(self, environment: Environment, folder: Path) -> Usage:
        return measure(folder, environment.programs / "flake8", "--isolated", "--exit-zero", "-j1")

    def race(self, *commands: Callable[[], Usage], at_least: int = 1) -> list[Usage]:
        """Each command's least times and most memory. Other work only ever adds time."""
        rounds: list[list[Usage]] = []
        spent = 0.0
        while len(rounds) < at_least or (spent < self.seconds and len(rounds) < MAX_ROUNDS):
            rounds.append([command() for command in commands])
            spent += sum(usage.wall for usage in rounds[-1])
        print(f"  rounds: {len(rounds)}, seconds: {spent:.0f}", file=sys.stderr)
        return [
            Usage(min(u.wall for u in us), min(u.cpu for u in us), max(u.megabytes for u in us))
            for us in zip(*rounds, strict=True)
        ]

    @cached_property
    def corpus_cold(self) -> Usage:
        return self.race(partial(self.sb3lint, self.corpus))[0]

    @cached_property
    def corpus_flake8(self) -> Usage:
        return self.race(partial(self.flake8, self.peers, self.corpus))[0]


Rows = Iterator[tuple[str, str, str, bool]]
"""The work, the target, what was measured, and whether that meets the target."""


def _at_most(work: str, limit: float, of: str, one: float, other: float) -> Rows:
    measured = f"{one / other:.2f}x ({one:.2f} s against {other:.2f} s)"
    yield work, f"at most {limit}x {of}", measured, one <= limit * other


def _faster(work: str, factor: float, than: str, fast: float, slow: float) -> Rows:
    measured = f"{slow / fast:.2f}x ({fast:.2f} s against {slow:.2f} s)"
    yield work, f"at least {factor}x as fast as {than}", measured, slow >= factor * fast


def cold(bench: Bench) -> Rows:
    times = bench.corpus_cold.cpu, bench.corpus_flake8.cpu
    yield from _at_most("The corpus, cold, one process", 1, "flake8's CPU time", *times)


def torchfix(bench: Bench) -> Rows:
    tree = bench.packages("SB3", SB3)
    theirs = partial(measure, tree, bench.torchfix.programs / "torchfix", "--jobs=1", ".")
    times = (usage.cpu for usage in bench.race(partial(bench.sb3lint, tree), theirs))
    yield from _faster("SB3 and sb3-contrib, cold", 10, "TorchFix, in CPU time", *times)


def cached(bench: Bench) -> Rows:
    if bench.cache_holds != bench.corpus:
        bench.sb3lint(bench.corpus)
    again = partial(bench.sb3lint, bench.corpus, cold=False)
    options = ("check", "--isolated", "--no-cache", "--exit-zero", "--output-format=concise")
    ruff = partial(measure, bench.corpus, bench.peers.programs / "ruff", *options)
    times = (usage.cpu for usage in bench.race(again, ruff))
    yield from _at_most("The corpus again, unchanged", 0.6, "uncached Ruff's CPU time", *times)


def script(bench: Bench) -> Rows:
    path = inputs.training_script(bench.corpus)
    if path is None:
        print("  left out: no file of the corpus trains an SB3 model", file=sys.stderr)
        return
    ours = partial(bench.sb3lint, path.parent, path)
    floor = partial(measure, bench.scratch, bench.own.python, "-c", "import libcst")
    work = f"One training script of {inputs.count_lines(path)} lines, whole process"
    yield from _at_most(work, 1.6, "`import libcst`", *(u.wall for u in bench.race(ours, floor)))


def plugin(bench: Bench) -> Rows:
    (ours,) = bench.race(partial(bench.flake8, bench.own, bench.corpus))
    times = ours.cpu, bench.corpus_flake8.cpu
    yield from _at_most("flake8 with the plugin, on the corpus", 2, "flake8's CPU time", *times)


def plugin_idle(bench: Bench) -> Rows:
    tree = bench.packages("No RL code", WITHOUT_RL)
    runs = (partial(bench.flake8, each, tree) for each in (bench.own, bench.peers))
    times = (usage.cpu for usage in bench.race(*runs, at_least=4))  # 3% is within one run's noise
    yield from _at_most("flake8 with the plugin, no RL code", 1.03, "flake8's CPU time", *times)
    # `-v` logs every import; `-X importtime` leaves out those made through importlib.
    command = [bench.own.python, "-v", "-m", "flake8", "--isolated", "--exit-zero", "-j1"]
    log = subprocess.run(command, cwd=tree, capture_output=True, check=True).stderr
    if b"import 'sb3lint.flake8_plugin'" not in log:
        sys.exit("flake8 did not load the plugin")
    loaded = b"import 'libcst'" in log
    yield "LibCST in that run", "not imported", "imported" if loaded else "not imported", not loaded


def parallel(bench: Bench) -> Rows:
    (two,) = bench.race(partial(bench.sb3lint, bench.corpus, jobs=2))
    yield from _faster("The corpus, two processes", 1.6, "one", two.wall, bench.corpus_cold.wall)


def scaling(bench: Bench) -> Rows:
    for work, *sizes in (
        ("200 generated scripts against 20", (200, 100), (20, 100)),
        ("A generated script of 15,000 lines against 1,500", (1, 15_000), (1, 1_500)),
    ):
        trees = [
            inputs.generate(bench.scratch / f"{scripts}x{lines}", scripts=scripts, lines=lines)
            for scripts, lines in sizes
        ]
        usages = bench.race(*(partial(bench.sb3lint, tree) for tree in trees))
        yield from _at_most(work, 12, "the CPU time", *(usage.cpu for usage in usages))


def findings(bench: Bench) -> Rows:
    trees = [inputs.generate_mistakes(bench.scratch / f"{n} findings", n) for n in (300, 30)]
    times = (usage.cpu for usage in bench.race(*(partial(bench.sb3lint, each) for each in trees)))
    yield from _at_most("300 findings in one function against 30", 10, "the CPU time", *times)


def slowest(bench: Bench) -> Rows:
    """Each file is timed once in one process, and the five slowest again as whole processes."""
    command = [bench.own.python, "-c", TIME_EACH_FILE, *inputs.python_files(bench.corpus)]
    seconds = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    paths = [Path(path) for path in sorted(seconds, key=seconds.get)[-5:]]
    floor = partial(measure, bench.scratch, bench.own.python, "-c", "import libcst")
    *ours, theirs = bench.race(*(partial(bench.sb3lint, p.parent, p) for p in paths), floor)
    worst = max(usage.cpu for usage in ours)
    yield from _at_most("The slowest file, checked alone", 8, "`import libcst`", worst, theirs.cpu)


def changed_since(bench: Bench) -> Rows:
    tree = inputs.generate(bench.scratch / "history", scripts=600, lines=30)
    for path in tree.glob("train_*.py"):  # without findings, there is nothing to compare
        with path.open("a") as file:
            file.write('    obs, reward, done, info = gym.make("CartPole-v1").step(0)\n')
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for command in (("init", "-q"), ("add", "--all"), (*identity, "commit", "-qm", "Start")):
        subprocess.run(["git", *command], cwd=tree, check=True)
    options = ("--exit-zero", "--output-format=concise", "--jobs=1")
    plain = partial(measure, tree, bench.own.programs / "sb3lint", *options)
    since = partial(plain, "--changed-since=HEAD")
    for work in ("unchanged", "one of them edited"):
        plain()
        times = (usage.cpu for usage in bench.race(since, plain, at_least=3))
        work = f"`--changed-since` on 600 scripts with a finding each, {work}"
        yield from _at_most(work, 3, "a plain rerun's CPU time", *times)
        with (tree / "train_0.py").open("a") as file:
            file.write("print()\n")


def server(bench: Bench) -> Rows:
    with_extra = bench._environment("server", f"{CHECKOUT}[server]")
    bench._ready(with_extra, "pygls")
    project = inputs.generate(bench.scratch / "edited", scripts=99, lines=300)
    script = Path(__file__).with_name("benchmark_editing.py")
    command = [with_extra.python, script, project / "train_0.py", str(EDITS)]
    edits = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    (floor,) = bench.race(partial(measure, bench.scratch, bench.own.python, "-c", "import libcst"))
    work = "Diagnostics for an edit to 300 lines, in a project of 100 files, median"
    yield from _at_most(work, 1, "`import libcst`", statistics.median(edits["seconds"]), floor.wall)
    # The collector makes it go up and down, so the peaks of two stretches are compared.
    stretch = len(edits["megabytes"]) // 5
    early, late = max(edits["megabytes"][:stretch]), max(edits["megabytes"][-stretch:])
    measured = f"{late:.0f} MB in the last fifth, {early:.0f} MB in the first"
    yield f"The server's memory over {EDITS:,} edits", "within 5%", measured, late <= 1.05 * early


def memory(bench: Bench) -> Rows:
    peak = bench.corpus_cold.megabytes
    yield "Memory on the corpus, one process", "under 400 MB", f"{peak:.0f} MB", peak < 400


ROWS = {
    row.__name__.replace("_", "-"): row
    for row in (
        cold,
        cached,
        parallel,
        memory,
        plugin,
        plugin_idle,
        script,
        torchfix,
        scaling,
        findings,
        slowest,
        changed_since,
        server,
    )
}


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.processor() or "unknown processor"
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    system = f"{platform.system()} {platform.machine()}"
    return f"{processor}, {cores} cores, {system}, Python {platform.python_version()}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("tree", nargs="?", type=Path, metavar="TREE", help="a project, or a folder of projects")
    add("--only", action="append", choices=ROWS, metavar="ROW", help="%(choices)s; repeatable")
    add("--work", type=Path, metavar="DIR", help="keep the environments and packages here")
    add("--seconds", type=float, default=10, metavar="N", help="for each comparison (default: 10)")
    arguments = parser.parse_args()
    if not hasattr(os, "wait4"):
        parser.error("the benchmark needs Linux or macOS")
    tree = arguments.tree and arguments.tree.resolve()
    if tree and not (tree.is_dir() and any(tree.rglob("*.py"))):
        parser.error(f"{arguments.tree} is not a folder with Python files")
    if tree and Path(tempfile.gettempdir()).resolve().is_relative_to(tree):
        parser.error(f"{arguments.tree} holds the temporary folder that it would be copied to")

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        work = (arguments.work or scratch / "work").resolve()
        bench = Bench(tree, work, scratch, arguments.seconds)
        print("| Work | Target | Measured | Met |\n|---|---|---|---|", flush=True)
        for row in dict.fromkeys(arguments.only or ROWS):
            print(f"Measuring {row}", file=sys.stderr)
            for *cells, met in ROWS[row](bench):
                print("|", " | ".join([*cells, "yes" if met else "no"]), "|", flush=True)
    tools = ", ".join(f"{tool} {version}" for tool, version in bench.versions.items())
    print()
    for line in (f"Machine: {machine()}", f"Tools: {tools}", *bench.sizes):
        print(f"- {line}")


if __name__ == "__main__":
    main()
