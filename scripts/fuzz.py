"""Fuzz the readers written in this project: `python scripts/fuzz.py --seconds 60`.

Each case is made from its seed alone, so `--seed N --cases 1 TARGET` repeats a failure.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import libcst as cst

from sb3lint.errors import UsageError
from sb3lint.findings import Edit
from sb3lint.project.settings import Settings
from sb3lint.project.workspace import Workspace
from sb3lint.sources.diagnosis import python_error
from sb3lint.sources.document import Document
from sb3lint.sources.masked import UNKNOWN
from sb3lint.sources.parsing import normalized
from sb3lint.sources.stack import run_deep
from sb3lint.sources.text import Splice, Text, spliced
from sb3lint.sources.walk import walk

SLOW_SECONDS = 2
# Python that compiles but is refused: a final backslash, which passes only with CRLF line ends,
# and a parenthesised annotation target that spans lines.
KNOWN_GAPS = re.compile(r"\\\r\n\Z|\([^()]*[\r\n][^()]*\)\s*:")
PYTHON = (
    "x = f(a, b)\n",
    "y = (1\n % 2\n != 3)\n",
    "s = '''\n%time x\n!ls\n'''\n",
    "if a:\n\tb = 'é😀'; c\nelif d: e\nelse:\n\tpass\n",
    "try:\n  a\nexcept E :\n  b  # why?\n",
    "@d\n# note\nasync def f(a, /, *b: int, c=1) -> x: await y\n",
    "z = f'{a!r:>{w}} {{ {b = } #' rf'\\{c}'\n",
    "z = f'{d['k']} {f\"{e:{'>'}3}\"}'\n",
    "match p:\n case [a, *b] | {'k': c} if d: pass\n",
    "t = a \\\n  + b\n",
    "(v): int = 1\n",
    "\\\nw = [i for i in j if k]\n",
    "\fclass A[T](B, k=1): ...\n",
    "with (a as b, c): d = lambda e, f=1: (yield)\n",
    "type A[T: b = c] = d\n",
    "# comment \\\n",
)
MAGICS = (
    "!pip install -q 'gym==0.21' x>=1 > /dev/null && echo it's (\n",
    "%time r = f(1)\n",
    "r = %time f(1)\n",
    "r = %timeit -n 3 -o f(1)\n",
    "a, b = !ls \\\n  -l\n",
    "for i in j:\n    !echo {i}\n    %cd ..\n",
    "%%time\n",
    "%%capture out\n",
    "%%bash\n",
    "np.*load*?\n",
    "??x\n",
    "%store -r a b\n",
    "pip install gym\n",
    "%conda install -c x gym=0.21\n",
)
NOISE = (*"'\"\\\n\r\t\f #%!?=,;:()[]{}<>-*.@`\0é😀\u2028\ufeff\uff1a", "\r\n", '"""', "f'", "    ")
MANIFESTS = {
    "requirements.txt": "-r requirements.txt\ngym[atari]>=0.21,<0.22 ; os_name != 'x'  # pin\n"
    "stable-baselines3==1.8.0 \\\n  --hash=sha256:00\n-e git+https://host/gym@v0.21#egg=gym\n",
    "pyproject.toml": '[project]\ndependencies = ["gym~=0.21.0"]\n[project.optional-dependencies]\n'
    'rl = ["gymnasium<1"]\n[dependency-groups]\nd = [{include-group = "d"}]\n'
    '[tool.poetry.dependencies]\nstable-baselines3 = {version = "^1.8", extras = ["extra"]}\n',
    "setup.py": 'R = ["gym==0.21"]\nsetup(install_requires=R + ["x"], extras_require={"a": R})\n',
    "setup.cfg": "[options]\ninstall_requires =\n    gym==0.21.*\n[options.extras_require]\na=x\n",
    "environment.yml": "dependencies:\n  - c::gym=0.21.0=py_0\n  - pip:\n    - 'gymnasium<1'\n",
    "Pipfile": '[packages]\ngym = "==0.21"\ngymnasium = {version = "*"}\n',
    "Pipfile.lock": '{"default": {"gym": {"version": "==0.21.0"}}, "develop": {}}',
    "uv.lock": '[[package]]\nname = "gym"\nversion = "0.21.0"\n',
}
MANIFEST_NOISE = (*NOISE, "1", "[]", "{}", "true", "null", "==", "^", "~", "||", "!=", "9" * 30)


def mutated(random: Random, text: str, noise: Sequence[str] = NOISE) -> str:
    for _ in range(random.choice((0, 0, 1, 1, 2, 5))):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice(("", *noise)) + text[at + random.choice((0, 0, 1, 6)) :]
    return text


def program(random: Random, pieces: Sequence[str]) -> str:
    text = mutated(random, "".join(random.choices(pieces, k=random.randint(1, 5))))
    return text.replace("\n", random.choice(("\n", "\n", "\r\n", "\r")))


def notebook(random: Random, sources: list[str]) -> Document:
    cells = [
        {
            "outputs": [{"source": ["decoy\n"]}],
            "source": random.choice((source, re.findall(r"[^\n]*\n|[^\n]+", source))),
            "cell_type": "code",
        }
        for source in sources
    ]
    text = json.dumps(
        {"cells": cells}, indent=random.choice((None, 1, "\t")), ensure_ascii=random.random() < 0.5
    )
    text = text.replace("\n", random.choice(("\n", "\r\n")))
    return Document(Path("n.ipynb"), text.encode(random.choice(("utf-8", "utf-8-sig", "utf-16"))))


def check_reading(document: Document) -> None:
    """Problems are one line and within the text; every name and literal is found where it is."""
    for span, message in document.problems:
        assert message.isprintable(), message
        assert span.column <= len(document.line(span.cell, span.line)) + 1, span
    for cell in document.cells:
        block = document.blocks[cell.number]
        assert cell.tree or not block.compiles or KNOWN_GAPS.search(block.value), document.problems
        previous = (0, 0, 0)
        for node in walk(cell.tree) if cell.tree else ():
            span = document.span(node)
            if isinstance(
                node, cst.Name | cst.SimpleString | cst.Integer | cst.FormattedStringText
            ):
                found = normalized(document.text(span))
                assert node.value in (found, UNKNOWN), (node.value, found)
                assert span.start >= previous, span
                previous = span.end


def fuzz_scripts(random: Random) -> None:
    check_reading(Document(Path("s.py"), program(random, PYTHON).encode()))


def fuzz_magics(random: Random) -> None:
    source = program(random, PYTHON + MAGICS * 2)
    document = notebook(random, [source])
    check_reading(document)
    masked = document.blocks[1].masked.code
    assert Text(masked).starts == Text(source).starts, masked
    assert len(masked) == len(source), masked
    assert all(document.pip_installs)
    if python_error(source) is None:
        assert masked.split() == source.split(), masked


def fuzz_splicing(random: Random) -> None:
    """Editing the JSON agrees with editing the cells, and leaves the rest of the JSON alone."""
    sources = ["a" + program(random, PYTHON + MAGICS) for _ in range(random.randint(1, 3))]
    document = notebook(random, sources)
    expected = json.loads(document.data)
    edits = []
    for number, source in enumerate(sources, 1):
        cuts = sorted(random.choices(range(len(source) + 1), k=2 * random.randint(0, 3)))
        splices = [
            Splice(start, end, "".join(random.choices(NOISE, k=random.randint(0, 4))))
            for start, end in zip(cuts[::2], cuts[1::2], strict=True)
        ]
        edits += [Edit(Text(source, number).span(start, end), new) for start, end, new in splices]
        expected["cells"][number - 1]["source"] = spliced(source, splices)
    result = json.loads(document.edited(edits))
    for cell in result["cells"]:
        cell["source"] = "".join(cell["source"])
    assert result == expected
    damaged = bytearray(document.data)
    damaged[random.randrange(len(damaged))] = random.randrange(256)
    check_reading(Document(document.path, bytes(damaged)))


def fuzz_dependencies(random: Random) -> None:
    name = random.choice(list(MANIFESTS))
    text = MANIFESTS[name]
    if random.random() < 0.5:
        values = list(re.finditer(r'"[^"\n]*"|\[[^][\n]*\]|\{[^{}\n]*\}|[\d.]+', text))
        value = random.choice(values)
        text = text[: value.start()] + random.choice(MANIFEST_NOISE) + text[value.end() :]
    data = mutated(random, text, MANIFEST_NOISE).encode(random.choice(("utf-8", "utf-16")))
    with TemporaryDirectory() as folder:
        root = Path(folder)
        (root / ".git").mkdir()
        (root / name).write_bytes(data)
        cell = notebook(random, [mutated(random, MAGICS[0], MANIFEST_NOISE)])
        try:
            versions = (
                Workspace().project(Document(root / "n.ipynb", cell.data), Settings()).versions
            )
        except UsageError:
            return
    for resolved in (versions.sb3, versions.gym, versions.gymnasium, versions.sb2):
        assert len(resolved.version) == 3, resolved


TARGETS: dict[str, Callable[[Random], None]] = {
    "scripts": fuzz_scripts,
    "magics": fuzz_magics,
    "splicing": fuzz_splicing,
    "dependencies": fuzz_dependencies,
}


def run(name: str, seed: int, cases: int | None, seconds: float) -> int:
    """Run one target, and return the number of failures."""
    deadline = time.monotonic() + seconds
    done = failures = 0
    for case in islice(count(seed), cases):
        started = time.process_time()
        try:
            TARGETS[name](Random(case))
            assert time.process_time() - started < SLOW_SECONDS, "too slow"
        except Exception:
            failures += 1
            print(f"{name}: seed {case} fails\n{traceback.format_exc(limit=-2)}")
        done += 1
        if failures >= 5 or (cases is None and time.monotonic() > deadline):
            break
    print(f"{name}: {done} cases, {failures} failed")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="time for each target")
    parser.add_argument("--cases", type=int, help="run this many cases, whatever the time")
    parser.add_argument("--seed", type=int, default=0, help="the first case's seed")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"unknown target {min(unknown)}: choose from {', '.join(TARGETS)}")
    warnings.simplefilter("ignore")
    failures = [
        run_deep(run, name, options.seed, options.cases, options.seconds)
        for name in options.targets or TARGETS
    ]
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(main())
