"""The fixtures, as written, do on the real libraries what their names say."""

import pytest

from sb3lint.crashes import known
from tests.rules.programs import CURRENT, write_project

pytestmark = pytest.mark.proof


@pytest.mark.programs("bad")
def test_faulty_program_fails(program, run, tmp_path):
    outcome = run(program.stage(tmp_path))
    print(outcome.output)
    assert outcome.finished, "it timed out or was killed"
    assert outcome.raised, "it ran without an error"
    assert program.slips.isdisjoint(outcome.raised), "it failed, but not from its mistake"
    recorded = known.recorded().get(str(program))
    if recorded is not None:
        likeness = outcome.symptom and known.likeness(outcome.symptom, recorded, [recorded])
        assert likeness, f"its error has changed: run scripts/update_error_texts.py {program.code}"


@pytest.mark.programs("good", "ok")
def test_correct_program_runs(program, run, tmp_path):
    outcome = run(program.stage(tmp_path))
    assert outcome.succeeded, outcome.output


@pytest.mark.parametrize(
    ("source", "finished", "raised"),
    [
        ("raise SystemExit(0)", True, []),
        ("raise SystemExit(3)", True, ["SystemExit"]),
        ("assert __name__ != '__main__'", True, ["AssertionError"]),
        ("import signal, time; signal.alarm(1); time.sleep(9)", False, []),
    ],
)
def test_server_tells_endings_apart(source, finished, raised, run, tmp_path):
    outcome = run(write_project(tmp_path, source, CURRENT))
    assert (outcome.finished, outcome.raised[:1]) == (finished, raised)
