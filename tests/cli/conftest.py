import io
import json
import sys
from dataclasses import dataclass

import pytest

from sb3lint.cli import main
from tests.project.trees import write


@dataclass
class Done:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()

    @property
    def found(self):
        return [f"{finding['path']} {finding['code']}" for finding in json.loads(self.out)]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes files into the working directory, which is a project's root."""
    monkeypatch.chdir(write(tmp_path, {"setup.cfg": ""}))
    for variable in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(variable, raising=False)
    return lambda files: write(tmp_path, files)


@pytest.fixture
def command(project, capsysbinary, monkeypatch):
    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main(list(arguments))
        out, err = capsysbinary.readouterr()
        return Done(status, out, err.decode())

    return run


@pytest.fixture
def found(command):
    """Each finding as "PATH CODE"."""
    return lambda *arguments, **stdin: command("--output-format=json", *arguments, **stdin).found
