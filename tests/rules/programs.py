"""The programs under tests/fixtures/SBnnn, and how one becomes a project of its own.

bad_<shape>.py   fails when run. `# expect: SBnnn` marks each statement that gets a finding
good_<shape>.py  the corrected twin of a bad program that no fix mends
ok_<shape>.py    a look-alike: it runs, and gets no finding

Everything else in the folder, and toys.py, can be imported by them. A first line `# stack: NAME`
assigns a program to an old stack.
"""

from __future__ import annotations

import ast
import re
import shutil
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
KINDS = ("bad", "good", "ok")
CURRENT = "current"
OLD_PINS = {
    "sb3-1.8": ("stable-baselines3==1.8.0", "sb3-contrib==1.8.0", "gym==0.21.0"),
    "sb3-2.3": (
        "stable-baselines3==2.3.2",
        "sb3-contrib==2.3.0",
        "gymnasium==0.29.1",
        "gym==0.26.2",
        "shimmy==1.3.0",
    ),
    "sb2": ("stable-baselines==2.10.1", "gym==0.18.3"),
}
MARKER = re.compile(r"[ \t]*# expect: (SB\d{3}(?:, ?SB\d{3})*)")


@cache
def pins(stack: str) -> tuple[str, ...]:
    if stack != CURRENT:
        return OLD_PINS[stack]
    libraries = ("stable-baselines3", "sb3-contrib", "gymnasium", "gym")
    return tuple(f"{library}=={metadata.version(library)}" for library in libraries)


def write_project(folder: Path, source: str, stack: str = CURRENT) -> Path:
    """Write `source` as main.py, with neither markers nor a telling name for the checker to see."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pyproject.toml").touch()
    (folder / "requirements.txt").write_text("".join(f"{pin}\n" for pin in pins(stack)))
    main = folder / "main.py"
    main.write_bytes(MARKER.sub("", source).encode())
    return main


@dataclass(frozen=True)
class Program:
    path: Path

    def __str__(self) -> str:
        return f"{self.code}/{self.path.stem}"

    @property
    def code(self) -> str:
        return self.path.parent.name

    @property
    def kind(self) -> str:
        return self.path.name.partition("_")[0]

    @cached_property
    def source(self) -> str:
        return self.path.read_bytes().decode()

    @property
    def stack(self) -> str:
        header = re.match(r"# stack: (\S+)", self.source)
        return header[1] if header else CURRENT

    @property
    def slips(self) -> set[str]:
        """The errors that mean a flaw in the program itself, or a package that is missing."""
        return {
            "NameError",
            "SyntaxError",
            *(() if self.code.startswith("SB7") else ["ImportError"]),
        }

    def sibling(self, kind: str) -> Program | None:
        """The program of that kind with the same shape."""
        path = self.path.with_name(kind + self.path.name.removeprefix(self.kind))
        return Program(path) if path.exists() else None

    def statement_at(self, line: int) -> int:
        """The first line of the simple statement, or compound header, that covers `line`."""
        first = line
        for node in ast.walk(ast.parse(self.source)):
            if isinstance(node, ast.stmt):
                body = getattr(node, "body", None)
                last = body[0].lineno - 1 if body else node.end_lineno
                if node.lineno <= line <= last and not isinstance(node, ast.Match):
                    first = min(first, node.lineno)
        return first

    @property
    def expected(self) -> list[tuple[int, str]]:
        return sorted(
            (self.statement_at(number), code.strip())
            for number, line in enumerate(self.source.splitlines(), 1)
            if (marker := MARKER.search(line))
            for code in marker[1].split(",")
        )

    def stage(self, folder: Path) -> Path:
        others = shutil.ignore_patterns("__pycache__", *(f"{kind}_*.py" for kind in KINDS))
        shutil.copytree(self.path.parent, folder, ignore=others, dirs_exist_ok=True)
        shutil.copy(FIXTURES / "toys.py", folder)
        return write_project(folder, self.source, self.stack)


PROGRAMS = tuple(
    Program(path)
    for path in sorted(FIXTURES.glob("SB[0-9][0-9][0-9]/*_*.py"))
    if Program(path).kind in KINDS
)
