import json
import os

import pytest

from sb3lint import checker
from tests.project.trees import OLD_STEP, RESET, STEP, SUBPROC_FACTORY, USES_FACTORY, notebook


def test_exit_codes(project, command):
    project({"clean.py": "import gymnasium\n", "a.py": STEP})
    assert command("clean.py").status == 0
    assert command("a.py", "--exit-zero").status == 0
    done = command("--output-format", "concise")
    assert done.status == 1 and done.out.startswith("a.py:5:1: SB101 ")


def test_a_missing_path_is_named_and_the_others_are_checked(project, command):
    project({"a.py": STEP})
    done = command("nope.py", "--output-format=json", "a.py", "--exit-zero")
    assert (done.status, done.found) == (2, ["a.py SB101"])
    assert done.err == "sb3lint: error: nope.py: No such file or directory\n"
    assert command("nope.py").out == ""


def test_syntax_errors_count_in_rl_files_and_in_named_files(project, found):
    project({"plain.py": "def f(:\n", "rl.py": "import gym\ndef f(:\n"})
    assert found() == ["rl.py SB001"]
    assert found("plain.py") == ["plain.py SB001"]


def test_findings_depend_on_neither_the_other_paths_nor_the_working_directory(
    project, command, monkeypatch
):
    root = project(
        {"p/setup.py": "", "p/factory.py": SUBPROC_FACTORY, "p/run/use.py": USES_FACTORY}
    )
    project({"pyproject.toml": '[tool.sb3lint]\nignore = ["SB2"]', "a.py": STEP})
    project({"p/pyproject.toml": "[tool.sb3lint]"})

    def messages(*paths):
        findings = json.loads(command("--output-format=json", "--no-cache", *paths).out)
        return [(f["code"], f["message"]) for f in findings if f["path"].endswith("use.py")]

    alone, together = messages("p/run/use.py"), messages(".")
    monkeypatch.chdir(root / "p/run")
    assert alone == together == messages("use.py") and alone[0][0] == "SB201"


def test_pins_settings_and_flags_decide_the_protocol(project, found):
    project({"a.py": OLD_STEP, "requirements.txt": "stable-baselines3==1.8.0\ngym==0.21.0"})
    assert found() == []
    assert found("--gym-version", "0.26") == ["a.py SB101"]
    project({"pyproject.toml": '[tool.sb3lint]\ngym-version = "0.26"'})
    assert found() == ["a.py SB101"]
    assert found("--gym-version", "0.21") == []


def test_a_malformed_dependency_file_warns_once_outside_the_report(project, command):
    project({"a.py": STEP, "b.py": STEP, "requirements.txt": "gym=>1"})
    done = command("--output-format=json")
    assert len(done.found) == 2
    assert done.err.startswith("sb3lint: warning: requirements.txt:1: ")
    assert done.err.count("\n") == 1


def test_a_declared_factory(project, found):
    project({"a.py": "import sim\nenv = sim.build()\nobs, reward, done, info = env.step(0)\n"})
    assert found() == []
    project({"pyproject.toml": '[tool.sb3lint.factories]\nsim.build = "env"'})
    assert found() == ["a.py SB101"]


def test_excludes(project, found):
    project(dict.fromkeys(["a.py", "old/b.py", "x/old/c.py", "x/gen_d.py"], STEP))
    project({"pyproject.toml": '[tool.sb3lint]\nexclude = ["./old"]\nextend-exclude = ["gen_*"]'})
    assert found() == ["a.py SB101", "x/old/c.py SB101"]
    assert found("--extend-exclude", "old/") == ["a.py SB101"]
    assert found("--exclude", "x,a.py") == ["old/b.py SB101"]
    assert found("old/b.py") == ["old/b.py SB101"]
    assert found("old/b.py", "x/gen_d.py", "--force-exclude") == []
    assert found("--stdin-filename", "old/b.py", "--force-exclude", stdin=STEP.encode()) == []


def test_per_file_ignores(project, found):
    project({"a.py": STEP, "tests/unit/b.py": STEP, "tests/c.py": RESET})
    assert found("--per-file-ignores", "a.py:SB102,SB101,c.py:SB1") == ["tests/unit/b.py SB101"]
    project({"pyproject.toml": '[tool.sb3lint.per-file-ignores]\n"tests/*" = ["SB101"]'})
    assert found() == ["a.py SB101", "tests/c.py SB102"]
    project({"pyproject.toml": '[tool.sb3lint.per-file-ignores]\n"!tests/*" = ["ALL"]'})
    assert found() == ["tests/c.py SB102", "tests/unit/b.py SB101"]


def test_noqa_and_unused_noqa(project, found):
    project({"a.py": STEP.replace("step(0)", "step(0)  # noqa: SB101")})
    project({"plain.py": "x = 1  # noqa: SB101\n"})
    assert found() == []
    assert found("--extend-select", "SB002") == ["plain.py SB002"]


def test_standard_input(project, found):
    project({"factory.py": SUBPROC_FACTORY, "use.py": "", "requirements.txt": "gym==0.21"})
    assert found("-", stdin=STEP.encode()) == ["- SB101"]
    assert found("-", stdin=OLD_STEP.encode()) == []
    assert found("--stdin-filename", "use.py", stdin=USES_FACTORY.encode()) == ["use.py SB201"]
    assert found("-", "--stdin-filename=n.ipynb", stdin=notebook(STEP).encode()) == [
        "n.ipynb SB101"
    ]


@pytest.mark.parametrize("name", ["-a.py", "sp ace é.py", "new\nline.py", os.fsdecode(b"\xff.py")])
def test_odd_file_names(project, command, found, name):
    project({name: STEP})
    assert (
        found() == found("--", name) == found("setup.cfg", "-j1", "--", name) == [f"{name} SB101"]
    )
    assert command().status == 1


def test_an_internal_error_names_the_file_and_spares_the_others(project, command, monkeypatch):
    project({"a.py": STEP, "b.py": STEP})
    real = checker.check_document
    with monkeypatch.context() as patch:
        patch.setattr(
            checker,
            "check_document",
            lambda d, *rest: real(d, *rest) if "b.py" in d.path.name else 1 / 0,
        )
        done = command("--output-format=json")
    assert (done.status, done.found) == (2, ["a.py SB001", "b.py SB101"])
    assert done.err.startswith("sb3lint: error: a.py: Internal error in sb3lint (ZeroDivisionError")
    assert command().status == 1


def test_output_file_and_statistics(project, command):
    root = project({"a.py": STEP, "b.py": STEP})
    assert command("--statistics").out.split()[:3] == ["2", "SB101", "gym-step-unpack"]
    done = command("--statistics", "--output-format=json")
    assert len(done.found) == 2 and "gym-step-unpack" in done.err
    assert command("--output-format=json", "--output-file=out/r.json").out == ""
    assert (root / "out/r.json").read_text() == done.out
    assert command("--output-file", "a.py", "b.py").status == 2
    assert (root / "a.py").read_text() == STEP


def test_where_the_cache_goes(project, command):
    root = project({"sub/a.py": STEP})
    command("--no-cache")
    command("--cache-dir", "elsewhere")
    assert not list(root.rglob(".sb3lint_cache")) and list(root.glob("elsewhere/*.cache"))
    command("sub/a.py")
    assert list(root.rglob(".sb3lint_cache")) == [root / ".sb3lint_cache"]
