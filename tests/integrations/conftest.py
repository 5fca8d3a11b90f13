import shutil

import pytest

from tests.integrations.scratch import CHECKOUT, commit

PUBLISHED = (
    *("pyproject.toml", "README.md", "LICENSE", ".gitignore"),
    *(".pre-commit-hooks.yaml", "action.yml", "scripts/action.py"),
)


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A git repository of sb3lint as it is in the work tree, committed or not."""
    folder = tmp_path_factory.mktemp("published")
    leftovers = shutil.ignore_patterns("__pycache__")
    shutil.copytree(CHECKOUT / "sb3lint", folder / "sb3lint", ignore=leftovers)
    return commit(folder, {name: (CHECKOUT / name).read_bytes() for name in PUBLISHED})
