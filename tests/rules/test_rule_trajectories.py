"""A fixed program plays the same seeded episodes as one written correctly from the start."""

import json

import pytest

from tests.rules.command import lint
from tests.rules.programs import FIXTURES, write_project

pytestmark = [
    pytest.mark.proof,
    pytest.mark.skipif("config.getoption('stack')", reason="written for the current stack"),
]

# An untrained agent drops the pole after more than 5 steps, and long before 500.
LIMITS = {"terminated": 500, "truncated": 5}


def stage(name, limit, folder):
    source = (FIXTURES / "trajectories" / f"{name}.py").read_text()
    main = write_project(folder.resolve(), source)
    main.with_name("limit.txt").write_text(str(limit))
    return main


def episodes(run, main):
    outcome = run(main)
    assert outcome.succeeded, main.read_text() + outcome.output
    return json.loads(main.with_name("episodes.json").read_text())


@pytest.mark.parametrize("ending", LIMITS)
@pytest.mark.parametrize(
    ("code", "direct"), [("SB101", "single_env"), ("SB102", "single_env"), ("SB203", "vec_env")]
)
def test_safe_fix_gives_the_direct_trajectory(code, direct, ending, run, tmp_path):
    limit = LIMITS[ending]
    expected = episodes(run, stage(f"direct_{direct}", limit, tmp_path / "direct"))
    assert [len(episode) == limit for episode in expected] == [ending == "truncated"] * 3

    main = stage(f"faulty_{code.lower()}", limit, tmp_path / "faulty")
    assert "ValueError" in run(main).raised
    assert {each["code"] for each in lint({main: code})[main]} == {code}
    assert lint({main: code}, "--fix")[main] == []
    assert episodes(run, main) == expected
