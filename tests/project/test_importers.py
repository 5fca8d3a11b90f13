"""Which files can reach a module."""

import pytest

from sb3lint.project import importers
from sb3lint.project.workspace import Workspace
from tests.project.trees import notebook, write

FILES = {
    "pyproject.toml": "",
    "a/utils.py": "",
    "a/train.py": "import utils\n",
    "b/utils.py": "",
    "b/train.py": "from utils import make\n",
    "b/sweep.py": "import train\n",
    "loose.py": "import sys\nsys.path.append(input())\nimport utils\n",
    "pkg/__init__.py": "",
    "pkg/deep/one.py": "from .. import name\n",
    "pkg/deep/two.py": "from . import one\n",
    "a_script_with_a_long_name.py": "",
    "by_path.py": "exec(open('./a_script_with_a_long_name.py').read())\n",
    "by_magic.ipynb": notebook("%run by_path.py"),
    "only_names.py": "print('a_script_with_a_long_name.py')\n",
}
USERS = {
    "a/utils.py": ["a/train.py", "loose.py"],
    "b/utils.py": ["b/train.py", "loose.py", "b/sweep.py"],
    "pkg/__init__.py": ["pkg/deep/one.py", "pkg/deep/two.py"],
    "a_script_with_a_long_name.py": ["by_path.py", "by_magic.ipynb"],
    "a/train.py": [],
}


@pytest.mark.parametrize("searches", [0, 100], ids=["indexed", "searched"])
def test_users_come_nearest_first(tmp_path, monkeypatch, searches):
    monkeypatch.setattr(importers, "_MAX_SEARCHES", searches)
    index = Workspace().index(str(write(tmp_path, FILES)))
    for name, users in USERS.items():
        assert index.users(str(tmp_path / name)) == [str(tmp_path / each) for each in users]


def test_a_run_on_most_files_finds_the_importers_among_the_rest(tmp_path):
    index = Workspace().index(str(write(tmp_path, FILES)))
    rest = [str(tmp_path / name) for name in ("b/train.py", "b/sweep.py", "only_names.py")]
    assert list(index.importers_outside([p for p in index.files if p not in rest])) == rest[:2]


def test_an_import_is_resolved_once_however_many_modules_have_its_name(tmp_path, monkeypatch):
    pairs = {"utils": "", "train": "import utils\n"}
    files = {f"{n}/{name}.py": code for n in range(50) for name, code in pairs.items()}
    index = Workspace().index(str(write(tmp_path, {"setup.cfg": "", **files})))
    calls, find = [], importers.modules.find_module
    monkeypatch.setattr(importers.modules, "find_module", lambda *a: calls.append(a) or find(*a))
    for n in range(50):
        assert index.users(str(tmp_path / f"{n}/utils.py")) == [str(tmp_path / f"{n}/train.py")]
    assert len(calls) == 50
