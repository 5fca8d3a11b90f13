import json
import re
from pathlib import Path

import pytest

from sb3lint import __version__
from sb3lint.cli.arguments import build_parser
from sb3lint.project.config_file import COMMAND_OPTIONS, SETTING_KEYS
from sb3lint.rules.catalogue import RULES
from tests.project.trees import STEP, notebook

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--unsafe-fix", "did you mean `--unsafe-fixes`?"),
        ("--select gym-step-unpak", "did you mean `gym-step-unpack`?"),
        ("--explain SB1O1", "unknown rule `SB1O1`"),
        ("--output-format jsno", "did you mean `json`?"),
        ("--gym-version latest", "`gym-version` must be a version"),
        ("--select=", "names no rule"),
        ("--stdin-filename .", "not the folder"),
        ("--jobs 0", "at least 1"),
        ("--per-file-ignores SB101", "PATTERN:RULES"),
        ("- a.py", "together with other paths"),
        ("--list-rules --add-noqa", "not allowed with"),
        ("--fix --changed-since HEAD", "cannot be combined"),
        ("--fix --add-noqa", "cannot be combined"),
        ("--diff --output-format json", "cannot be combined"),
        ("--fix --baseline nope.json", "does not exist"),
        ("--fix --output-file .", "name of a file"),
        ("--show-settings nope", "nope: No such file"),
        ("--reveal a.py", "FILE:LINE"),
        ("--reveal a.py:99", "has 6 lines"),
        ("--reveal n.ipynb:2", "n.ipynb:CELL:LINE"),
        ("--reveal n.ipynb:1:1", "no code cell 1"),
    ],
)
def test_wrong_usage_gets_one_line_and_changes_nothing(project, command, arguments, message):
    root = project({"a.py": STEP, "n.ipynb": notebook(STEP)})
    done = command(*arguments.split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err and (root / "a.py").read_text() == STEP


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("extend_select = []", "did you mean `extend-select`?"),
        ('select = "SB1"', "`select` must be a list of strings"),
        ('ignore = ["SB99"]', "unknown rule `SB99`"),
        ('per-file-ignores = {"a.py" = ["nope"]}', "unknown rule `nope`"),
        ("gym-version = 0.21", "in quotes"),
        ("jobs = true", "`jobs` must be a whole number"),
        ('factories = {"a.b" = "vecenv"}', "did you mean `vec-env`?"),
        ('factories = {make = "env"}', "dotted name"),
        ("select = [", "invalid TOML"),
    ],
)
def test_a_wrong_setting_names_its_file(project, command, table, message):
    project({"sub/a.py": STEP, "sub/pyproject.toml": f"[tool.sb3lint]\n{table}\n"})
    done = command()
    assert done.status == 2 and message in done.err
    assert done.err.startswith("sb3lint: error: sub/pyproject.toml: ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_in_any_encoding(project, found, encoding):
    project({"a.py": STEP, "pyproject.toml": '[tool.sb3lint]\r\nignore=["SB1"]'.encode(encoding)})
    assert found() == []


def test_explain_and_list_rules(command):
    explained = command("--explain", "SB101").out
    assert explained == command("--explain", "gym-step-unpack").out and "## Example" in explained
    assert [line.split()[0] for line in command("--list-rules").out.splitlines()] == list(RULES)
    listed = json.loads(command("--list-rules", "--output-format=json").out)
    assert [rule["code"] for rule in listed if not rule["default"]][:2] == ["SB002", "SB901"]


def test_explain_lists_the_rules_of_a_prefix(command):
    listed = [line.split()[0] for line in command("--explain", "sb2").out.splitlines()]
    assert listed == [code for code in RULES if code.startswith("SB2")]


def test_check_is_not_a_subcommand_but_may_be_a_folder(project, command):
    project({"a.py": "x = 1\n"})
    assert "subcommand" in command("check", ".").err
    project({"check/b.py": "x = 1\n"})
    assert "Checked 1 file" in command("check").out


def test_version(command, capsysbinary):
    with pytest.raises(SystemExit, match="0"):
        command("--version")
    assert capsysbinary.readouterr().out.decode().split() == ["sb3lint", __version__]


def test_show_settings_says_where_each_version_comes_from(project, command):
    project({"requirements.txt": "numpy\nstable-baselines3==1.8.0"})
    project({"pyproject.toml": '[tool.sb3lint]\ngymnasium-version = "0.29"\nignore = ["SB202"]'})
    text = " ".join(command("--show-settings").out.split())
    assert "stable-baselines3 1.8.0 (requirements.txt:2)" in text
    assert "gym 0.21.0 (implied by SB3 1.8)" in text
    assert "gymnasium 0.29.1 (`gymnasium-version` in " in text
    assert "without SB202" in text
    assert "0.26.2 (--gym-version)" in command("--show-settings", "--gym-version=0.26").out


def test_reveal(project, command):
    project({"a.py": STEP, "n.ipynb": notebook(STEP)})
    script = command("--reveal", "a.py:5")
    assert script.status == 0 and "Gymnasium env" in script.out
    assert command("--reveal", "a.py:5:1").out == script.out
    assert "Gymnasium env" in command("--reveal", "n.ipynb:2:5").out


def test_the_docs_cover_every_flag_and_setting():
    flags = set(re.findall(r"--[a-z][\w-]+", build_parser().format_help()))
    assert flags <= set(re.findall(r"--[a-z][\w-]+", (DOCS / "command.md").read_text("utf-8")))
    text = (DOCS / "configuration.md").read_text("utf-8")
    assert [key for key in (*SETTING_KEYS, *COMMAND_OPTIONS) if f"`{key}`" not in text] == []
