import shutil
import sys

import pytest

from tests.integrations.scratch import CHECKOUT, CLEAN, FAULTY, PROGRAM, run, write
from tests.project.trees import failed, printed, run_notebook

SCRIPT = "scripts/ecosystem.py"


@pytest.fixture
def projects(tmp_path):
    return write(tmp_path / "projects", {"one/a.py": FAULTY, "two/b.py": CLEAN})


def ecosystem(*arguments, checkout=CHECKOUT):
    return run(checkout, sys.executable, SCRIPT, *arguments)


def test_a_rule_that_comes_or_goes_is_shown(projects, published, tmp_path):
    checkout = shutil.copytree(published, tmp_path / "checkout")
    shutil.copytree(CHECKOUT / "scripts", checkout / "scripts", dirs_exist_ok=True)
    # The work tree's build differs from HEAD's: SB101 is no longer on by default.
    with (checkout / "sb3lint/rules/catalogue.py").open("a") as catalogue:
        catalogue.write('RuleInfo.default = property(lambda rule: rule.code == "SB102")\n')

    result = ecosystem(projects, "HEAD", checkout=checkout)
    assert result.returncode == 1, result.stdout + result.stderr
    assert result.stdout.startswith("- one/a.py:5:1: SB101 ")
    assert result.stdout.splitlines()[-2].split() == ["SB101", "0", "1", "0"]
    assert ecosystem(projects, checkout, PROGRAM).stdout.startswith("+ one/a.py:5:1: SB101 ")


def test_equal_builds_agree_and_change_nothing(projects):
    before = sorted(projects.rglob("*"))
    result = ecosystem(projects, PROGRAM, "--", "--select", "SB1")
    assert result.stdout == "Projects compared: 2, failed: 0. Differences: 0.\n"
    assert result.returncode == 0
    assert sorted(projects.rglob("*")) == before


def test_a_failed_run_is_not_taken_for_agreement(projects):
    result = ecosystem(write(projects, {"one/pyproject.toml": "[tool.sb3lint]\nx = 1\n"}), PROGRAM)
    assert result.returncode == 2
    assert "! one: the old build failed" in result.stdout
    assert "Projects compared: 1, failed: 1." in result.stdout


def test_wrong_usage_is_explained(projects):
    assert "not a program, a checkout or a revision" in ecosystem(projects, "no-such").stderr
    assert "subfolder for each project" in ecosystem(projects / "one", PROGRAM).stderr
    assert "change the projects" in ecosystem(projects, PROGRAM, "--", "--fix").stderr


def test_saved_outputs_refute_findings_and_show_misses(tmp_path):
    step = FAULTY.splitlines()[4]
    notebooks = {
        "one/ran.ipynb": run_notebook((FAULTY, printed("ok"))),
        "one/found.ipynb": run_notebook((FAULTY, failed(5, step))),
        "two/missed.ipynb": run_notebook(("import gym\n1 / 0", failed(2, "1 / 0"))),
    }
    projects = write(tmp_path, notebooks)
    result = ecosystem(projects, "--outputs", "--", "--unsure")
    refuted, missed, totals = result.stdout.splitlines()
    assert refuted.startswith("- one/ran.ipynb:cell 1:5:1: SB101")
    assert missed == "? two/missed.ipynb:cell 1:2: ValueError: it failed"
    assert totals.endswith("2, on a line that ran: 1. Tracebacks: 2, unexplained: 1.")
    assert (result.returncode, ecosystem(projects, "--outputs").returncode) == (1, 0)
