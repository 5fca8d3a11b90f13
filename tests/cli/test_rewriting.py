import subprocess

from tests.project.trees import (
    DUMMY_FACTORY,
    RESET,
    RESET_AFTER_DONE,
    STEP,
    SUBPROC_FACTORY,
    USES_FACTORY,
    notebook,
)


def contents(root):
    return {path.name: path.read_bytes() for path in root.iterdir() if path.is_file()}


def test_fix_mends_all_files_and_a_second_run_changes_nothing(project, command):
    root = project({"a.py": STEP, "b.py": RESET, "c.ipynb": notebook(STEP)})
    project({"factory.py": SUBPROC_FACTORY, "use.py": USES_FACTORY})
    done = command("--fix", "--jobs=2")
    assert done.status == 0 and "4 findings fixed" in done.out
    fixed = contents(root)
    assert b"terminated or truncated" in fixed["a.py"] and b"get_attr" in fixed["use.py"]
    assert command("--fix").status == 0 and contents(root) == fixed


def test_unsafe_fixes_wait_to_be_asked_for_and_findings_follow_the_new_lines(project, command):
    project({"a.py": STEP + RESET_AFTER_DONE})
    done = command("--fix", "--output-format=concise")
    assert done.out == command("--output-format=concise").out.replace(
        "1 finding.", "1 finding fixed, 1 left."
    )
    assert done.status == 1 and "SB202" in done.out
    assert command("--fix", "--unsafe-fixes").status == 0


def test_the_fix_setting_and_its_override(project, command):
    root = project({"a.py": STEP, "pyproject.toml": "[tool.sb3lint]\nfix = true"})
    assert command("--no-fix").status == 1 and (root / "a.py").read_text() == STEP
    assert command().status == 0


def test_diff_writes_nothing_and_shows_what_fix_does(project, command):
    root = project({"a.py": STEP})
    done = command("--diff")
    assert (done.status, (root / "a.py").read_text()) == (1, STEP)
    fixed = command("--fix", "-", stdin=STEP.encode()).raw
    subprocess.run(["git", "apply", "-p0"], input=done.raw, check=True)
    assert (root / "a.py").read_bytes() == fixed != STEP.encode()
    assert (command("--diff").status, command("--diff").out) == (0, "")


def test_fixing_standard_input_echoes_what_it_cannot_fix(project, command):
    root = project({"a.py": "on disk"})
    broken = b"import gym\r\ndef f(:\r\n"
    done = command("--fix", "--stdin-filename", "a.py", stdin=broken)
    assert (done.status, done.raw) == (1, broken) and "SB001" in done.err
    assert (root / "a.py").read_text() == "on disk"


def test_a_read_only_file_is_reported_and_keeps_its_finding(project, command):
    root = project({"a.py": STEP, "b.py": STEP})
    (root / "a.py").chmod(0o444)
    done = command("--fix", "--output-format=json")
    assert (done.status, done.found) == (2, ["a.py SB101"])
    assert done.err == "sb3lint: error: a.py: not written: the file is read-only\n"


def test_add_noqa(project, command):
    root = project({"a.py": STEP})
    assert "+obs, reward" in command("--add-noqa", "--diff").out
    done = command("--add-noqa")
    assert (done.status, done.err) == (0, "Silenced 1 finding in 1 file.\n")
    assert command("--fix").status == 0
    assert (root / "a.py").read_text() == STEP.replace("step(0)", "step(0)  # noqa: SB101")


def test_a_baseline_hides_findings_from_reports_and_from_fixes(project, command, found):
    root = project({"old.py": STEP})
    assert command("--write-baseline", "base.json").status == 0
    project(
        {"old.py": "\n" + STEP + RESET, "pyproject.toml": '[tool.sb3lint]\nbaseline = "base.json"'}
    )
    assert found() == ["old.py SB102"]
    assert command("--fix").status == 0
    assert (root / "old.py").read_text().startswith("\n" + STEP)
    project({"old.py": ""})
    assert "obsolete baseline entry: old.py: SB101" in command().err


def test_an_incomplete_baseline_is_not_written(project, command):
    root = project({"a.py": STEP})
    assert command("--write-baseline", "base.json", "a.py", "nope").status == 2
    assert not (root / "base.json").exists()


def test_changed_since_finds_a_break_in_an_untouched_file(project, found):
    project({"old.py": STEP, "factory.py": DUMMY_FACTORY, "use.py": USES_FACTORY})
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *arguments], check=True)
    assert found("--changed-since", "HEAD") == []
    project({"factory.py": SUBPROC_FACTORY})
    assert found("--changed-since", "HEAD") == ["use.py SB201"]
