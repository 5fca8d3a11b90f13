import subprocess
import sys

import pytest
from libcst.codemod import CodemodContext, transform_module

import sb3lint
from sb3lint import Settings, UsageError, check_paths, check_source, fix_source
from sb3lint.codemod import FixCommand
from tests.project.trees import OLD_STEP, RESET_AFTER_DONE, STEP, SUBPROC_FACTORY, USES_FACTORY


def codes(findings):
    return [finding.code for finding in findings]


def test_the_public_names():
    assert all(getattr(sb3lint, name).__name__ == name for name in sb3lint.__all__)
    assert not hasattr(sb3lint, "Runner")


def test_source_without_a_path_stands_alone(project):
    project({"factory.py": SUBPROC_FACTORY, "pyproject.toml": '[tool.sb3lint]\nignore = ["SB1"]'})
    (finding,) = check_source(STEP)
    assert (finding.code, finding.span.line, finding.fix.safe) == ("SB101", 5, True)
    assert check_source(USES_FACTORY) == []
    assert codes(check_source("def f(:")) == ["SB001"]


def test_source_with_a_path_belongs_to_that_project(project):
    project({"factory.py": SUBPROC_FACTORY, "pyproject.toml": '[tool.sb3lint]\nignore = ["SB1"]'})
    assert codes(check_source(USES_FACTORY, "new.py")) == ["SB201"]
    assert check_source(STEP, "new.py") == []
    assert codes(check_source(STEP, "new.py", Settings(select=["SB101"]))) == ["SB101"]


def test_settings():
    assert check_source(OLD_STEP, settings=Settings(gym_version="0.21")) == []
    with pytest.raises(UsageError, match="list of strings"):
        Settings(select="SB101")
    with pytest.raises(UsageError, match="unknown rule"):
        check_source("", settings=Settings(select=["SB99"]))


def test_check_paths_writes_nothing(project):
    root = project({"a.py": STEP, "sub/b.py": STEP})
    before = set(root.rglob("*"))
    assert [f.path for f in check_paths(".")] == [str(root / "a.py"), str(root / "sub/b.py")]
    assert codes(check_paths([root / "sub"])) == ["SB101"] and set(root.rglob("*")) == before
    with pytest.raises(UsageError, match="nope"):
        check_paths(["nope"])


@pytest.mark.parametrize(
    "head", ["", "\ufeff", "# coding: latin-1\n# é\n", "# coding: ascii\n# é\n"]
)
def test_fix_source_keeps_the_type_and_the_form(head):
    fixed = fix_source(STEP)
    assert fixed != STEP and check_source(fixed) == []
    assert fix_source(STEP.encode()) == fixed.encode()
    if "ascii" in head:  # the text contradicts its own cookie
        assert fix_source(head + STEP) == head + STEP
    else:
        crlf = (head + STEP).replace("\n", "\r\n")
        assert fix_source(crlf) == (head + fixed).replace("\n", "\r\n")


def test_unsafe_fixes_in_the_api_and_the_codemod():
    unsafe = fix_source(RESET_AFTER_DONE, unsafe=True)
    assert fix_source(RESET_AFTER_DONE) == RESET_AFTER_DONE != unsafe
    for wanted, expected in ((False, RESET_AFTER_DONE), (True, unsafe)):
        command = FixCommand(CodemodContext(), unsafe_fixes=wanted)
        assert transform_module(command, RESET_AFTER_DONE).code == expected


def test_the_codemod_under_libcsts_own_command(project):
    root = project({"factory.py": SUBPROC_FACTORY, "use.py": USES_FACTORY})
    tool = [sys.executable, "-m", "libcst.tool", "codemod", "--no-format", "-x"]
    subprocess.run([*tool, "sb3lint.codemod.FixCommand", "use.py"], check=True, capture_output=True)
    assert "get_attr" in (root / "use.py").read_text()
