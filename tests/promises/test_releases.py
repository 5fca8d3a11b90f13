"""Whatever a release offered keeps working, and what it stored keeps its effect."""

import json
import shutil
import sys

import pytest

from sb3lint.cli import main
from tests.integrations.scratch import CHECKOUT, run
from tests.promises import surface
from tests.promises.projects import CALL, CALLER, GYM, PROJECTS, lay_out

RELEASES = sorted(surface.HERE.glob("release-*"))
assert RELEASES


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def accepted(release, tmp_path, monkeypatch, capsys):
    """Runs the command under the release's baseline. Gives the findings and the warnings."""
    shutil.copy(release / "baseline.json", lay_out(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        main(["--baseline=baseline.json", "--output-format=json", *arguments])
        out, err = capsys.readouterr()
        return [f"{each['path']}:{each['line']} {each['code']}" for each in json.loads(out)], err

    return run


def test_all_that_it_offered_is_still_there(release):
    promised = (release / "surface.txt").read_text().splitlines()
    assert sorted(set(promised) - set(surface.statements(CHECKOUT))) == []


@pytest.mark.parametrize("project", PROJECTS)
def test_its_baseline_hides_its_findings_wherever_they_now_stand(release, accepted, project):
    assert f'"{project}/' in (release / "baseline.json").read_text()
    assert surface.run(".", project, "--unsure")[0] == 1
    for options in ([], ["--unsure"]):
        for path in (project, *(f"{project}/{name}" for name in PROJECTS[project])):
            assert accepted(path, *options) == ([], ""), path


@pytest.mark.parametrize("project", PROJECTS)
def test_writing_it_again_loses_nothing(accepted, project):
    for path in (*(f"{project}/{name}" for name in PROJECTS[project]), project):
        assert surface.run(".", path, "--write-baseline=baseline.json")[0] == 0
        for each in (project, *(f"{project}/{name}" for name in PROJECTS[project])):
            assert accepted(each, "--unsure") == ([], ""), (path, each)


@pytest.mark.parametrize("project", PROJECTS)
def test_fixing_leaves_its_findings_alone(accepted, project, tmp_path):
    assert accepted(project, "--fix", "--unsafe-fixes", "--unsure") == ([], "")
    for name, text in PROJECTS[project].items():
        assert (tmp_path / project / name).read_text() == text


def test_its_noqa_comments_keep_their_effect(release, tmp_path):
    lay_out(tmp_path)
    for name, number, line in json.loads((release / "noqa.json").read_text()):
        lines = (tmp_path / name).read_text().splitlines()
        lines[number] = line
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    # What a file has by itself, and the release missed, is not hidden by a caller's comment.
    missed = ["middle_call_seen_later/helper.py", "own_call_seen_later/helper.py"]
    _, output = surface.run(tmp_path, "--unsure", "--extend-select=SB002", "--output-format=json")
    assert [finding["path"] for finding in json.loads(output)] == missed
    output = run(
        tmp_path, sys.executable, "-m", "flake8", "--select=SB", "--format=%(path)s"
    ).stdout
    # flake8 checks each file alone, so the call in the middle has that finding too.
    assert sorted(output.replace("./", "").split()) == sorted(
        [*missed, "middle_call_seen_later/middle.py"]
    )


def test_an_entry_on_a_call_holds_when_the_helper_comes_to_have_it_by_itself(accepted, tmp_path):
    with (tmp_path / "one_caller/helper.py").open("a") as helper:
        helper.write(GYM + CALL)
    for path in ("one_caller", "one_caller/helper.py", "one_caller/main.py"):
        assert accepted(path) == ([], "")


def test_a_new_wrong_call_is_still_reported(accepted, tmp_path):
    (tmp_path / "one_caller/new.py").write_text(CALLER)
    assert accepted("one_caller") == (["one_caller/helper.py:3 SB101"], "")
