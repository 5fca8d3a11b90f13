import shutil
import sys

import pytest
import yaml

from tests.integrations.scratch import CHECKOUT, CLEAN, FAULTY, commit, run, sb3lint, write
from tests.reports.consumers import read_sarif

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_bytes())
EXAMPLES = CHECKOUT / "examples/workflows"
WORKFLOWS = sorted(path for path in EXAMPLES.glob("*.yml") if path.name != "gitlab-ci.yml")


@pytest.fixture(scope="session")
def runner_temp(tmp_path_factory):
    return tmp_path_factory.mktemp("runner")


@pytest.fixture
def action(published, runner_temp, tmp_path):
    """Runs the action's shell step on `tmp_path` as a runner would. Gives (result, summary)."""

    def run_step(**given):
        step = ACTION["runs"]["steps"][-1]
        values = {"steps.python.outputs.python-path": sys.executable}
        for name, details in ACTION["inputs"].items():
            values[f"inputs.{name}"] = given.pop(name.replace("-", "_"), details["default"])
        assert not given

        def value(expression):
            return values[expression.removeprefix("${{ ").removesuffix(" }}")]

        summary = runner_temp / "summary.md"
        summary.write_text("")
        result = run(
            tmp_path / value(step["working-directory"]),
            *("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]),
            GITHUB_ACTION_PATH=str(published),
            GITHUB_STEP_SUMMARY=str(summary),
            RUNNER_TEMP=str(runner_temp),
            **{name: value(expression) for name, expression in step["env"].items()},
        )
        return result, summary.read_text(encoding="utf-8")

    return run_step


def test_findings_are_annotated_summarised_and_fail_the_step(action, tmp_path):
    commit(tmp_path, {"src/a.py": FAULTY})
    result, summary = action(working_directory="src", sarif_file="out.sarif")
    assert result.returncode == 1, result.stderr
    assert result.stdout.startswith("::error file=src/a.py,line=5,")
    assert "**Line 5: SB101**" in summary
    assert len(read_sarif((tmp_path / "src/out.sarif").read_bytes())["results"]) == 1


def test_old_findings_pass_with_changed_since(action, tmp_path):
    commit(tmp_path, {"a.py": FAULTY})
    result, summary = action(changed_since="HEAD")
    assert (result.returncode, result.stdout) == (0, "")
    assert "Checked 1 file: no " in summary


def test_inputs_reach_the_command_as_plain_words(action, tmp_path):
    write(tmp_path, {"$HOME;*.py": FAULTY, "my file.py": FAULTY, "-x.py": FAULTY, "no.py": FAULTY})
    result, _ = action(paths="$HOME;*.py\n'my file.py' -x.py", fail_on_findings="false")
    assert result.returncode == 0, result.stdout
    files = {row.split(",")[0].removeprefix("::error file=") for row in result.stdout.splitlines()}
    assert files == {"$HOME;*.py", "my file.py", "-x.py"}
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"changed_since": "nope"}, "unknown revision"),
        ({"args": "--no-such-option"}, "--no-such-option"),
        ({"paths": "'open"}, "cannot read the input `paths`"),
        ({"fail_on_findings": "maybe"}, "must be true or false"),
    ],
)
def test_an_error_fails_the_step_and_is_no_all_clear(action, tmp_path, inputs, cause):
    commit(tmp_path, {"a.py": CLEAN})
    result, summary = action(**{"fail_on_findings": "false", **inputs})
    assert result.returncode == 2
    assert result.stdout.startswith("::error title=sb3lint::")
    assert cause in result.stdout
    assert "did not finish" in summary


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_action_and_the_workflows(tmp_path):
    """As a local action, its metadata and the inputs that the workflows give it are checked."""
    files = {"action.yml": (CHECKOUT / "action.yml").read_bytes()}
    for path in WORKFLOWS:
        text = path.read_text().replace("uses: OWNER/sb3lint@REV", "uses: ./")
        files[f".github/workflows/{path.name}"] = text
    # actionlint does not read an action's steps, so they are also given to it as a workflow's.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    commit(tmp_path, {**files, ".github/workflows/steps.yml": yaml.safe_dump(steps)})
    result = run(tmp_path, "actionlint")
    assert result.returncode == 0, result.stdout

    name = ".github/workflows/annotate.yml"
    write(tmp_path, {name: files[name].replace("changed-since:", "since:")})
    assert 'input "since" is not defined' in run(tmp_path, "actionlint").stdout


@pytest.mark.parametrize("path", sorted(EXAMPLES.iterdir()), ids=lambda path: path.name)
def test_the_docs_show_each_example_as_it_is(path):
    assert path.read_text() in (CHECKOUT / "docs/integrations.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["reviewdog.yml", "gitlab-ci.yml"])
def test_the_examples_commands_write_their_report(tmp_path, name):
    rows = (row.strip(" -") for row in (EXAMPLES / name).read_text().splitlines())
    (command,) = (row for row in rows if row.startswith("sb3lint --"))
    arguments = command.replace('"$BASE"', "HEAD").split()[1:]
    sb3lint(write(commit(tmp_path, {}), {"a.py": FAULTY}), *arguments)
    assert "SB101" in (tmp_path / arguments[-1]).read_text()
