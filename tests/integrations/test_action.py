import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from tests.integrations.scratch import (
    CHECKOUT,
    CLEAN,
    FAULTY,
    commit,
    found,
    git,
    run,
    sb3lint,
    write,
)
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

    def run_step(python=sys.executable, system="Linux", temp=runner_temp, **given):
        step = ACTION["runs"]["steps"][-1]
        values = {"steps.python.outputs.python-path": str(python)}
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
            RUNNER_TEMP=str(temp),
            RUNNER_OS=system,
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


@pytest.mark.parametrize("setting", ["fix", "diff"])
def test_settings_cannot_mend_the_checkout_and_hide_the_findings(action, tmp_path, setting):
    commit(tmp_path, {"a.py": FAULTY, "pyproject.toml": f"[tool.sb3lint]\n{setting} = true\n"})
    result, summary = action()
    assert result.returncode == 1
    assert "SB101" in result.stdout and "SB101" in summary
    assert (tmp_path / "a.py").read_text() == FAULTY


@pytest.mark.parametrize(("system", "name"), [("Windows", "rl\\src.py"), ("Linux", "rlsrc.py")])
def test_a_backslash_is_kept_on_windows(action, tmp_path, system, name):
    write(tmp_path, {name: FAULTY})
    assert action(system=system, paths="rl\\src.py")[0].returncode == 1


def test_a_python_that_finds_its_library_only_by_the_path(action, tmp_path, tmp_path_factory):
    """As setup-python's does, in a container or on a self-hosted runner."""
    name = sysconfig.get_config_var("INSTSONAME") or "none"
    program = Path(sys.executable).resolve().read_bytes()
    if sys.platform != "linux" or name.encode() not in program:
        pytest.skip("this Python has no shared library")
    other = name.replace("python", "pyth0n")
    home = tmp_path_factory.mktemp("python")
    python = (
        write(home, {"bin/python": program.replace(name.encode(), other.encode())}) / "bin/python"
    )
    python.chmod(0o755)
    library = Path(sysconfig.get_path("stdlib"))
    (home / "lib").mkdir()
    (home / "lib" / other).symlink_to(Path(sysconfig.get_config_var("LIBDIR"), name))
    (home / "lib" / library.name).symlink_to(library)
    assert "error while loading shared libraries" in run(home, python, "-V").stderr
    write(tmp_path, {"a.py": FAULTY})
    result, _ = action(python=python, temp=home)
    assert result.returncode == 1, result.stderr
    assert "SB101" in result.stdout


@pytest.mark.parametrize("name", ["annotate.yml", "reviewdog.yml"])
def test_a_review_has_the_line_numbers_of_the_head_commit(tmp_path, name):
    git(commit(tmp_path, {"a.py": CLEAN}), "branch", "topic")
    commit(tmp_path, {"a.py": "# two more\n# lines\n" + CLEAN})
    git(tmp_path, "switch", "topic")
    commit(tmp_path, {"a.py": FAULTY})
    git(tmp_path, "switch", "--create", "merged", "main")
    git(tmp_path, "merge", "--no-edit", "topic")
    checkout = yaml.safe_load((EXAMPLES / name).read_bytes())["jobs"]["sb3lint"]["steps"][0]
    refs = {None: "merged", "${{ github.event.pull_request.head.sha }}": "topic"}
    git(tmp_path, "switch", refs[checkout["with"].get("ref")])
    assert found(tmp_path, "--changed-since=main") == [("a.py", 5, "SB101")]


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
    commit(tmp_path, {"pyproject.toml": "[tool.sb3lint]\nfix = true\n"})
    sb3lint(write(tmp_path, {"a.py": FAULTY}), *arguments)
    assert "SB101" in (tmp_path / arguments[-1]).read_text()
