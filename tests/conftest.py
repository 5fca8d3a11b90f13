"""Options that move the proofs to an old stack; scripts/old_stacks.py builds one and sets them."""

from pathlib import Path

import pytest


def pytest_addoption(parser):
    group = parser.getgroup("sb3lint")
    group.addoption(
        "--stack",
        choices=("sb3-1.8", "sb3-2.3", "sb2", "gym-0.21", "gym-0.23"),
        help="run the programs written for this old stack, instead of the current one's",
    )
    group.addoption("--stack-python", metavar="PATH", help="the Python that has that stack")


def pytest_configure(config):
    config.addinivalue_line("markers", "proof: runs a program on the real libraries")
    stack, python = config.getoption("stack"), config.getoption("stack_python")
    if (stack is None) != (python is None):
        raise pytest.UsageError("--stack and --stack-python must be given together")
    if python is not None and not Path(python).is_file():
        raise pytest.UsageError(f"--stack-python {python}: no such file")


@pytest.fixture(autouse=True, scope="session")
def no_active_environment():
    """Findings would depend on whether the tests' own environment has been activated."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("VIRTUAL_ENV", raising=False)
        patch.delenv("CONDA_PREFIX", raising=False)
        yield
