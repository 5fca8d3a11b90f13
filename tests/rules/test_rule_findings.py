"""The checker reports what the fixtures' markers say, and nothing else."""

import json

import pytest

from sb3lint.rules.catalogue import RULES
from tests.rules.command import describe, lint
from tests.rules.programs import FIXTURES, Program, write_project


@pytest.fixture(scope="module")
def findings(staged):
    found = lint({main: program.code for program, main in staged.items()})
    return {program: found[main] for program, main in staged.items()}


@pytest.mark.programs("bad", "good", "ok")
def test_findings_equal_markers(program, findings):
    found = findings[program]
    places = sorted((program.statement_at(each["line"]), each["code"]) for each in found)
    assert places == program.expected, describe(found)


@pytest.mark.programs("bad")
def test_only_documented_fixes_are_offered(program, findings):
    fixing = {each["code"] for each in findings[program] if each["fix"]}
    assert [code for code in fixing if not RULES[code].has_fix] == []


def test_shared_envs_are_clean(tmp_path):
    main = write_project(tmp_path.resolve(), (FIXTURES / "toys.py").read_text())
    assert lint({main: "SB101"})[main] == []


def test_notebook_needs_no_main_guard(tmp_path):
    script = Program(FIXTURES / "SB217" / "bad_top_level.py").stage(tmp_path.resolve())
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": script.read_text()}
    notebook = script.with_suffix(".ipynb")
    notebook.write_text(json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}))
    found = lint({script: "SB217", notebook: "SB217"})
    assert [each["code"] for each in found[script]] == ["SB217"]
    assert found[notebook] == []
