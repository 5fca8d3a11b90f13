"""Tests of the rules, driven by the programs in tests/fixtures (see programs.py).

pytest tests/rules -m "not proof"          the checker alone; torch is never imported
pytest tests/rules/test_rule_programs.py   the programs alone; the checker is never imported
pytest tests/rules -k SB101                one rule
"""

import sys

import pytest

from tests.rules.libraries import serve
from tests.rules.programs import CURRENT, PROGRAMS


def pytest_configure(config):
    config.addinivalue_line("markers", "programs(*kinds): repeat for each fixture of these kinds")


def pytest_generate_tests(metafunc):
    """Old-stack programs are linted in every run, but are run only on their own stack."""
    kinds = metafunc.definition.get_closest_marker("programs")
    if kinds is None:
        return
    stack = metafunc.config.getoption("stack")
    programs = [program for program in PROGRAMS if program.kind in kinds.args]
    if stack or metafunc.definition.get_closest_marker("proof"):
        programs = [program for program in programs if program.stack == (stack or CURRENT)]
    metafunc.parametrize("program", programs, ids=str)


@pytest.fixture(scope="session")
def run(pytestconfig):
    python = pytestconfig.getoption("stack_python") or sys.executable
    with serve(python, pytestconfig.getoption("stack") or CURRENT) as run_program:
        yield run_program


@pytest.fixture(scope="module")
def staged(request, tmp_path_factory):
    """The main.py of each program that this module's selected tests are about, in its project."""
    root = tmp_path_factory.mktemp("projects").resolve()
    programs = dict.fromkeys(
        item.callspec.params["program"]
        for item in request.session.items
        if item.path == request.path and item.get_closest_marker("programs")
    )
    return {program: program.stage(root / str(n)) for n, program in enumerate(programs)}
