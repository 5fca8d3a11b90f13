import sys
from dataclasses import dataclass
from textwrap import dedent

import pytest

from sb3lint.cli import main
from tests.rules.libraries import serve
from tests.rules.programs import CURRENT


@dataclass
class Done:
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def run(pytestconfig):
    python = pytestconfig.getoption("stack_python") or sys.executable
    with serve(python, pytestconfig.getoption("stack") or CURRENT) as run_program:
        yield run_program


@pytest.fixture(scope="session")
def run_on_gymnasium():
    with serve(sys.executable, "gymnasium") as run_program:
        yield run_program


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def call(*arguments):
        status = main([str(each) for each in arguments])
        return Done(status, *capsys.readouterr())

    return call


@pytest.fixture
def migrate(command, tmp_path):
    """Migrates `main.py` and the other modules given, and checks that a second run is idle."""

    def call(source, **modules):
        files = {
            tmp_path / f"{name}.py": text for name, text in {"main": source, **modules}.items()
        }
        for path, text in files.items():
            path.write_text(dedent(text).lstrip("\n"))
        done = command("--migrate")
        assert done.status in (0, 1), done.err
        after = {path.stem: path.read_text() for path in files}
        assert command("--migrate", "--diff").out == ""
        return after, done.out

    return call
