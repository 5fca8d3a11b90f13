"""What `--fix --unsafe-fixes` makes of each faulty program is clean, stable, and runs."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.rules.command import describe, lint

FIX = ("--fix", "--unsafe-fixes")


@dataclass(frozen=True)
class Fixed:
    main: Path
    once: str
    twice: str
    remaining: list[dict]


@pytest.fixture(scope="module")
def fixed(staged):
    files = {main: program.code for program, main in staged.items()}
    lint(files, *FIX)
    once = {main: main.read_text(encoding="utf-8") for main in files}
    remaining = lint(files, *FIX)
    return {
        program: Fixed(main, once[main], main.read_text(encoding="utf-8"), remaining[main])
        for program, main in staged.items()
    }


@pytest.mark.programs("bad")
def test_fix_mends_every_program_that_has_no_twin(program, fixed):
    result = fixed[program]
    assert program.sibling("good") or not result.remaining, describe(result.remaining)
    assert result.once.count("assert ") == program.source.count("assert "), result.once


@pytest.mark.programs("bad")
def test_second_fix_changes_nothing(program, fixed):
    assert fixed[program].twice == fixed[program].once


@pytest.mark.proof
@pytest.mark.programs("bad")
def test_corrected_program_runs(program, fixed, run, tmp_path):
    """The corrected program is the fix's output wherever that is clean, else the twin."""
    result, twin = fixed[program], program.sibling("good")
    main = twin.stage(tmp_path) if twin and result.remaining else result.main
    outcome = run(main)
    assert outcome.succeeded, main.read_text(encoding="utf-8") + outcome.output
